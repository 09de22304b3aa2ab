__host__ __device__ void values(float score, int index) {
  // SNIPPET votive::Array<float, 3>
}
