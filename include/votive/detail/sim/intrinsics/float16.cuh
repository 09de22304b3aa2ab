// CUDA's 16-bit floating-point types. Each operation is done in float and rounded, which gives the
// hardware's bits.
#pragma once

#include <type_traits>
#include <votive/detail/sim/intrinsics/atomics.cuh>
#include <votive/detail/util/floats.cuh>

// NOLINTBEGIN(bugprone-*, readability-identifier-naming): CUDA's own names, and types in macros

#define VOTIVE_DETAIL_OPERATOR(Type, symbol)                                       \
  friend Type operator symbol(Type a, Type b) { return float(a) symbol float(b); } \
  Type& operator symbol## = (Type other) { return *this = *this symbol other; }

#define VOTIVE_DETAIL_FLOAT16(Type, Pair, name)                                            \
  struct Type {                                                                            \
    Type() = default;                                                                      \
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>        \
    Type(Number value)                                                                     \
        : bits_(static_cast<unsigned short>(votive::detail::narrowInSoftware<Type>(        \
              votive::detail::simulator::roundToOdd(static_cast<long double>(value))))) {} \
    operator float() const { return votive::detail::widenInSoftware<Type>(bits_); }        \
    Type operator-() const { return -float(*this); }                                       \
    VOTIVE_DETAIL_OPERATOR(Type, +)                                                        \
    VOTIVE_DETAIL_OPERATOR(Type, -)                                                        \
    VOTIVE_DETAIL_OPERATOR(Type, *)                                                        \
    VOTIVE_DETAIL_OPERATOR(Type, /)                                                        \
                                                                                           \
   private:                                                                                \
    unsigned short bits_;                                                                  \
  };                                                                                       \
  struct [[gnu::may_alias]] alignas(4) Pair {                                              \
    Type x, y;                                                                             \
    Pair() = default;                                                                      \
    Pair(Type low, Type high) : x(low), y(high) {}                                         \
  };                                                                                       \
  inline Type __float2##name(float value) { return value; }                                \
  inline Type __float2##name##_rn(float value) { return value; }                           \
  inline Type __double2##name(double value) { return value; }                              \
  inline float __##name##2float(Type value) { return value; }                              \
  inline Pair __floats2##name##2_rn(float low, float high) { return {low, high}; }         \
  inline unsigned short __##name##_as_ushort(Type value) {                                 \
    return votive::detail::bitCast<unsigned short>(value);                                 \
  }                                                                                        \
  inline Type __ushort_as_##name(unsigned short bits) {                                    \
    return votive::detail::bitCast<Type>(bits);                                            \
  }                                                                                        \
  inline Type atomicAdd(Type* address, Type value, VOTIVE_DETAIL_SITE) {                   \
    return votive::detail::simulator::readModifyWrite({__func__, site}, address, value,    \
                                                      std::plus<>{});                      \
  }

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// A float that rounds to 16 bits as `value` itself would: its last bit tells whether any was lost.
inline float roundToOdd(long double value) {
  const auto nearest = static_cast<float>(value);
  const auto bits = bitCast<unsigned>(nearest);
  const bool above = nearest > value;
  if ((!above && !(nearest < value)) || bits % 2 != 0) return nearest;
  return bitCast<float>(above == (value > 0) ? bits - 1 : bits + 1);
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

VOTIVE_DETAIL_FLOAT16(__half, __half2, half)
VOTIVE_DETAIL_FLOAT16(__nv_bfloat16, __nv_bfloat162, bfloat16)

using half = __half;
using half2 = __half2;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#undef VOTIVE_DETAIL_FLOAT16
#undef VOTIVE_DETAIL_OPERATOR

// NOLINTEND(bugprone-*, readability-identifier-naming)
