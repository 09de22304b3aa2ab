// SNIPPET struct alignas(16) Mean

__global__ void addOne(votive::Span<Mean> table, votive::Span<votive::Mutex<>> locks,
                       unsigned long long* rejected, int key, double x) {
  // SNIPPET // In a kernel
}

__global__ void addAll(votive::Accumulator<Mean, Merge> means, const int* keys,
                       const double* values, std::size_t count) {
  // SNIPPET using Cache
}

void fromTheHost(votive::Span<const int> keys, votive::Span<const Mean> values,
                 votive::Span<Mean> table, cudaStream_t stream, unsigned long long* counter) {
  // SNIPPET votive::combineByKey(
}
