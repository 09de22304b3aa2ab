// A keyed update whose result depends on the order, against a serial loop. Exits with 77 if there
// is no GPU to run on.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <votive/atomic/block_atomics.cuh>
#include <votive/cuda.cuh>
#include <votive/runtime/launch.cuh>

namespace {

constexpr unsigned kThreads = 100;
constexpr unsigned kKeys = 7;

struct Hash {
  __host__ __device__ unsigned operator()(unsigned hash, unsigned x) const { return 31 * hash + x; }
};

__global__ void hashByKey(unsigned* hashes) {
  __shared__ votive::BlockAtomics<kThreads>::TempStorage scratch;
  const votive::BlockAtomics<kThreads> atomics(scratch);
  atomics.updateByKey(hashes, threadIdx.x % kKeys, threadIdx.x, Hash{});
}

}  // namespace

int main() try {
  unsigned* hashes = nullptr;
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    const char* required = std::getenv("VOTIVE_REQUIRE_GPU");
    std::puts("There is no GPU.");
    return required != nullptr && std::string(required) == "1" ? 1 : 77;
  }

  unsigned found[kKeys] = {};
  if (cudaMalloc(&hashes, sizeof(found)) != cudaSuccess) return 1;
  if (cudaMemset(hashes, 0, sizeof(found)) != cudaSuccess) return 1;
  votive::launch({1, kThreads}, hashByKey, hashes);
  if (cudaMemcpy(found, hashes, sizeof(found), cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  cudaFree(hashes);

  unsigned expected[kKeys] = {};
  for (unsigned i = 0; i < kThreads; ++i) expected[i % kKeys] = Hash{}(expected[i % kKeys], i);
  unsigned right = 0;
  for (unsigned key = 0; key < kKeys; ++key) right += found[key] == expected[key] ? 1 : 0;
  std::printf("%u of %u keys are right.\n", right, kKeys);
  return right == kKeys ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
