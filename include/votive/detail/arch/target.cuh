// What this compilation is for, and where its intrinsics come from.
#pragma once

#include <votive/config.cuh>

#if defined(VOTIVE_SIMULATOR)
#include <votive/sim.cuh>
#elif !defined(__CUDACC__)
#include <votive/detail/arch/host_declarations.cuh>
#endif

/// The compute capability times 100. The simulator takes the paths of sm_90, unless
/// VOTIVE_SIM_ARCH names another.
#if defined(__CUDA_ARCH__)
#define VOTIVE_DETAIL_ARCH __CUDA_ARCH__
#elif defined(VOTIVE_SIMULATOR)
#define VOTIVE_DETAIL_ARCH VOTIVE_DETAIL_SIM_ARCH
#else
#define VOTIVE_DETAIL_ARCH 0
#endif

/// In a function that serves both sides: runs the statements unless a kernel is the caller.
#if defined(__CUDA_ARCH__)
#define VOTIVE_DETAIL_ON_HOST(...)
#elif defined(VOTIVE_SIMULATOR)
#define VOTIVE_DETAIL_ON_HOST(...)                               \
  if (::votive::detail::simulator::Block::active() == nullptr) { \
    __VA_ARGS__                                                  \
  }
#else
#define VOTIVE_DETAIL_ON_HOST(...) {__VA_ARGS__}
#endif
