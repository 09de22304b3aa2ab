// SNIPPET struct Stats

// SNIPPET struct alignas(16) Mean

__global__ void addFloats(votive::Span<float> weights, votive::Span<float3> positions,
                          votive::Span<float> opacities, int key, float x) {
  // SNIPPET const votive::Accumulator sums

  // SNIPPET struct Gradient

  // SNIPPET const auto [total, leads]
}

__global__ void addOne(votive::Span<Mean> table, votive::Span<votive::Mutex<>> locks, int key,
                       double x) {
  // SNIPPET const votive::Accumulator<Mean
}

__global__ void addAll(votive::Accumulator<float, votive::Sum> sums, const int* keys,
                       const float* values, std::size_t count, std::size_t bytes) {
  // SNIPPET using Cache

  // SNIPPET const votive::BlockAccumulator<float
  sized.flush();
}

void fromTheHost(votive::Span<const int> keys, votive::Span<const float> floats,
                 votive::Span<float> sums, votive::Span<const Mean> values,
                 votive::Span<Mean> table, std::size_t width, cudaStream_t stream) {
  // SNIPPET votive::combineByKey(

  // SNIPPET const votive::PitchedSpan<const
}
