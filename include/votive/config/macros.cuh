#pragma once

#include <votive/config/backend.cuh>
#include <votive/detail/util/architectures.cuh>

#if defined(__CUDACC__)
#define VOTIVE_DEVICE __device__ __forceinline__
#define VOTIVE_HOST_DEVICE __host__ __device__ __forceinline__
#define VOTIVE_DETAIL_OUT_OF_LINE __device__ __noinline__
#else
#define VOTIVE_DEVICE inline
#define VOTIVE_HOST_DEVICE inline
#define VOTIVE_DETAIL_OUT_OF_LINE
#endif

/// CUDA's qualifiers for the application's own functions, and nothing for a plain C++ compiler. A
/// definition that exists already is left alone.
#if !defined(CUDA_HOST) && defined(__CUDACC__)
#define CUDA_HOST __host__
#elif !defined(CUDA_HOST)
#define CUDA_HOST
#endif

#if !defined(CUDA_HOST_DEVICE) && defined(__CUDACC__)
#define CUDA_HOST_DEVICE __host__ __device__
#elif !defined(CUDA_HOST_DEVICE)
#define CUDA_HOST_DEVICE
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define VOTIVE_DETAIL_PRAGMA(text) __pragma(text)
#else
#define VOTIVE_DETAIL_PRAGMA(text) _Pragma(#text)
#endif

/// Unrolls the next loop `count` times in device code. Host compilers see nothing.
#if defined(__CUDA_ARCH__)
// clang would take a parenthesis at the start for the pragma's own.
#define VOTIVE_UNROLL(count) VOTIVE_DETAIL_PRAGMA(unroll 1 * (count))
#else
#define VOTIVE_UNROLL(count)
#endif

/// Switches the precondition checks on (1) or off (0). Give it one value in a whole program.
#if !defined(VOTIVE_CHECKS)
#if defined(VOTIVE_SIMULATOR)
#define VOTIVE_CHECKS 1
#else
#define VOTIVE_CHECKS 0
#endif
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

// Written so that a bare `#define VOTIVE_CHECKS` counts as on.
// NOLINTNEXTLINE(misc-redundant-expression)
inline constexpr bool kChecks = (1 - VOTIVE_CHECKS - 1) != 0;

}  // namespace detail
VOTIVE_END_NAMESPACE
