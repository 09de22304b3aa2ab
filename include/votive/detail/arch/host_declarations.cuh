// Lets a host compiler parse the device headers, so that a CUDA program's .cpp files see the same
// classes as its .cu files. Nothing here is defined: calling it is a build error.
#pragma once

#include <vector_types.h>

#include <votive/config.cuh>

#if defined(__GNUC__)
#define VOTIVE_DETAIL_DEVICE_ONLY \
  __attribute__((error("this is device code: compile it with nvcc, or define VOTIVE_SIMULATOR")))
#else
#define VOTIVE_DETAIL_DEVICE_ONLY
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;

VOTIVE_DETAIL_DEVICE_ONLY void __syncthreads();
VOTIVE_DETAIL_DEVICE_ONLY int __syncthreads_count(int);
VOTIVE_DETAIL_DEVICE_ONLY int __syncthreads_or(int);
VOTIVE_DETAIL_DEVICE_ONLY void __threadfence_block();
VOTIVE_DETAIL_DEVICE_ONLY void __threadfence();
VOTIVE_DETAIL_DEVICE_ONLY void __threadfence_system();
VOTIVE_DETAIL_DEVICE_ONLY void __syncwarp(unsigned);
VOTIVE_DETAIL_DEVICE_ONLY unsigned __activemask();
VOTIVE_DETAIL_DEVICE_ONLY unsigned __ballot_sync(unsigned, int);
VOTIVE_DETAIL_DEVICE_ONLY int __any_sync(unsigned, int);
VOTIVE_DETAIL_DEVICE_ONLY unsigned __shfl_sync(unsigned, unsigned, int);
VOTIVE_DETAIL_DEVICE_ONLY unsigned __shfl_down_sync(unsigned, unsigned, unsigned);
VOTIVE_DETAIL_DEVICE_ONLY int __popc(unsigned);
VOTIVE_DETAIL_DEVICE_ONLY int __ffs(int);
VOTIVE_DETAIL_DEVICE_ONLY int __clz(int);
VOTIVE_DETAIL_DEVICE_ONLY unsigned atomicExch(unsigned*, unsigned);
VOTIVE_DETAIL_DEVICE_ONLY unsigned atomicMin(unsigned*, unsigned);

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace detail
VOTIVE_END_NAMESPACE
