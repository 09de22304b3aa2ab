// Compiles only with the toolkit's headers, and links only with its runtime.
#include <cuda_runtime_api.h>

#include <votive/config.cuh>

int main() {
  int version = 0;
  return cudaRuntimeGetVersion(&version) == cudaSuccess && version == CUDART_VERSION ? 0 : 1;
}
