#include <vector>

__global__ void scale(votive::Span<float> values) {}
__global__ void report(votive::Span<const float> values) {}

void overview(int blocks) {
  // SNIPPET std::vector<float> data
}
