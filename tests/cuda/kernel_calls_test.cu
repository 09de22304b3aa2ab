// The runtime's calls about kernels, through CUDA's own header names.
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <cuda_runtime_api.h>
#include <device_launch_parameters.h>
#include <vector_functions.h>
#include <vector_types.h>

#include "support/device_test.cuh"

namespace test {
namespace {

using KernelCalls = DeviceTest;

__global__ void timeAFence(long long* cycles) {
  const long long start = clock64();
  for (int i = 0; i < 100; ++i) __threadfence();
  *cycles = clock64() - start;
}

TEST_F(KernelCalls, VersionsClockAndProfiler) {
  static_assert(CUDART_VERSION >= 12000 && CUDA_VERSION / 1000 == CUDART_VERSION / 1000);
  int version = 0;
  EXPECT_EQ(cudaRuntimeGetVersion(&version), cudaSuccess);
  EXPECT_EQ(version, CUDART_VERSION);
  EXPECT_EQ(cudaProfilerStart(), cudaSuccess);
  EXPECT_GT(resultOf({1, 1}, timeAFence), 0);
  EXPECT_EQ(cudaProfilerStop(), cudaSuccess);
}

TEST_F(KernelCalls, HaveWhatTheSamplesChooseADeviceBy) {
#if !defined(__CUDA_RUNTIME_H__) || !defined(__DRIVER_TYPES_H__)
  FAIL() << "helper_cuda.h would leave out its functions";
#endif
  const auto attribute = [](cudaDeviceAttr name) {
    int value = -1;
    EXPECT_EQ(cudaDeviceGetAttribute(&value, name, 0), cudaSuccess);
    return value;
  };
  EXPECT_NE(attribute(cudaDevAttrComputeMode), cudaComputeModeProhibited);
  EXPECT_GT(attribute(cudaDevAttrClockRate), 0);
  EXPECT_EQ(attribute(cudaDevAttrIntegrated) != 0, votive::DeviceInfo().integrated);
}

__global__ void withAttributes() {}

TEST_F(KernelCalls, AttributesKeepWhatWasSet) {
  constexpr auto kBytes = cudaFuncAttributeMaxDynamicSharedMemorySize;
  constexpr auto kCarveout = cudaFuncAttributePreferredSharedMemoryCarveout;
  cudaFuncAttributes found{};
  ASSERT_EQ(cudaFuncGetAttributes(&found, timeAFence), cudaSuccess);
  EXPECT_EQ(found.maxThreadsPerBlock, 1024);
  EXPECT_EQ(found.maxDynamicSharedSizeBytes, 48 << 10);
  EXPECT_EQ(found.preferredShmemCarveout, cudaSharedmemCarveoutDefault);

  int most = 0;
  ASSERT_EQ(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0), cudaSuccess);
  EXPECT_EQ(cudaFuncSetAttribute(withAttributes, kBytes, most), cudaSuccess);
  EXPECT_EQ(cudaFuncSetAttribute(withAttributes, kCarveout, 50), cudaSuccess);
  EXPECT_EQ(cudaFuncSetAttribute(withAttributes, kBytes, most + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFuncSetAttribute(withAttributes, kCarveout, 101), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  ASSERT_EQ(cudaFuncGetAttributes(&found, reinterpret_cast<const void*>(withAttributes)),
            cudaSuccess);
  EXPECT_EQ(found.maxDynamicSharedSizeBytes, most);
  EXPECT_EQ(found.preferredShmemCarveout, 50);
  EXPECT_EQ(cudaFuncSetCacheConfig(withAttributes, cudaFuncCachePreferL1), cudaSuccess);
}

__global__ void countThreads(int* count) { atomicAdd(count, 1); }

TEST_F(KernelCalls, OccupancyGivesALaunchThatRuns) {
  int blocks = 0;
  int size = 0;
  ASSERT_EQ(cudaOccupancyMaxPotentialBlockSize(&blocks, &size, countThreads), cudaSuccess);
  EXPECT_EQ(size, 1024);
  ASSERT_EQ(cudaOccupancyMaxPotentialBlockSize(&blocks, &size, countThreads, 0, 64), cudaSuccess);
  EXPECT_EQ(size, 64);
  EXPECT_EQ(resultOf({blocks, size}, countThreads), blocks * size);

  EXPECT_EQ(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, countThreads, 64, 1 << 20),
            cudaSuccess);
  EXPECT_EQ(blocks, 0);
  EXPECT_EQ(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, countThreads, 0, 0),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
}

}  // namespace
}  // namespace test
