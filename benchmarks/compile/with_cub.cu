#include <cub/block/block_reduce.cuh>

__global__ void sumWithCub(const float* values, float* sums) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage scratch;
  const float sum = Reduce(scratch).Sum(values[(blockIdx.x * 256) + threadIdx.x]);
  if (threadIdx.x == 0) sums[blockIdx.x] += sum;
}
