#include <votive/algorithm/memory_profile.cuh>

void choose(std::size_t count) {
  // SNIPPET const votive::DeviceInfo
  // SNIPPET votive::AccessPattern
}

__global__ void kernel(votive::Span<float> values) {}

void ownRound(std::size_t count, int blocks) {
  // SNIPPET auto round
}
