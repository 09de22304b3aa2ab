// This folder stands in for the CUDA toolkit's headers. CMake: votive::sim_cuda_headers.
#pragma once

#if !defined(VOTIVE_SIMULATOR)
#error \
    "This <cuda_runtime.h> is the simulator's: define VOTIVE_SIMULATOR, or take its folder off the include path."
#else

#include <votive/cuda.cuh>
#include <votive/detail/sim/runtime/cuda_kernels.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names

// The toolkit's include guards, which helper_cuda.h and its like test.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#if !defined(CUDART_VERSION)
#define CUDART_VERSION 13000
#endif

inline cudaError_t cudaRuntimeGetVersion(int* version) {
  if (version != nullptr) *version = CUDART_VERSION;
  return votive::detail::simulator::RuntimeCall(__func__).require(version != nullptr);
}

inline cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

inline long long clock64() { return static_cast<long long>(votive::detail::simulator::cycles()); }

#endif
