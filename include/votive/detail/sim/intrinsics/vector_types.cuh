// CUDA's vector types, with its sizes and alignments. Kernels move arrays of any type through
// them, which `may_alias` keeps an optimising host compiler from reordering.
#pragma once

#include <votive/detail/sim/intrinsics/keywords.cuh>

// NOLINTBEGIN(bugprone-*, readability-identifier-naming): CUDA's own names, and types in macros

#define VOTIVE_DETAIL_VECTOR4(name, T, alignment)     \
  struct [[gnu::may_alias]] alignas(alignment) name { \
    T x, y, z, w;                                     \
  };                                                  \
  constexpr name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }

// `struct uint3` is among the keywords, so the types of three have a macro to themselves.
#define VOTIVE_DETAIL_VECTORS_AROUND3(name, T)                          \
  struct name##1 { T x; };                                              \
  struct [[gnu::may_alias]] alignas(2 * sizeof(T)) name##2 { T x, y; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                 \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  VOTIVE_DETAIL_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define VOTIVE_DETAIL_VECTORS(name, T) \
  struct name##3 { T x, y, z; };       \
  VOTIVE_DETAIL_VECTORS_AROUND3(name, T)

#define VOTIVE_DETAIL_WIDE_VECTORS(name, T) \
  VOTIVE_DETAIL_VECTORS(name, T)            \
  VOTIVE_DETAIL_VECTOR4(name##4_16a, T, 16) \
  VOTIVE_DETAIL_VECTOR4(name##4_32a, T, 32)

VOTIVE_DETAIL_VECTORS(char, signed char)
VOTIVE_DETAIL_VECTORS(uchar, unsigned char)
VOTIVE_DETAIL_VECTORS(short, short)
VOTIVE_DETAIL_VECTORS(ushort, unsigned short)
VOTIVE_DETAIL_VECTORS(int, int)
VOTIVE_DETAIL_VECTORS_AROUND3(uint, unsigned)
VOTIVE_DETAIL_VECTORS(float, float)
VOTIVE_DETAIL_WIDE_VECTORS(long, long)
VOTIVE_DETAIL_WIDE_VECTORS(ulong, unsigned long)
VOTIVE_DETAIL_WIDE_VECTORS(longlong, long long)
VOTIVE_DETAIL_WIDE_VECTORS(ulonglong, unsigned long long)
VOTIVE_DETAIL_WIDE_VECTORS(double, double)

#undef VOTIVE_DETAIL_VECTOR4
#undef VOTIVE_DETAIL_VECTORS_AROUND3
#undef VOTIVE_DETAIL_VECTORS
#undef VOTIVE_DETAIL_WIDE_VECTORS

// NOLINTEND(bugprone-*, readability-identifier-naming)
