// combineByKey for a table that fits in shared memory. Each block fills a table of its own there,
// and a second kernel merges those.
#pragma once

#include <votive/core/grid_stride.cuh>
#include <votive/detail/combine_by_key/privatized_table.cuh>
#include <votive/detail/dispatch/scratch.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class Keys, class Values, class T, class Op>
__global__ void __launch_bounds__(kTableThreads, 1)
    privatize(ReduceByKeyParams<Keys, Values, T, Op> job, PrivatizedShape<T> shape,
              Bits<sizeof(T)>* privateTables) {
  [[maybe_unused]] const NotWaiting adding{};
  PrivatizedTable<Keys, Values, T, Op> table(shape);
  table.fill(job, blockIdx.x, gridDim.x);
  for (unsigned key = threadIdx.x; key < shape.keys; key += kTableThreads) {
    privateTables[(blockIdx.x * shape.keys) + key] = table.total(job, key);
  }
}

template <class Keys, class Values, class T, class Op>
__global__ void mergePrivatized(ReduceByKeyParams<Keys, Values, T, Op> job,
                                const Bits<sizeof(T)>* privateTables, unsigned blocks) {
  for (const auto [key, active] : votive::gridStride(job.range.size)) {
    if (!active) return;
    auto total = job.identity;
    VOTIVE_UNROLL(sizeof(T) <= 32 ? 12 : 1)
    for (unsigned block = 0; block < blocks; ++block) {
      total = job.merged(total, privateTables[(block * job.range.size) + key]);
    }
    job.commit(key, total);
  }
}

template <class T>
bool fitsPrivatized(std::size_t keys, std::size_t sharedBytes) {
  return PrivatizedShape<T>::fits(maxOf(keys, 1), sharedBytes);
}

template <class Keys, class Values, class T, class Op>
void combinePrivatized(const ReduceByKeyParams<Keys, Values, T, Op>& job, std::size_t sharedBytes,
                       cudaStream_t stream) {
  const auto keys = static_cast<unsigned>(detail::maxOf(job.range.size, 1));
  const std::size_t leastShare = detail::maxOf(PrivatizedTable<Keys, Values, T, Op>::kTile, keys);
  const auto blocks = static_cast<unsigned>(
      detail::minOf(detail::ceilDiv(job.count, leastShare), multiprocessors(kCombineByKey)));
  const auto shape = PrivatizedShape<T>::plan(keys, job.count / blocks, sharedBytes);
  const Scratch<Bits<sizeof(T)>> privateTables(kCombineByKey, blocks * shape.keys, stream);
  votive::launch({blocks, kTableThreads, shape.bytes(), stream}, privatize<Keys, Values, T, Op>,
                 job, shape, privateTables.data());
  votive::launch({detail::ceilDiv(shape.keys, kWarpLanes), kWarpLanes, 0, stream},
                 mergePrivatized<Keys, Values, T, Op>, job, privateTables.data(), blocks);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
