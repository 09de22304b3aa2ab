#if defined(EVERYTHING)
#include <votive/votive.cuh>
#else
#include <votive/atomic.cuh>
#endif

__global__ void sumWithVotive(const float* values, float* sums) {
  using Atomics = votive::BlockAtomics<256>;
  __shared__ Atomics::TempStorage scratch;
  Atomics(scratch).combine(sums[blockIdx.x], values[(blockIdx.x * 256) + threadIdx.x],
                           [](float a, float b) { return a + b; });
}
