// What CUDA adds to <math.h>. The fast, approximate functions give the exact ones' results.
#pragma once

#include <math.h>
#include <stdlib.h>

#include <votive/config.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Keeps the compiler from fusing `x`'s operation with the next.
template <class T>
T rounded(T x) {
  const volatile T kept = x;
  return kept;
}

/// fmin and fmax, except that those may return either zero, and NaN for a signalling one.
template <class T>
T least(T a, T b) {
  return ::isnan(a) || b < a || (b == a && ::signbit(b)) ? b : a;
}

template <class T>
T greatest(T a, T b) {
  return -simulator::least(-a, -b);
}

/// sin(pi x), exact at the multiples of a half.
inline double sineOfHalfTurns(double x) {
  const double within = remainder(x, 2);
  return sin(M_PI * (fabs(within) > 0.5 ? copysign(1, within) - within : within));
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

// NOLINTBEGIN(bugprone-*, readability-identifier-naming): CUDA's own names, and types in macros

#define VOTIVE_DETAIL_EXTREMES(Result, A, B)                  \
  template <int = 0>                                          \
  Result min(A a, B b) {                                      \
    return votive::detail::simulator::least<Result>(a, b);    \
  }                                                           \
  template <int = 0>                                          \
  Result max(A a, B b) {                                      \
    return votive::detail::simulator::greatest<Result>(a, b); \
  }

VOTIVE_DETAIL_EXTREMES(float, float, float)
VOTIVE_DETAIL_EXTREMES(double, double, double)
VOTIVE_DETAIL_EXTREMES(double, float, double)
VOTIVE_DETAIL_EXTREMES(double, double, float)

// Templates, which give way where a newer C library has the function itself.
#define VOTIVE_DETAIL_FUNCTION(name, result)                             \
  template <class = void>                                                \
  double name(double x) {                                                \
    return result;                                                       \
  }                                                                      \
  template <class = void>                                                \
  float name##f(float x) {                                               \
    return static_cast<float>(name(double{x}));                          \
  }                                                                      \
  template <class T, class = std::enable_if_t<std::is_same_v<T, float>>> \
  float name(T x) {                                                      \
    return ::name##f(x);                                                 \
  }

VOTIVE_DETAIL_FUNCTION(rsqrt, 1 / sqrt(x))
VOTIVE_DETAIL_FUNCTION(rcbrt, 1 / cbrt(x))
VOTIVE_DETAIL_FUNCTION(sinpi, votive::detail::simulator::sineOfHalfTurns(x))
VOTIVE_DETAIL_FUNCTION(cospi, sinpi(0.5 - fabs(remainder(x, 2))))

#define VOTIVE_DETAIL_ARITHMETIC(f, T)                                                    \
  inline T __##f##add_rn(T a, T b) {                                                      \
    return votive::detail::simulator::rounded(a) + votive::detail::simulator::rounded(b); \
  }                                                                                       \
  inline T __##f##sub_rn(T a, T b) { return __##f##add_rn(a, -b); }                       \
  inline T __##f##mul_rn(T a, T b) { return votive::detail::simulator::rounded(a * b); }  \
  inline T __##f##div_rn(T a, T b) { return a / b; }                                      \
  inline T __##f##rcp_rn(T x) { return 1 / x; }                                           \
  inline T __##f##sqrt_rn(T x) { return sqrt(x); }

VOTIVE_DETAIL_ARITHMETIC(f, float)
VOTIVE_DETAIL_ARITHMETIC(d, double)

#undef VOTIVE_DETAIL_EXTREMES
#undef VOTIVE_DETAIL_FUNCTION
#undef VOTIVE_DETAIL_ARITHMETIC

inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __fdividef(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return min(max(x, 0.0F), 1.0F); }

// Macros, because glibc declares these names for itself and does not export them.
#define __expf ::expf
#define __exp10f ::exp10f
#define __logf ::logf
#define __log2f ::log2f
#define __log10f ::log10f
#define __powf ::powf
#define __sinf ::sinf
#define __cosf ::cosf
#define __tanf ::tanf
#define __sincosf ::sincosf

// NOLINTEND(bugprone-*, readability-identifier-naming)

#include <votive/detail/util/restore_macros.cuh>
