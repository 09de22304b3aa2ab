__global__ void append(int* list, int item, bool wanted) {
  __shared__ int length;
  // SNIPPET using Atomics
}

// SNIPPET using Roomy
static_assert(sizeof(Roomy::TempStorage) >= 256 * 32 * 11 / 10);
