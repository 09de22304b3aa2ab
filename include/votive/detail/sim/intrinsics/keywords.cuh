// CUDA's keywords and built-in variables, for a plain C++ compiler.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

// Empty, because libstdc++ writes __attribute__((__noinline__)).
#define __noinline__

// Each resident block has an operating-system thread of its own, and its threads are fibers on it.
// The tag lets StaticShared find the variables. Not every declaration can have one: g++ refuses a
// variable that is itself extern "C", and warns of a nameless union.
#define VOTIVE_DETAIL_SHARED_TAG "votive_shared"
#if defined(VOTIVE_SIM_SPOIL_SHARED)
#define __shared__ thread_local __attribute__((abi_tag(VOTIVE_DETAIL_SHARED_TAG)))
#else
#define __shared__ thread_local
#endif

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

using cudaStream_t = struct CUstream_st*;

inline thread_local uint3 threadIdx;
inline thread_local uint3 blockIdx;
inline thread_local dim3 blockDim;
inline thread_local dim3 gridDim;
inline constexpr int warpSize = 32;

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
