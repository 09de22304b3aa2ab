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

template <class Key, class T, class Op>
__global__ void __launch_bounds__(kTableThreads, 1)
    fillBlockTables(Combination<Key, T, Op> job, BlockTableShape<T> shape,
                    Bits<sizeof(T)>* blockTables) {
  BlockTable<Key, T, Op> table(shape);
  table.fill(job, blockIdx.x, gridDim.x);
  for (unsigned key = threadIdx.x; key < shape.keys; key += kTableThreads) {
    blockTables[(blockIdx.x * shape.keys) + key] = table.total(job, key);
  }
}

template <class Key, class T, class Op>
__global__ void mergeBlockTables(Combination<Key, T, Op> job, const Bits<sizeof(T)>* blockTables,
                                 unsigned blocks) {
  for (const auto [key, active] : gridStride(job.range.size)) {
    if (!active) return;
    auto total = job.identity;
    VOTIVE_UNROLL(sizeof(T) <= 32 ? 12 : 1)
    for (unsigned block = 0; block < blocks; ++block) {
      total = job.merged(total, blockTables[(block * job.range.size) + key]);
    }
    job.commit(key, total);
  }
}

template <class T>
bool fitsDense(std::size_t keys) {
  return BlockTableShape<T>::fits(greater(keys, 1), mostSharedBytes(kCombineByKey));
}

template <class Key, class T, class Op>
void combineDense(const Combination<Key, T, Op>& job, cudaStream_t stream) {
  const auto keys = static_cast<unsigned>(greater(job.range.size, 1));
  const std::size_t leastShare = greater(BlockTable<Key, T, Op>::kTile, keys);
  const auto blocks =
      static_cast<unsigned>(lesser(ceilDiv(job.count, leastShare), multiprocessors(kCombineByKey)));
  const auto shape =
      BlockTableShape<T>::plan(keys, job.count / blocks, mostSharedBytes(kCombineByKey));
  const Scratch<Bits<sizeof(T)>> blockTables(kCombineByKey, blocks * shape.keys, stream);
  launch({blocks, kTableThreads, shape.bytes(), stream}, fillBlockTables<Key, T, Op>, job, shape,
         blockTables.data());
  launch({ceilDiv(shape.keys, kWarpLanes), kWarpLanes, 0, stream}, mergeBlockTables<Key, T, Op>,
         job, blockTables.data(), blocks);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
