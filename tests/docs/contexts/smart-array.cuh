#include <vector>

__global__ void kernel(votive::Span<const int> keys, votive::Span<int> counts) {}

void arrays(const std::vector<int>& vector, int blocks, std::size_t count, cudaStream_t stream) {
  // SNIPPET votive::DeviceArray<int> counts
  // SNIPPET votive::DeviceArray<int> scratch
}
