#include <chrono>

namespace launching {
__global__ void kernel(const float* input, float* output) {}

void launch(int blocks, int nx, int ny, std::size_t sharedBytes, cudaStream_t stream,
            const float* input, float* output) {
  // SNIPPET votive::launch({blocks, 256}
}
}  // namespace launching

__global__ void kernel(float* data) {}

void streamsAndWatches(int blocks, float* data) {
  // SNIPPET votive::Stream stream
  // SNIPPET {
}
