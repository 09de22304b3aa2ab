// The floating-point formats, as bits. Nothing here needs CUDA's headers for the 16-bit types, and
// nothing is changed by --use_fast_math.
#pragma once

#include <votive/detail/util/bit_cast.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The stored bits of the significand, and 0 for a type that is not floating-point.
template <class T>
inline constexpr int kFractionBits = stl::is_same_v<T, double>          ? 52
                                     : stl::is_same_v<T, float>         ? 23
                                     : stl::is_same_v<T, __half>        ? 10
                                     : stl::is_same_v<T, __nv_bfloat16> ? 7
                                                                        : 0;

template <class T>
inline constexpr bool kIsFloat = kFractionBits<T> != 0;

template <class T>
inline constexpr bool kIsFloat16 = kIsFloat<T> && !stl::is_floating_point_v<T>;

template <class T>
VOTIVE_HOST_DEVICE constexpr bool isNumber() {
  if constexpr (stl::is_integral_v<T>) {
    return sizeof(T) <= 8 && !stl::is_same_v<T, bool>;
  } else {
    return kIsFloat<T>;
  }
}

/// The 16-bit type of which `T` is CUDA's pair, or void.
template <class T>
using HalfOfPair =
    stl::conditional_t<stl::is_same_v<T, __half2>, __half,
                       stl::conditional_t<stl::is_same_v<T, __nv_bfloat162>, __nv_bfloat16, void>>;

/// The unsigned type in which the bits of a number are worked on.
template <class Number>
using BitsWord = stl::conditional_t<sizeof(Number) == 8, unsigned long long, unsigned>;

template <class Number>
inline constexpr BitsWord<Number> kSignBit = BitsWord<Number>{1} << ((8 * sizeof(Number)) - 1);

template <class Float>
inline constexpr BitsWord<Float> kInfinityBits =
    kSignBit<Float> - (BitsWord<Float>{1} << kFractionBits<Float>);

/// Above kInfinityBits for a NaN.
template <class Float>
VOTIVE_HOST_DEVICE BitsWord<Float> magnitudeBits(Float value) {
  return detail::bitCast<BitsWord<Float>>(value) & ~kSignBit<Float>;
}

template <class Float16>
VOTIVE_HOST_DEVICE float widenInSoftware(unsigned bits) {
  if constexpr (stl::is_same_v<Float16, __nv_bfloat16>) {
    return detail::bitCast<float>(bits << 16);
  } else {
    const unsigned magnitude = bits & 0x7fffU;
    const unsigned wide = magnitude < 0x400U
                              ? detail::bitCast<unsigned>(static_cast<float>(magnitude) * 0x1p-24F)
                          : magnitude < 0x7c00U ? (magnitude << 13) + 0x38000000U
                                                : (magnitude << 13) | 0x7f800000U;
    return detail::bitCast<float>(((bits & 0x8000U) << 16) | wide);
  }
}

/// `bits` over 2^shift, to nearest and ties to even. `shift` is from 1 to 31.
VOTIVE_HOST_DEVICE constexpr unsigned shiftToNearest(unsigned bits, unsigned shift) {
  return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1U)) >> shift;
}

/// The bits of the nearest `Float16`. NaN becomes the one that the hardware gives.
template <class Float16>
VOTIVE_HOST_DEVICE unsigned narrowInSoftware(float value) {
  const auto bits = detail::bitCast<unsigned>(value);
  const unsigned magnitude = bits & 0x7fffffffU;
  const unsigned sign = bits >> 16 & 0x8000U;
  if (magnitude > kInfinityBits<float>) return 0x7fffU;
  if constexpr (stl::is_same_v<Float16, __nv_bfloat16>) {
    return sign | shiftToNearest(magnitude, 16);
  } else {
    const unsigned exponent = magnitude >> 23;
    if (exponent > 112) return sign | minOf(shiftToNearest(magnitude - 0x38000000U, 13), 0x7c00U);
    return sign | shiftToNearest((magnitude & 0x7fffffU) | 0x800000U, minOf(126 - exponent, 25));
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
