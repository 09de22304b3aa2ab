// combineByKey for a large table of elements that the hardware's atomics cover: straight into the
// table, behind a cache that takes the common keys.
#pragma once

#include <votive/atomic/block_accumulator.cuh>
#include <votive/detail/combine_by_key/params.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr unsigned kCachedThreads = 768;
inline constexpr unsigned kCachedSlots = 2048;

/// Trips between two flushes, which free the slots for keys that turn common only later.
inline constexpr unsigned kCachedTrips = 64;

template <class Key, class T>
struct Item {
  Key key;
  T value;
};

template <class Keys, class Values, class T, class Op>
__global__ void __launch_bounds__(kCachedThreads, 1)
    addThroughCache(Keys keys, Values values, std::size_t count, Accumulator<T, Op> table) {
  [[maybe_unused]] const NotWaiting adding{};
  using Cache = BlockAccumulator<T, Op, kCachedSlots>;
  __shared__ typename Cache::TempStorage storage;
  const Cache cache(storage, table);

  // Each item is loaded a trip early, so that few threads keep L2 busy. Few threads seldom collide.
  const std::size_t stride = std::size_t{gridDim.x} * kCachedThreads;
  std::size_t item = (std::size_t{blockIdx.x} * kCachedThreads) + threadIdx.x;
  const auto load = [&](std::size_t wanted) {
    const std::size_t last = count - 1;
    const auto key = detail::loadOnce(keys, minOf(wanted, last));
    return Item<stl::decay_t<decltype(key)>, T>{
        key, detail::widenedTo<T>(detail::loadOnce(values, minOf(wanted, last)))};
  };
  unsigned trips = 0;
  for (auto next = load(item); item - threadIdx.x < count; item += stride) {
    const auto current = next;
    detail::overwrite(next, load(item + stride));
    if (item < count) cache.add(current.key, current.value);
    syncWarp();  // only for speed: a warp that had to wait may otherwise stay split
    if (++trips % kCachedTrips == 0) cache.flush();
  }
  cache.flush();
}

/// Whether the elements need no locks.
template <class Keys, class Values, class T, class Op>
bool fitsCache(const ReduceByKeyParams<Keys, Values, T, Op>& job) {
  if constexpr (!isAtomicSize(sizeof(T), 16)) {
    return false;
  } else {
    const auto* const code = reinterpret_cast<const void*>(addThroughCache<Keys, Values, T, Op>);
    return reinterpret_cast<std::size_t>(job.table) % sizeof(T) == 0 &&
           sizeof(T) <= widestAtomicBytes(architectureOf(kCombineByKey, code));
  }
}

template <class Keys, class Values, class T, class Op>
void combineCached(const ReduceByKeyParams<Keys, Values, T, Op>& job, const T& identity,
                   cudaStream_t stream) {
  if constexpr (isAtomicSize(sizeof(T), 16)) {
    const std::size_t blocks =
        detail::minOf(detail::ceilDiv(job.count, kCachedThreads), multiprocessors(kCombineByKey));
    votive::launch(
        {blocks, kCachedThreads, 0, stream}, addThroughCache<Keys, Values, T, Op>, job.keys,
        job.values, job.count,
        Accumulator<T, Op>({job.table, job.range.size}, job.op, identity, {}, job.range.rejected));
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
