// SNIPPET struct Stats

// SNIPPET struct alignas(16) Mean

// SNIPPET __global__ void summarise

void throughTable(std::size_t keyCount, unsigned blocks, const int* keys, const float* x,
                  cudaStream_t stream) {
  // SNIPPET const votive::ScatterTable<Stats
}

__global__ void addFloats(votive::Span<float> weights, votive::Span<float3> positions,
                          votive::Span<float> opacities, int key, float x) {
  // SNIPPET const votive::Accumulator sums

  // SNIPPET struct Gradient

  // SNIPPET const auto [total, leads]
}

__global__ void addOne(votive::Span<Mean> table, votive::Span<votive::Mutex<>> locks,
                       unsigned long long* rejected, int key, double x) {
  // SNIPPET // In a kernel
}

__global__ void addAll(votive::Accumulator<float, votive::Sum> sums, const int* keys,
                       const float* values, std::size_t count, std::size_t bytes) {
  // SNIPPET using Cache

  // SNIPPET const votive::BlockAccumulator<float
  sized.flush();
}

struct One {
  __device__ unsigned operator()(std::size_t /*item*/) const { return 1; }
};

void fromTheHost(votive::Span<const int> keys, votive::Span<const float> floats,
                 votive::Span<float> sums, votive::Span<const Mean> values,
                 votive::Span<Mean> table, votive::Span<unsigned> counts, std::size_t width,
                 cudaStream_t stream, unsigned long long* counter) {
  // SNIPPET votive::combineByKey(

  // SNIPPET // Counts
}
