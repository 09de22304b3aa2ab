// Code that asks which compiler or architecture it is compiled for.
#include <cuda_runtime.h>
#include <math_constants.h>

#include <algorithm>
#include <votive/cuda_arch.cuh>

#include "cuda/claims.cuh"

// As the helper headers of many projects have them.
#if !defined(__CUDACC__)
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }
inline float rsqrtf(float x) { return 1.0F / sqrtf(x); }
#endif

namespace test {
namespace {

using Architecture = DeviceTest;

__global__ void reportArchitecture([[maybe_unused]] int* architecture) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 500
  __shared__ votive::BlockAtomics<64>::TempStorage scratch;
  votive::BlockAtomics<64>(scratch).critical([=] { *architecture += __CUDA_ARCH__; });
#endif
}

TEST_F(Architecture, IsDefinedForKernelsThatAskAndVotiveStillWorks) {
  cudaFuncAttributes attributes{};
  ASSERT_EQ(cudaFuncGetAttributes(&attributes, reportArchitecture), cudaSuccess);
  EXPECT_EQ(resultOf({1, 64}, reportArchitecture), 64 * 10 * attributes.ptxVersion);
}

__global__ void useOwnExtremes(int* failedLine) {
  CLAIM(min(hidden(3), 2) == 2 && max(hidden(3), 2) == 3 && max(hidden(1.5F), 2.0F) == 2);
  CLAIM(max(hidden(3U), 2U) == 3 && min(hidden(-1), 2U) == 2 && min(hidden(1.5F), 2.0F) == 1.5F);
  CLAIM(fabsf(rsqrtf(hidden(4.0F)) - 0.5F) < 1e-6F && min(CUDART_INF_F, CUDART_PI_F) < 3.15F);
  CLAIM(__float_as_int(CUDART_NAN_F) == 0x7fffffff);
}

TEST_F(Architecture, AProjectMayHaveItsOwnMinAndMax) {
  EXPECT_EQ(resultOf({1, 1}, useOwnExtremes), 0);
}

TEST(Extremes, WinOverTheStandardOnesUnlessGivenAType) {
  using ::min;
  using std::min;
  static_assert(std::is_same_v<decltype(min(1L, 2L)), long>);
  static_assert(std::is_same_v<decltype(min<long>(1, 2)), const long&>);
  EXPECT_EQ(min(NAN, 2.0F), 2.0F);
}

}  // namespace
}  // namespace test
