// The intrinsics of CUDA's 16-bit floats and their pairs. The approximate functions give the exact
// ones' results.
#pragma once

#include <cmath>
#include <utility>
#include <votive/detail/sim/intrinsics/conversions.cuh>
#include <votive/detail/sim/intrinsics/float16.cuh>
#include <votive/detail/sim/intrinsics/real_math.cuh>
#include <votive/detail/sim/intrinsics/vector_types.cuh>
#include <votive/detail/sim/intrinsics/warp.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// A number that rounds to 16 bits as a * b + c would. The product is exact, but the sum may lose
/// the part that breaks a tie.
inline long double fusedForRounding(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double lost = fabs(product) > fabs(c) ? c - (sum - product) : product - (sum - c);
  return lost < 0 || lost > 0 ? nextafterl(sum, lost * HUGE_VALL) : sum;
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

// NOLINTBEGIN(bugprone-*, readability-identifier-naming): CUDA's own names, and types in macros

// `x` and `y` are the operands as floats.
#define VOTIVE_DETAIL_UNARY(One, Pair, name, pairName, result) \
  inline One name(One a) {                                     \
    const float x = a;                                         \
    return result;                                             \
  }                                                            \
  inline Pair pairName(Pair a) { return {name(a.x), name(a.y)}; }

#define VOTIVE_DETAIL_BINARY(One, Pair, name, pairName, Result, result) \
  inline Result name(One a, One b) {                                    \
    const float x = a;                                                  \
    const float y = b;                                                  \
    return result;                                                      \
  }                                                                     \
  inline Pair pairName(Pair a, Pair b) { return {name(a.x, b.x), name(a.y, b.y)}; }

#define VOTIVE_DETAIL_MATH(One, Pair, name) \
  VOTIVE_DETAIL_UNARY(One, Pair, h##name, h2##name, ::name(double{x}))

#define VOTIVE_DETAIL_ARITHMETIC(One, Pair, name, pairName, symbol)      \
  VOTIVE_DETAIL_BINARY(One, Pair, name, pairName, One, x symbol y)       \
  inline Pair operator symbol(Pair a, Pair b) { return pairName(a, b); } \
  inline Pair& operator symbol## = (Pair & a, Pair b) { return a = pairName(a, b); }

#define VOTIVE_DETAIL_COMPARISON(One, Pair, name, result)                \
  VOTIVE_DETAIL_BINARY(One, Pair, __h##name, __h##name##2, bool, result) \
  inline bool __hb##name##2(Pair a, Pair b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }

#define VOTIVE_DETAIL_RELATION(One, Pair, name, symbol) \
  VOTIVE_DETAIL_COMPARISON(One, Pair, name, x symbol y) \
  inline bool operator symbol(Pair a, Pair b) { return __hb##name##2(a, b); }

#define VOTIVE_DETAIL_SHUFFLE(Type, name, Lane)                                    \
  inline Type name(unsigned mask, Type value, Lane lane, int width = warpSize,     \
                   VOTIVE_DETAIL_SITE) {                                           \
    using votive::detail::bitCast;                                                 \
    return bitCast<Type>(name(mask, bitCast<unsigned>(value), lane, width, site)); \
  }

#define VOTIVE_DETAIL_MOVES(Type)                         \
  VOTIVE_DETAIL_SHUFFLE(Type, __shfl_sync, int)           \
  VOTIVE_DETAIL_SHUFFLE(Type, __shfl_up_sync, unsigned)   \
  VOTIVE_DETAIL_SHUFFLE(Type, __shfl_down_sync, unsigned) \
  VOTIVE_DETAIL_SHUFFLE(Type, __shfl_xor_sync, int)       \
  inline Type operator+(Type a) { return a; }

#define VOTIVE_DETAIL_COUNT(One, twice, symbol)                      \
  inline One& operator twice(One& a) { return a = a symbol One(1); } \
  inline One operator twice(One& a, int) { return std::exchange(a, a symbol One(1)); }

#define VOTIVE_DETAIL_RAW(One)                                          \
  struct One##_raw {                                                    \
    unsigned short x;                                                   \
    One##_raw() = default;                                              \
    constexpr One##_raw(unsigned short bits) : x(bits) {}               \
    One##_raw(One a) : x(votive::detail::bitCast<unsigned short>(a)) {} \
    operator One() const { return votive::detail::bitCast<One>(x); }    \
  };

#define VOTIVE_DETAIL_INTEGER(One, name, integer, Integer)                              \
  inline One __##integer##2##name##_rn(Integer n) { return n; }                         \
  inline Integer __##name##2##integer##_rn(One a) { return __float2##integer##_rn(a); } \
  inline Integer __##name##2##integer##_rz(One a) { return __float2##integer##_rz(a); } \
  inline Integer __##name##2##integer##_ru(One a) { return __float2##integer##_ru(a); } \
  inline Integer __##name##2##integer##_rd(One a) { return __float2##integer##_rd(a); }

#define VOTIVE_DETAIL_INTRINSICS(One, Pair, name)                                                  \
  VOTIVE_DETAIL_ARITHMETIC(One, Pair, __hadd, __hadd2, +)                                          \
  VOTIVE_DETAIL_ARITHMETIC(One, Pair, __hsub, __hsub2, -)                                          \
  VOTIVE_DETAIL_ARITHMETIC(One, Pair, __hmul, __hmul2, *)                                          \
  VOTIVE_DETAIL_ARITHMETIC(One, Pair, __hdiv, __h2div, /)                                          \
  VOTIVE_DETAIL_BINARY(One, Pair, __hadd_rn, __hadd2_rn, One, x + y)                               \
  VOTIVE_DETAIL_BINARY(One, Pair, __hsub_rn, __hsub2_rn, One, x - y)                               \
  VOTIVE_DETAIL_BINARY(One, Pair, __hmul_rn, __hmul2_rn, One, x* y)                                \
  VOTIVE_DETAIL_BINARY(One, Pair, __hmin, __hmin2, One, votive::detail::simulator::least(x, y))    \
  VOTIVE_DETAIL_BINARY(One, Pair, __hmax, __hmax2, One, votive::detail::simulator::greatest(x, y)) \
  VOTIVE_DETAIL_UNARY(One, Pair, __hneg, __hneg2, -x)                                              \
  VOTIVE_DETAIL_UNARY(One, Pair, __habs, __habs2, ::fabsf(x))                                      \
  VOTIVE_DETAIL_UNARY(One, Pair, hrcp, h2rcp, 1.0 / x)                                             \
  VOTIVE_DETAIL_MATH(One, Pair, sqrt)                                                              \
  VOTIVE_DETAIL_MATH(One, Pair, rsqrt)                                                             \
  VOTIVE_DETAIL_MATH(One, Pair, exp)                                                               \
  VOTIVE_DETAIL_MATH(One, Pair, exp2)                                                              \
  VOTIVE_DETAIL_MATH(One, Pair, exp10)                                                             \
  VOTIVE_DETAIL_MATH(One, Pair, log)                                                               \
  VOTIVE_DETAIL_MATH(One, Pair, log2)                                                              \
  VOTIVE_DETAIL_MATH(One, Pair, log10)                                                             \
  VOTIVE_DETAIL_MATH(One, Pair, sin)                                                               \
  VOTIVE_DETAIL_MATH(One, Pair, cos)                                                               \
  VOTIVE_DETAIL_MATH(One, Pair, tanh)                                                              \
  VOTIVE_DETAIL_MATH(One, Pair, floor)                                                             \
  VOTIVE_DETAIL_MATH(One, Pair, ceil)                                                              \
  VOTIVE_DETAIL_MATH(One, Pair, trunc)                                                             \
  VOTIVE_DETAIL_MATH(One, Pair, rint)                                                              \
  VOTIVE_DETAIL_RELATION(One, Pair, eq, ==)                                                        \
  VOTIVE_DETAIL_RELATION(One, Pair, neu, !=)                                                       \
  VOTIVE_DETAIL_RELATION(One, Pair, lt, <)                                                         \
  VOTIVE_DETAIL_RELATION(One, Pair, le, <=)                                                        \
  VOTIVE_DETAIL_RELATION(One, Pair, gt, >)                                                         \
  VOTIVE_DETAIL_RELATION(One, Pair, ge, >=)                                                        \
  VOTIVE_DETAIL_COMPARISON(One, Pair, ne, std::islessgreater(x, y))                                \
  VOTIVE_DETAIL_INTEGER(One, name, int, int)                                                       \
  VOTIVE_DETAIL_INTEGER(One, name, uint, unsigned)                                                 \
  VOTIVE_DETAIL_COUNT(One, ++, +)                                                                  \
  VOTIVE_DETAIL_COUNT(One, --, -)                                                                  \
  VOTIVE_DETAIL_RAW(One)                                                                           \
  VOTIVE_DETAIL_MOVES(One)                                                                         \
  VOTIVE_DETAIL_MOVES(Pair)                                                                        \
  inline One __hfma(One a, One b, One c) {                                                         \
    return votive::detail::simulator::fusedForRounding(float(a), float(b), float(c));              \
  }                                                                                                \
  inline Pair __hfma2(Pair a, Pair b, Pair c) {                                                    \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                         \
  }                                                                                                \
  inline bool __hisnan(One a) { return std::isnan(float(a)); }                                     \
  inline int __hisinf(One a) { return std::isinf(float(a)) ? (float(a) < 0 ? -1 : 1) : 0; }        \
  inline Pair operator-(Pair a) { return __hneg2(a); }                                             \
  inline short __##name##_as_short(One a) { return votive::detail::bitCast<short>(a); }            \
  inline One __short_as_##name(short bits) { return votive::detail::bitCast<One>(bits); }          \
  inline Pair make_##name##2(One low, One high) { return {low, high}; }                            \
  inline Pair __halves2##name##2(One low, One high) { return {low, high}; }                        \
  inline Pair __##name##2##name##2(One a) { return {a, a}; }                                       \
  inline Pair __float2##name##2_rn(float a) { return {a, a}; }                                     \
  inline Pair __float22##name##2_rn(float2 a) { return {a.x, a.y}; }                               \
  inline float2 __##name##22float2(Pair a) { return {a.x, a.y}; }                                  \
  inline One __low2##name(Pair a) { return a.x; }                                                  \
  inline One __high2##name(Pair a) { return a.y; }                                                 \
  inline float __low2float(Pair a) { return a.x; }                                                 \
  inline float __high2float(Pair a) { return a.y; }                                                \
  inline Pair __low2##name##2(Pair a) { return {a.x, a.x}; }                                       \
  inline Pair __high2##name##2(Pair a) { return {a.y, a.y}; }                                      \
  inline Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }                              \
  inline Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }                             \
  inline Pair __lowhigh2highlow(Pair a) { return {a.y, a.x}; }                                     \
  inline Pair atomicAdd(Pair* address, Pair value, VOTIVE_DETAIL_SITE) {                           \
    return votive::detail::simulator::readModifyWrite({__func__, site}, address, value,            \
                                                      std::plus<>{});                              \
  }

VOTIVE_DETAIL_INTRINSICS(__half, __half2, half)
VOTIVE_DETAIL_INTRINSICS(__nv_bfloat16, __nv_bfloat162, bfloat16)

#undef VOTIVE_DETAIL_UNARY
#undef VOTIVE_DETAIL_BINARY
#undef VOTIVE_DETAIL_MATH
#undef VOTIVE_DETAIL_ARITHMETIC
#undef VOTIVE_DETAIL_COMPARISON
#undef VOTIVE_DETAIL_RELATION
#undef VOTIVE_DETAIL_SHUFFLE
#undef VOTIVE_DETAIL_MOVES
#undef VOTIVE_DETAIL_COUNT
#undef VOTIVE_DETAIL_RAW
#undef VOTIVE_DETAIL_INTEGER
#undef VOTIVE_DETAIL_INTRINSICS

// NOLINTEND(bugprone-*, readability-identifier-naming)
