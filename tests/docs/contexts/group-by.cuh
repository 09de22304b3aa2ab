struct Multiply {
  __device__ float operator()(float a, float b) const { return a * b; }
};

void group(votive::Span<const long long> ids, votive::Span<const float> amounts,
           cudaStream_t stream) {
  // SNIPPET const auto [customers

  // SNIPPET votive::groupBy(ids, amounts, Multiply
}

// SNIPPET struct Voxel

__global__ void countOften(Counts::View counts, Voxel voxel) {
  // SNIPPET using Cache
  __shared__ Cache::TempStorage storage;
  const Cache cache(storage, counts);
  cache.add(voxel, 1);
  cache.flush();
}
