// QUOTES examples/20_word_count.cu
// SNIPPET #include <votive/algorithm/group_by.cuh>
#include <votive/algorithm/group_table.cuh>

struct Multiply {
  __device__ float operator()(float a, float b) const { return a * b; }
};

void group(votive::Span<const long long> ids, votive::Span<const float> amounts,
           cudaStream_t stream) {
  // SNIPPET // SELECT id

  // SNIPPET votive::groupBy(ids, amounts, Multiply
}

// SNIPPET struct Voxel

// SNIPPET __global__ void countOften

void countVoxels(std::size_t mostGroups, unsigned blocks, votive::Span<const Voxel> points) {
  // SNIPPET Counts table
}
