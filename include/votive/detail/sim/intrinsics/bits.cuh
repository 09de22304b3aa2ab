// The integer intrinsics that go with lane masks, and the casts that go with compare-and-swap
// loops.
#pragma once

#include <votive/config.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(static_cast<unsigned>(x)); }

inline int __clzll(long long x) {
  return x == 0 ? 64 : __builtin_clzll(static_cast<unsigned long long>(x));
}

inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(static_cast<unsigned long long>(a) * b >> 32);
}

#define VOTIVE_DETAIL_CAST(name, To, From) \
  inline To name(From x) { return votive::detail::bitCast<To>(x); }

VOTIVE_DETAIL_CAST(__float_as_int, int, float)
VOTIVE_DETAIL_CAST(__float_as_uint, unsigned, float)
VOTIVE_DETAIL_CAST(__int_as_float, float, int)
VOTIVE_DETAIL_CAST(__uint_as_float, float, unsigned)
VOTIVE_DETAIL_CAST(__double_as_longlong, long long, double)
VOTIVE_DETAIL_CAST(__longlong_as_double, double, long long)

#undef VOTIVE_DETAIL_CAST

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
