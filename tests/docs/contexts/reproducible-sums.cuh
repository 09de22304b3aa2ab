// SNIPPET __global__ void deposit

void sumExactly(std::size_t cellCount, std::size_t atomCount, unsigned blocks,
                votive::Span<const int> cells, votive::Span<const float> mass,
                votive::Span<float> sums) {
  // SNIPPET const votive::ScatterTable<float, votive::ExactSum>

  // SNIPPET const votive::ScatterTable<float, votive::FixedSum>
}

void allReduce(long long* words, std::size_t count);

void merge(const votive::ScatterTable<float, votive::ExactSum>& part,
           const votive::ScatterTable<float, votive::ExactSum>& whole) {
  // SNIPPET const votive::DeviceArray<long long>
}
