// A block's own totals for a small table, in dynamic shared memory.
//
// Threads that merge into one slot have to take turns, so a key may have several. In a table with
// room to spare, every key has. And the keys that are common in a sample of the items get more.
#pragma once

#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/accumulate/shared_slots.cuh>
#include <votive/detail/combine_by_key/counters.cuh>
#include <votive/detail/combine_by_key/params.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr unsigned kTableThreads = 1024;

/// Further slots stop short of all shared memory, since loads in flight need the rest as L1.
inline constexpr std::size_t kRoomyTableBytes = 195 << 10;

template <class T>
struct PrivatizedShape {
  static constexpr std::size_t kSlotBytes = sizeof(T) + sizeof(unsigned);
  static constexpr unsigned kMostCopies = 256;
  static constexpr unsigned kMostSpare = 2048;
  static constexpr unsigned kSamples = 4 * kTableThreads;

  /// A small hash table leads from the common keys to their slots.
  static constexpr unsigned kRoutes = 1024;
  static constexpr std::size_t kRouteBytes = (kRoutes + 1) * sizeof(unsigned);

  /// Even the fullest table has these, so that no size is slow on skewed keys.
  static constexpr auto kLeastSpare =
      static_cast<unsigned>(minOf((8 << 10) / kSlotBytes, kMostSpare / 4));

  unsigned keys;
  unsigned copies = 1;  ///< the slots that each key has at least: a power of two
  unsigned spare = 0;   ///< the slots for common keys

  static bool fits(std::size_t keys, std::size_t mostBytes) {
    return keys <= mostBytes &&
           PrivatizedShape{static_cast<unsigned>(keys), 1, kLeastSpare}.bytes() <= mostBytes;
  }

  /// For a table that fits, and a block that merges about so many `items`.
  static PrivatizedShape plan(unsigned keys, std::size_t items, std::size_t mostBytes) {
    const std::size_t room = minOf(mostBytes, kRoomyTableBytes);
    PrivatizedShape shape{keys, 1, items >= kSamples ? kMostSpare / 2 : 0};
    while (shape.copies < kMostCopies && keys * shape.copies < items &&
           PrivatizedShape{keys, 2 * shape.copies, shape.spare}.bytes() <= room) {
      shape.copies *= 2;
    }
    const std::size_t used = roundUp(keys * shape.copies * kSlotBytes, 4) + kRouteBytes + 4;
    const std::size_t left = maxOf((room - minOf(used, room)) / kSlotBytes, kLeastSpare);
    const bool samples = shape.spare != 0 && shape.copies < kMostCopies;
    shape.spare = samples ? static_cast<unsigned>(minOf(left, kMostSpare)) : 0;
    return shape;
  }

  VOTIVE_HOST_DEVICE unsigned slots() const { return (keys * copies) + spare; }
  VOTIVE_HOST_DEVICE std::size_t locksOffset() const {
    return detail::roundUp(slots() * sizeof(T), 4);
  }
  VOTIVE_HOST_DEVICE std::size_t routesOffset() const {
    return detail::roundUp(slots() * kSlotBytes, 4);
  }
  std::size_t bytes() const { return routesOffset() + (spare != 0 ? kRouteBytes : 0); }
};

/// For a block of kTableThreads, all of which make each call but `total`.
template <class Keys, class Values, class T, class Op>
class PrivatizedTable {
  using Job = ReduceByKeyParams<Keys, Values, T, Op>;
  using Shape = PrivatizedShape<T>;
  using Total = typename Job::Total;

 public:
  /// The items that the block takes at a time.
  static constexpr std::size_t kTile = Job::kInFlight * kTableThreads;

  VOTIVE_DEVICE explicit PrivatizedTable(Shape shape)
      : shape_(shape),
        slots_{dynamicShared<Total>(), votive::dynamicShared<unsigned>(shape.locksOffset())},
        routes_(votive::dynamicShared<unsigned>(shape.routesOffset())) {}

  /// Empties the table, and merges the share of block `first` out of `step`. Needs a
  /// barrier since the last call of `total`.
  VOTIVE_DEVICE void fill(Job& job, unsigned first, unsigned step) {
    routed_ = shape_.spare != 0 && routeCommonKeys(job);
    for (unsigned slot = threadIdx.x; slot < shape_.slots(); slot += kTableThreads) {
      slots_.reset(slot, job.identity);
    }
    syncBlock();
    if (routed_) {
      gather<true>(job, first, step);
    } else {
      gather<false>(job, first, step);
    }
    syncBlock();
  }

  VOTIVE_DEVICE Total total(Job& job, unsigned key) const {
    const Copies copies = copiesOf(key, routed_);
    Total sum = slots_.slots[copies.at(key)];
    VOTIVE_UNROLL(sizeof(T) <= 32 ? 4 : 1)
    for (unsigned copy = 1; copy < copies.count; ++copy) {
      sum = job.merged(sum, slots_.slots[copies.at(key + copy)]);
    }
    return sum;
  }

 private:
  /// A key's slots.
  struct Copies {
    unsigned first;
    unsigned count;  ///< a power of two

    /// Consecutive numbers get different banks, also where the keys differ.
    VOTIVE_DEVICE unsigned at(unsigned number) const {
      return first + ((number - first) & (count - 1));
    }
  };

  // A route holds the logarithm of a key's number of slots, above the key, above its first spare
  // slot. So of two keys with one hash, the more common has the greater route.
  static constexpr unsigned kSpareBits = 11;
  static constexpr unsigned kKeyBits = 16;
  static_assert(Shape::kMostSpare <= 1U << kSpareBits);

