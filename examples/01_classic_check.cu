// The classic check: every thread of a block adds 1.0 to one shared float three times, through a
// critical section and through the hardware's atomicAdd. Half of the blocks end in a partial warp.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/01_classic_check.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/01_classic_check.cu
#include <cstdio>
#include <votive/votive.cuh>

namespace {

constexpr int kAdditions = 3;

struct Sums {
  float ballot, singleWinner, hardware;
};

__global__ void addOnes(Sums* result) {
  using Atomics = votive::BlockAtomics<>;
  using Classic = votive::BlockAtomics<1024, votive::Election::singleWinner>;
  __shared__ union {
    Atomics::TempStorage atomics;
    Classic::TempStorage classic;
  } scratch;
  __shared__ Sums sums;
  if (threadIdx.x == 0) sums = {};  // needs no barrier: the first call sees it

  for (int i = 0; i < kAdditions; ++i) {
    Atomics(scratch.atomics).critical([&] { sums.ballot += 1.0F; });
    Classic(scratch.classic).critical([&] { sums.singleWinner += 1.0F; });
    atomicAdd(&sums.hardware, 1.0F);
  }

  __syncthreads();  // for atomicAdd alone
  if (threadIdx.x == 0) *result = sums;
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  std::puts("  w  threads  expected  critical  singleWinner  atomicAdd");

  const votive::DeviceArray<Sums> result(1);
  int wrong = 0;
  for (int w = 1; w <= 34; ++w) {
    const int threads = (16 * (w / 2)) + (5 * (w % 2));
    votive::launch({1, threads}, addOnes, result.data());
    const Sums sums = votive::HostArray<Sums>(result)[0];

    const auto expected = static_cast<float>(kAdditions * threads);
    const bool right =
        sums.ballot == expected && sums.singleWinner == expected && sums.hardware == expected;
    std::printf("%3d %8d %9.0f %9.0f %13.0f %10.0f%s\n", w, threads, expected, sums.ballot,
                sums.singleWinner, sums.hardware, right ? "" : "  WRONG");
    wrong += right ? 0 : 1;
  }

  std::printf("%d of 34 blocks are right.\n", 34 - wrong);
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "classic_check: %s\n", error.what());
  return 1;
}
