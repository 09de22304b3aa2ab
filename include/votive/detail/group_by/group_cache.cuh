// Privatization for groupBy: a block's own hash table in shared memory, whose slots go to the first
// keys that ask. Those are mostly the common ones. The very first also get rows of further totals,
// with one for each lane, so that threads seldom collide even where there are few groups.
#pragma once

#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/accumulate/block_cache.cuh>
#include <votive/detail/combine_by_key/counters.cuh>
#include <votive/detail/group_by/trial_table.cuh>

#ifndef TUNE_REACH
#define TUNE_REACH 4
#endif
VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// In shared memory lie the totals of the rows and of the slots, the keys, a byte for each slot
/// that leads to its rows, and the number of keys so far.
template <class Key, class T, class Op>
struct GroupCacheShape {
  using Store = typename CacheStore<T, Op>::Type;
  using Keys = KeySlots<Key, Scope::block>;

  static constexpr unsigned kWindow = Store::kLeastWindow;
  static constexpr unsigned kTotalBytes = Store::slotBytes(kWindow);

  /// So many keys get kWideRows rows each, and the next ones one.
  static constexpr unsigned kWideKeys = 8;
  static constexpr unsigned kWideRows = 4;

  unsigned count;  ///< of slots, a multiple of 16
  unsigned rows;   ///< a multiple of kWideRows

  /// The rows serve up to 64 keys, and take at most a third of the memory.
  static GroupCacheShape plan(std::size_t bytes) {
    constexpr std::size_t kMostRows = 64 + (kWideKeys * (kWideRows - 1));
    const std::size_t fitting = bytes / 3 / (kWarpLanes * kTotalBytes) / kWideRows * kWideRows;
    GroupCacheShape shape{0, static_cast<unsigned>(minOf(fitting, kMostRows))};
    const std::size_t left = bytes - detail::minOf(shape.bytes(), bytes);
    shape.count = static_cast<unsigned>(left / (kTotalBytes + Keys::kSlotBytes + 1) / 16 * 16);
    return shape;
  }

  VOTIVE_HOST_DEVICE CacheShape totals() const {
    return {(rows * kWarpLanes) + count, 1, kWindow, false};
  }
  VOTIVE_HOST_DEVICE unsigned keysOffset() const {
    return Store::kHeaderBytes + (totals().count * kTotalBytes);
  }
  VOTIVE_HOST_DEVICE unsigned routesOffset() const {
    return keysOffset() + (count * Keys::kSlotBytes);
  }
  VOTIVE_HOST_DEVICE std::size_t bytes() const { return routesOffset() + count + kVectorBytes; }
};

/// Every thread of the block constructs it, which passes a barrier, and calls `flush` after
/// another.
template <class Key, class T, class Op>
class GroupCache {
  using Shape = GroupCacheShape<Key, T, Op>;
  using Table = TrialTable<Key, T, Op>;

 public:
  VOTIVE_DEVICE GroupCache(const Shape& shape, const Table& table)
      : shape_(shape),
        table_(table),
        keys_(votive::dynamicShared<char>(shape.keysOffset()), shape.count),
        store_(dynamicShared<char>(), shape.totals()) {
    store_.reset(table_.table.totals);
    for (unsigned i = (shape.keysOffset() / 4) + threadIdx.x; i < shape.bytes() / 4;
         i += blockDim.x)
      dynamicShared<unsigned>()[i] = 0;
    syncBlock();
  }

  /// The short way, for a key that has a slot already. False for any other.
  VOTIVE_DEVICE bool addIfCached(const HashedKey<Key>& key, const T& value) const {
    const unsigned slot = keys_.template lookUp<kReach>(key);
    if (slot != kNoSlot) merge(slot, value, false);
    return slot != kNoSlot;
  }

  /// False if other keys have all the slots that this one may take. Unless keys come `inRuns`,
  /// looking for lanes that share one would not pay.
  VOTIVE_DEVICE bool tryAdd(const HashedKey<Key>& key, const T& value, bool inRuns) const {
    const unsigned slot = keys_.insert(key, kReach, [this](unsigned opened) { giveRows(opened); });
    if (slot != kNoSlot) merge(slot, value, inRuns);
    return slot != kNoSlot;
  }