  /// Fewer than this in the sample may well be chance.
  static constexpr unsigned kCommonHits = 10;

  VOTIVE_DEVICE Copies copiesOf(unsigned key, bool routed) const {
    const unsigned route = routed ? routeOf(key) : 0;
    if (route == 0 || (route >> kSpareBits & lowBits(kKeyBits)) != key)
      return {key * shape_.copies, shape_.copies};
    return {(shape_.keys * shape_.copies) + (route & lowBits(kSpareBits)),
            1U << (route >> (kSpareBits + kKeyBits))};
  }

  VOTIVE_DEVICE unsigned& routeOf(unsigned key) const {
    return routes_[detail::slotOf(hashKey(key), Shape::kRoutes)];
  }

  /// Shares out the spare slots in proportion to a sample. False if no key got any.
  VOTIVE_DEVICE bool routeCommonKeys(const Job& job) const {
    unsigned* const hits = slots_.locks;  // free until the slots are reset
    unsigned& taken = routes_[Shape::kRoutes];

    const std::size_t stride = job.count / Shape::kSamples;
    using Key = stl::decay_t<decltype(job.keys[0])>;
    Key keys[Shape::kSamples / kTableThreads];
    unsigned sample = threadIdx.x;
    VOTIVE_UNROLL(4)
    for (Key& key : keys) {
      key = job.keys[(sample * stride) + slotOf(hashKey(sample), static_cast<unsigned>(stride))];
      sample += kTableThreads;
    }
    for (unsigned key = threadIdx.x; key < shape_.keys; key += kTableThreads) hits[key] = 0;
    for (unsigned i = threadIdx.x; i <= Shape::kRoutes; i += kTableThreads) routes_[i] = 0;
    syncBlock();
    VOTIVE_UNROLL(4)
    for (const Key key : keys) {
      if (job.range.has(key)) detail::fetchAddCounter<Scope::block>(hits[detail::indexOf(key)], 1);
    }
    syncBlock();

    bool routed = false;
    for (unsigned key = threadIdx.x; key < shape_.keys; key += kTableThreads) {
      const unsigned due =
          detail::minOf(hits[key] * shape_.spare / Shape::kSamples, Shape::kMostCopies);
      if (hits[key] < kCommonHits || due < 2 * shape_.copies) continue;
      const unsigned first = fetchAddCounter<Scope::block>(taken, 1U << highestBit(due));
      const unsigned route = (((highestBit(due) << kKeyBits) | key) << kSpareBits) | first;
      scoped::reduceMax<Order::relaxed, Scope::block>(__builtin_addressof(routeOf(key)), route,
                                                      scoped::inShared);
      routed = true;
    }
    // Untestable: only the vote is needed, and a needless true costs only time.
    return syncBlockAny(routed);
  }

  template <bool Routed>
  VOTIVE_DEVICE void gather(Job& job, unsigned first, unsigned step) const {
    constexpr unsigned kInFlight = Job::kInFlight;

    // Items with the key of the one before them stay in registers.
    constexpr unsigned kNoRun = ~0U;
    unsigned runKey = kNoRun;
    Total run = job.identity;
    const auto endRun = [&] {
      if (runKey == kNoRun) return;
      slots_.merge(copiesOf(runKey, Routed).at(threadIdx.x), detail::bitCast<T>(run), job.identity,
                   job.op);
    };

    // A warp takes a long piece of its own. With sorted keys, its threads then stay with one key,
    // and other warps have other keys.
    constexpr unsigned kTrip = kInFlight * kWarpLanes;
    constexpr unsigned kLongestPiece = 1024;
    constexpr unsigned kWarps = kTableThreads / kWarpLanes;
    const std::size_t warps = std::size_t{step} * kWarps;
    const unsigned piece = detail::maxOf(
        detail::ceilPowerOfTwo(detail::minOf(job.count / (32 * warps), kLongestPiece)), kTrip);
    const unsigned lane = threadIdx.x % kWarpLanes;
    const auto after = [&](std::size_t tile) {
      return tile + kTrip + (((tile + kTrip) & (piece - 1)) != 0 ? 0 : (warps - 1) * piece);
    };
    for (std::size_t tile = std::size_t{(first * kWarps) + (threadIdx.x / kWarpLanes)} * piece;
         tile < job.count; tile = after(tile)) {
      const auto size = static_cast<unsigned>(detail::minOf(job.count - tile, kTrip));
      stl::decay_t<decltype(job.keys[0])> keys[kInFlight];
      Total values[kInFlight];
      VOTIVE_UNROLL(4)
      for (unsigned i = 0; i < kInFlight; ++i) {
        const std::size_t item = tile + minOf((i * kWarpLanes) + lane, size - 1);
        keys[i] = job.keys[item];
        values[i] = job.valueAt(item);
      }
      VOTIVE_UNROLL(4)
      for (unsigned i = 0; i < kInFlight; ++i) {
        if ((i * kWarpLanes) + lane < size && job.range.admits(keys[i])) {
          const auto key = static_cast<unsigned>(detail::indexOf(keys[i]));
          if (key != runKey) endRun();
          run = key == runKey ? job.merged(run, values[i]) : values[i];
          runKey = key;
        }
        syncWarp();  // only for speed: a warp that had to wait may otherwise stay split
      }
    }
    endRun();
  }

  Shape shape_;
  SharedSlots<T> slots_;
  unsigned* routes_;
  bool routed_ = false;
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
