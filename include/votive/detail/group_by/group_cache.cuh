// Privatization for groupBy: a block's own hash table in shared memory, whose slots go to the first
// keys that ask. Those are mostly the common ones. Keys that are seen to repeat also get rows of
// further totals, with one for each lane, so that threads seldom collide on them.
#pragma once

#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/accumulate/block_cache.cuh>
#include <votive/detail/combine_by_key/counters.cuh>
#include <votive/detail/group_by/trial_table.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// In shared memory lie the totals of the rows and of the slots, the keys, a byte for each slot
/// that leads to its rows, and the number of keys that have asked for rows.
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

  /// The short way. It has added the item only if it gives Found::key, and a key that `repeats`
  /// must have asked for rows. After Found::others, `tryAdd` is no use either.
  VOTIVE_DEVICE Found addIfCached(const HashedKey<Key>& key, const T& value, bool repeats) const {
    unsigned slot = 0;
    const Found found = keys_.template lookUp<kReach>(key, slot);
    if (found != Found::key) return found;
    if (repeats && routeOf(slot) == 0) return Found::unwritten;
    merge(slot, value, false);
    return found;
  }

  /// False if other keys have all the slots that this one may take. Unless keys come `inRuns`,
  /// looking for lanes that share one would not pay.
  VOTIVE_DEVICE bool tryAdd(const HashedKey<Key>& key, const T& value, bool repeats,
                            bool inRuns) const {
    const unsigned slot = keys_.insert(key, kReach);
    if (slot == kNoSlot) return false;
    if (repeats && routeOf(slot) == 0) askForRows(slot);
    merge(slot, value, inRuns);
    return true;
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
  static constexpr unsigned kReach = 4;

  /// A route is this bit, and the number of the key's first row plus one, if it got any.
  static constexpr unsigned kAsked = 0x80;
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

  VOTIVE_DEVICE unsigned* routes() const {
    return votive::dynamicShared<unsigned>(shape_.routesOffset());
  }

  VOTIVE_DEVICE unsigned routeOf(unsigned slot) const {
    const unsigned word =
        scoped::load<Order::relaxed, Scope::block>(routes() + (slot / 4), scoped::inShared);
    return word >> (slot % 4 * 8) & 0xffU;
  }

  /// Returns whether none of the `bits` were set.
  VOTIVE_DEVICE bool setInRoute(unsigned slot, unsigned bits) const {
    bits <<= slot % 4 * 8;
    return (scoped::fetchOr<Order::relaxed, Scope::block>(routes() + (slot / 4), bits,
                                                          scoped::inShared) &
            bits) == 0;
  }

  VOTIVE_DEVICE Copies rowsOf(unsigned slot) const {
    const unsigned above = routeOf(slot) & ~kAsked;
    const unsigned rows = above == 0 ? 0 : above <= kRowsOfWideKeys ? Shape::kWideRows : 1;
    return {(above - 1) * kWarpLanes, rows * kWarpLanes};
  }

  VOTIVE_DEVICE void askForRows(unsigned slot) const {
    if (!setInRoute(slot, kAsked)) return;
    const unsigned earlier = detail::fetchAddCounter<Scope::block>(routes()[shape_.count / 4], 1);
    const unsigned row =
        earlier + (detail::minOf(earlier, Shape::kWideKeys) * (Shape::kWideRows - 1));
    if (row < shape_.rows) setInRoute(slot, row + 1);
  }

  Shape shape_;
  const Table& table_;
  typename Shape::Keys keys_;
  typename Shape::Store store_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