  VOTIVE_DEVICE void flush() const {
    for (unsigned slot = threadIdx.x; slot < shape_.count; slot += blockDim.x) {
      const unsigned target = keys_.isTaken(slot) ? slotInTable(slot) : kNoSlot;
      if (target == kNoSlot) continue;
      VOTIVE_UNROLL(1)
      for (unsigned part = 0; part < 2; ++part) {
        const Copies copies = part == 0 ? Copies{ownTotal(slot), 1} : rowsOf(slot);
        if (copies.count != 0)
          store_.drain(copies.first, copies.count, table_.table.totals, target);
      }
    }
  }

 private:
  static constexpr unsigned kReach = TUNE_REACH;
  static constexpr unsigned kRowsOfWideKeys = Shape::kWideKeys * Shape::kWideRows;

  struct Copies {
    unsigned first;
    unsigned count;
  };

  /// The table by the cache's slots, for what a total in shared memory cannot hold.
  struct Behind {
    const GroupCache& cache;

    template <class AnyRun>
    VOTIVE_DEVICE auto digits(AnyRun run, std::size_t slot, std::size_t i) const {
      const unsigned target = cache.slotInTable(static_cast<unsigned>(slot));
      // An attempt that has failed may add anywhere.
      return cache.table_.table.totals.digits(run, target == kNoSlot ? 0 : target, i);
    }

    VOTIVE_DEVICE void reportOutOfRange() const { cache.table_.table.totals.reportOutOfRange(); }
  };

  VOTIVE_DEVICE void merge(unsigned slot, const T& value, [[maybe_unused]] bool inRuns) const {
    const Copies copies = rowsOf(slot);
    const unsigned place =
        copies.count == 0 ? ownTotal(slot) : copies.first + (threadIdx.x & (copies.count - 1));
    if constexpr (kIsKnown<Op>) {
      EncodedOf<T, Op> item(table_.table.totals.op(), value);
      if constexpr (!RunsOf<T, Op>::kNeedsState) {
        struct Here {};
        if (inRuns &&
            !Neighbours::find<Here>(slot).aggregate(item, typename EncodedOf<T, Op>::Merge{}))
          return;
      }
      store_.merge(place, item, Behind{*this}, slot);
    } else {
      store_.merge(place, value, table_.table.totals, slot);
    }
  }

  VOTIVE_DEVICE unsigned slotInTable(unsigned slot) const {
    return table_.insert(table_.hashed(keys_.keyAt(slot)));
  }

  VOTIVE_DEVICE unsigned ownTotal(unsigned slot) const { return (shape_.rows * kWarpLanes) + slot; }

  /// A route is the number of a key's first row, plus one.
  VOTIVE_DEVICE unsigned char* routeOf(unsigned slot) const {
    return votive::dynamicShared<unsigned char>(shape_.routesOffset()) + slot;
  }

  VOTIVE_DEVICE Copies rowsOf(unsigned slot) const {
    const unsigned route =
        scoped::load<Order::relaxed, Scope::block>(routeOf(slot), scoped::inShared);
    const unsigned rows = route == 0 ? 0 : route <= kRowsOfWideKeys ? Shape::kWideRows : 1;
    return {(route - 1) * kWarpLanes, rows * kWarpLanes};
  }

  VOTIVE_DEVICE void giveRows(unsigned slot) const {
    const unsigned arrival = detail::fetchAddCounter<Scope::block>(
        *votive::dynamicShared<unsigned>(shape_.routesOffset() + shape_.count), 1);
    const unsigned row = arrival + (minOf(arrival, Shape::kWideKeys) * (Shape::kWideRows - 1));
    if (row < shape_.rows) {
      scoped::store<Order::relaxed, Scope::block>(
          routeOf(slot), static_cast<unsigned char>(row + 1), scoped::inShared);
    }
  }

  Shape shape_;
  const Table& table_;
  typename Shape::Keys keys_;
  typename Shape::Store store_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
