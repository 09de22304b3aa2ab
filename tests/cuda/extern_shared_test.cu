// Kernels that declare their dynamic shared memory as CUDA's samples do.
#include <vector>
#include <votive/cuda.cuh>

#include "cuda/claims.cuh"

VOTIVE_EXTERN_SHARED(int, anyType);
VOTIVE_EXTERN_SHARED(int, anyType);  // as a second header might

template <class T>
struct SharedMemory {
  __device__ operator T*() const {
    extern __shared__ int anyType[];
    return reinterpret_cast<T*>(anyType);
  }
};

#if !defined(VOTIVE_SIM_SPOIL_SHARED) || defined(__clang__)
extern "C" {
VOTIVE_EXTERN_SHARED(int, reversed);

__global__ void reverseInC(int* values) {
  extern __shared__ int reversed[];
  reversed[blockDim.x - 1 - threadIdx.x] = static_cast<int>(threadIdx.x);
  __syncthreads();
  values[threadIdx.x] = reversed[threadIdx.x];
}
}
#endif

namespace test {

VOTIVE_EXTERN_SHARED(unsigned char, outsideKernels);
extern __shared__ __align__(16) unsigned char outsideKernels[];

namespace {

using ExternShared = DeviceTest;

template <class T>
__global__ void sumEachBlock(T* sums) {
  T* const partial = SharedMemory<T>();
  const unsigned t = threadIdx.x;
  partial[t] = static_cast<T>((blockIdx.x * blockDim.x) + t);
  for (unsigned half = blockDim.x / 2; half != 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

TEST_F(ExternShared, EachBlockHasItsOwn) {
  const auto ints = resultsOf(9, {9, 64, 64 * sizeof(int)}, sumEachBlock<int>);
  const auto doubles = resultsOf(9, {9, 64, 64 * sizeof(double)}, sumEachBlock<double>);
  for (unsigned block = 0; block < 9; ++block) {
    EXPECT_EQ(ints[block], static_cast<int>((64 * 64 * block) + (63 * 32)));
    EXPECT_EQ(doubles[block], ints[block]);
  }
}

#if !defined(VOTIVE_SIM_SPOIL_SHARED) || defined(__clang__)
TEST_F(ExternShared, ServesAKernelWithCLinkage) {
  EXPECT_EQ(resultsOf(4, {1, 4, 4 * sizeof(int)}, reverseInC), (std::vector<int>{3, 2, 1, 0}));
}
#endif

VOTIVE_EXTERN_SHARED(float, unnamed);

__global__ void useEveryName(int* failedLine, unsigned last) {
  extern __shared__ float unnamed[];
  if (threadIdx.x == 0) unnamed[last] = 1.0F;
  __syncthreads();
  CLAIM(SharedMemory<int>()[last] == 0x3f800000 && outsideKernels[(4 * last) + 3] == 0x3f);
  CLAIM(votive::dynamicShared<float>()[last] == 1.0F);
}

TEST_F(ExternShared, AllNamesStartAtOneAddress) {
  for (const unsigned count : {1U, 12'288U}) {
    EXPECT_EQ(resultOf({5, 2, count * sizeof(float)}, useEveryName, count - 1), 0);
  }
}

using Row = int[4];
VOTIVE_EXTERN_SHARED(volatile Row, rows);

__global__ void transpose(int* values) {
  extern volatile __shared__ int rows[][4];
  rows[threadIdx.y][threadIdx.x] = static_cast<int>(rank());
  __syncthreads();
  values[rank()] = rows[threadIdx.x][threadIdx.y];
}

TEST_F(ExternShared, MayBeVolatileAndHaveRows) {
  EXPECT_EQ(resultsOf(4, {1, {2, 2}, 2 * sizeof(Row)}, transpose), (std::vector<int>{0, 2, 1, 3}));
}

#if defined(VOTIVE_SIMULATOR)

__global__ void readCell(float* found, unsigned at) {
  extern __shared__ float unnamed[];
  found[blockIdx.x] = unnamed[at];
  unnamed[at] = 0;
}

TEST_F(ExternShared, StartsAsGarbageInEveryBlock) {
  for (const float cell : resultsOf(9, {9, 1, 227 << 10}, readCell, (227U << 8) - 1))
    EXPECT_NE(cell, 0);
}

TEST_F(ExternShared, AddressSanitizerSeesItsEnd) {
  if (!votive::detail::simulator::kAddressSanitizer) GTEST_SKIP() << "needs -fsanitize=address";
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_DEATH(resultOf({1, 1, 100}, readCell, 25U), "a sanitizer stopped it");
  EXPECT_DEATH(resultOf({1, 1}, readCell, 0U), "a sanitizer stopped it");
}

TEST_F(ExternShared, RefusesMoreThanItsBufferHolds) {
  votive::sim::Device roomy;
  roomy.sharedBytesPerBlock = 1 << 20;
  votive::sim::setDevices({roomy});
  EXPECT_TRUE(
      contains(errorOf([] { resultOf({1, 1, 228 << 10}, readCell, 0U); }), "at most 232448"));
  votive::sim::setDevices();
}

#endif

}  // namespace
}  // namespace test
