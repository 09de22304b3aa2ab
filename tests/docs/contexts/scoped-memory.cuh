// SNIPPET using namespace votive

__global__ void pass(int* message, int* ready) {
  if (blockIdx.x == 0) send(message, ready);
  if (blockIdx.x == 1) message[1] = tryReceive(message, ready);
}

__global__ void hints(const float* input, int i, float* sum) {
  // SNIPPET float x
}
