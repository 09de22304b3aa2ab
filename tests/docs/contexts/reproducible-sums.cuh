void sumFixed(std::size_t atomCount) {
  // SNIPPET const votive::ScatterTable<float, votive::FixedSum>
}

void allReduce(long long* words, std::size_t count);

void merge(const votive::ScatterTable<float, votive::ExactSum>& part,
           const votive::ScatterTable<float, votive::ExactSum>& whole) {
  // SNIPPET const votive::DeviceArray<long long>
}
