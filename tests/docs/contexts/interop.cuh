#include <votive/algorithm.cuh>

// The same types as on those pages, so that the same kernels serve.
using docs_accumulators_md::Mean;
using docs_accumulators_md::Merge;
using docs_halo_tiles_md::Laplacian;

__global__ void kernel(float* data) {}

void streams(int blocks, cudaStream_t stream, float* data, votive::PitchedSpan<const float, 2> in,
             votive::PitchedSpan<float, 2> out, votive::Span<const int> keys,
             votive::Span<const Mean> values, votive::Span<Mean> table,
             votive::CombineOptions options) {
  // SNIPPET votive::launch(
}

#if defined(__CUDACC__)
#include <thrust/device_vector.h>

#include <cub/block/block_scan.cuh>

void grids(thrust::device_vector<float>& deviceVector, float* pointer, int width, int height,
           int rowStride) {
  // SNIPPET using Image
}

__global__ void besideCub() {
  // SNIPPET __shared__ union
}
#endif
