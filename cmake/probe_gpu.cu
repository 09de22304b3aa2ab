// Succeeds with the GPU's name if this build's kernels run on it, and otherwise says why not.
#include <cstdio>
#include <votive/runtime.cuh>

namespace {

__global__ void nothing() {}

}  // namespace

int main() {
  try {
    votive::launch({1, 1}, nothing);
    votive::synchronize();
    std::fputs(votive::deviceName().c_str(), stdout);
    return 0;
  } catch (const votive::Error& error) {
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    std::fputs(status != cudaSuccess ? cudaGetErrorString(status) : error.what(), stdout);
    return 1;
  }
}
