// The kernels that add groupBy's items to a hash table: directly, or through a cache.
#pragma once

#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/group_by/group_cache.cuh>
#include <votive/detail/group_by/items.cuh>
#include <votive/detail/scatter_table/totals.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// The blocks that run together take adjacent items. Binned ones so stay in one part of the table.
template <class Items, class Table>
__global__ void __launch_bounds__(kTotalsThreads) groupDirectly(Items items, Table table) {
  [[maybe_unused]] const NotWaiting adding{};
  for (std::size_t item = gridRank(); item < items.count; item += gridThreads()) {
    const auto key = items.keyAt(item);
    const auto value = items.valueAt(item);
    if (table.template hasFailed<Scope::block>() || !table.add(table.hashed(key), value)) return;
  }
}

inline constexpr unsigned kGroupThreads = 1024;

/// How many items a thread loads before it uses the first, to cover the latency of memory.
template <class Key, class T>
inline constexpr auto kGroupsInFlight =
    static_cast<unsigned>(minOf(maxOf(96 / (sizeof(Key) + sizeof(T)), 1), 4));

/// Each block takes one `stretch` of adjacent items.
template <class Key, class T, class Op, class Items>
__global__ void __launch_bounds__(kGroupThreads, 1)
    groupThroughCache(Items all, unsigned stretch, TrialTable<Key, T, Op> table,
                      GroupCacheShape<Key, T, Op> shape) {
  [[maybe_unused]] const NotWaiting adding{};
  constexpr unsigned kInFlight = kGroupsInFlight<Key, T>;
  constexpr unsigned kTile = kInFlight * kGroupThreads;
  const Items items = all.part(std::size_t{blockIdx.x} * stretch, stretch);
  const auto count = static_cast<unsigned>(items.count);
  const GroupCache<Key, T, Op> cache(shape, table);

  bool failed = false;
  for (unsigned tile = 0; tile < count && !anyLane(failed); tile += kTile) {
    // Each thread's first key is a real one, since the user's hash sees it.
    const Items own = items.part(minOf(tile + threadIdx.x, count - 1), count);
    const auto has = [&](unsigned i) { return tile + (i * kGroupThreads) + threadIdx.x < count; };
    Bits<sizeof(Key)> keys[kInFlight] = {};
    Bits<sizeof(T)> values[kInFlight] = {};
    VOTIVE_UNROLL(kInFlight)
    for (unsigned i = 0; i < kInFlight; ++i) {
      if (i != 0 && !has(i)) continue;
      keys[i] = detail::bitCast<Bits<sizeof(Key)>>(own.keyAt(i * kGroupThreads));
      values[i] = detail::bitCast<Bits<sizeof(T)>>(own.valueAt(i * kGroupThreads));
    }
    // All warps read one word here, so they do it seldom.
    if (tile / kTile % 16 == 0) failed = table.template hasFailed<Scope::device>();

    // A common key soon shows as the first of a thread, and as another of its own or the next
    // one's.
    const unsigned hash = table.hashed(detail::bitCast<Key>(keys[0])).low();
    bool repeats = detail::shuffleWord(hash, threadIdx.x + 1) == hash;
    const bool inRuns = countBits(ballot(repeats)) >= kWarpLanes * 3 / 4;
    VOTIVE_UNROLL(kInFlight)
    for (unsigned i = 1; i < kInFlight; ++i) repeats |= detail::sameBits(keys[i], keys[0]);

    unsigned left = 0;
    unsigned uncached = 0;
    VOTIVE_UNROLL(kInFlight)
    for (unsigned i = 0; i < kInFlight; ++i) {
      if (has(i)) {
        const HashedKey<Key> key = table.hashed(detail::bitCast<Key>(keys[i]));
        const Found found =
            inRuns ? Found::emptySlot
                   : cache.addIfCached(key, detail::bitCast<T>(values[i]), i == 0 && repeats);
        if (found != Found::key) left |= 1U << i;
        if (found == Found::others) uncached |= 1U << i;
      }
      syncWarp();  // only for speed: a warp that had to wait may otherwise stay split
    }

    // Each lane takes the first item that it has left, so that few such items take few rounds.
    for (; anyLane(left != 0); left &= left - 1) {
      VOTIVE_UNROLL(kInFlight)
      for (unsigned i = 1; i < kInFlight; ++i) {
        if (i != lowestBit(left)) continue;
        keys[0] = keys[i];
        values[0] = values[i];
      }
      const unsigned item = failed ? 0 : left & (0U - left);
      const HashedKey<Key> key = table.hashed(detail::bitCast<Key>(keys[0]));
      const auto value = detail::bitCast<T>(values[0]);
      const bool cached =
          (item & ~uncached) != 0 && cache.tryAdd(key, value, repeats && item == 1, inRuns);
      syncWarp();  // only for speed, as above
      if (item != 0 && !cached) failed = !table.add(key, value);
    }
  }
  if (!syncBlockAny(failed)) cache.flush();
}

template <class Items, class Table>
void launchGroupDirectly(const Items& items, const Table& table, cudaStream_t stream) {
  votive::launch(detail::threadsOver(items.count, stream), groupDirectly<Items, Table>, items,
                 table);
}

template <class Key, class T, class Op, class Items>
void launchGroupThroughCache(const Items& items, const TrialTable<Key, T, Op>& table,
                             const GroupCacheShape<Key, T, Op>& shape, std::size_t multiprocessors,
                             cudaStream_t stream) {
  constexpr std::size_t kLongestStretch = 1 << 22;
  const std::size_t blocks =
      detail::roundUp(detail::ceilDiv(items.count, kLongestStretch), multiprocessors);
  const std::size_t stretch = detail::roundUp(detail::ceilDiv(items.count, blocks), kGroupThreads);
  votive::launch({detail::ceilDiv(items.count, stretch), kGroupThreads, shape.bytes(), stream},
                 groupThroughCache<Key, T, Op, Items>, items, static_cast<unsigned>(stretch), table,
                 shape);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
