__host__ __device__ void values(float score, int index) {
  const int cArray[2] = {1, 2};
  // SNIPPET votive::Array<float, 3>
}

__global__ void count(votive::Span<const int> keys, int* table) {
  __shared__ votive::BlockAtomics<>::TempStorage scratch;
  const votive::BlockAtomics<> atomics(scratch);
  // SNIPPET auto plus
}
