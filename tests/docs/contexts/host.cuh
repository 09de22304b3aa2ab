__global__ void kernel(float* data) {}

void launch(int nx, int ny, std::size_t sharedBytes, cudaStream_t stream, float* data) {
  // SNIPPET votive::launch({{nx
}
