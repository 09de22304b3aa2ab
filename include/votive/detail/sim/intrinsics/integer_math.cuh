// CUDA's min and max of integers, and the integer intrinsics that Votive itself has no use for.
#pragma once

#include <votive/config.cuh>

#include <votive/detail/util/hide_macros.cuh>

// NOLINTBEGIN(bugprone-*, readability-identifier-naming): CUDA's own names, and types in macros

// Templates, which give way to a project's own functions for host compilers. They deduce nothing,
// so they still win over std::min and std::max as CUDA's do.
#define VOTIVE_DETAIL_EXTREMES(prefix, Result, A, B)                              \
  template <int = 0>                                                              \
  Result prefix##min(A a, B b) {                                                  \
    return votive::detail::minOf(static_cast<Result>(a), static_cast<Result>(b)); \
  }                                                                               \
  template <int = 0>                                                              \
  Result prefix##max(A a, B b) {                                                  \
    return votive::detail::maxOf(static_cast<Result>(a), static_cast<Result>(b)); \
  }

#define VOTIVE_DETAIL_EXTREMES_OF_EITHER_SIGN(T)               \
  VOTIVE_DETAIL_EXTREMES(, T, T, T)                            \
  VOTIVE_DETAIL_EXTREMES(, unsigned T, unsigned T, unsigned T) \
  VOTIVE_DETAIL_EXTREMES(, unsigned T, unsigned T, T)          \
  VOTIVE_DETAIL_EXTREMES(, unsigned T, T, unsigned T)

VOTIVE_DETAIL_EXTREMES_OF_EITHER_SIGN(int)
VOTIVE_DETAIL_EXTREMES_OF_EITHER_SIGN(long)
VOTIVE_DETAIL_EXTREMES_OF_EITHER_SIGN(long long)
VOTIVE_DETAIL_EXTREMES(u, unsigned, unsigned, unsigned)
VOTIVE_DETAIL_EXTREMES(ll, long long, long long, long long)
VOTIVE_DETAIL_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)

#undef VOTIVE_DETAIL_EXTREMES
#undef VOTIVE_DETAIL_EXTREMES_OF_EITHER_SIGN

inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}

inline unsigned __brev(unsigned x) { return static_cast<unsigned>(__brevll(x) >> 32); }

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((1ULL * high << 32 | low) << min(shift, 32U) >> 32);
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((1ULL * high << 32 | low) >> min(shift, 32U));
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) {
    const unsigned byte = selector >> (4 * i) & 7;
    result |= ((byte < 4 ? low : high) >> (8 * (byte % 4)) & 0xff) << (8 * i);
  }
  return result;
}

inline int __mulhi(int a, int b) { return static_cast<int>(1LL * a * b >> 32); }

inline long long __mul64hi(long long a, long long b) {
  return static_cast<long long>(__int128_t{a} * b >> 64);
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>(__uint128_t{a} * b >> 64);
}

inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

inline int __mul24(int a, int b) {
  const auto low = [](int x) { return (x & 0x7fffff) - (x & 0x800000); };
  return static_cast<int>(1LL * low(a) * low(b));
}

inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return max(a, b) - min(a, b) + sum; }

inline unsigned __sad(int a, int b, unsigned sum) {
  return static_cast<unsigned>(1LL * max(a, b) - min(a, b)) + sum;
}

inline int __hadd(int a, int b) { return static_cast<int>((0LL + a + b) >> 1); }
inline int __rhadd(int a, int b) { return static_cast<int>((1LL + a + b) >> 1); }
inline unsigned __uhadd(unsigned a, unsigned b) {
  return static_cast<unsigned>((0ULL + a + b) / 2);
}
inline unsigned __urhadd(unsigned a, unsigned b) {
  return static_cast<unsigned>((1ULL + a + b) / 2);
}

// NOLINTEND(bugprone-*, readability-identifier-naming)

#include <votive/detail/util/restore_macros.cuh>
