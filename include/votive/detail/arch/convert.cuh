// Conversions between numbers that keep subnormals, also under --use_fast_math.
#pragma once

#include <votive/detail/arch/target.cuh>
#include <votive/detail/util/floats.cuh>

#if !defined(__CUDACC_RTC__)
#include <cmath>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Float16>
VOTIVE_HOST_DEVICE float widenFloat16(Float16 value) {
  const auto bits = detail::bitCast<unsigned short>(value);
#if defined(__CUDA_ARCH__)
  if constexpr (stl::is_same_v<Float16, __half>) {
    float wide = 0;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
    return wide;
  } else
#endif
  {
    return detail::widenInSoftware<Float16>(bits);
  }
}

template <class Float16>
VOTIVE_HOST_DEVICE Float16 narrowToFloat16(float value) {
#if defined(__CUDA_ARCH__)
  if constexpr (stl::is_same_v<Float16, __half>) {
    unsigned short bits = 0;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return detail::bitCast<Float16>(bits);
  } else
#endif
  {
    return detail::bitCast<Float16>(narrowInSoftware<Float16>(value));
  }
}

/// To nearest. A 16-bit number goes by way of float.
template <class To, class From>
VOTIVE_HOST_DEVICE To convertNumber(From value) {
  if constexpr (stl::is_same_v<To, From>) {
    return value;
  } else if constexpr (kIsFloat16<From>) {
    return detail::convertNumber<To>(detail::widenFloat16(value));
  } else if constexpr (kIsFloat16<To>) {
    return detail::narrowToFloat16<To>(detail::convertNumber<float>(value));
#if defined(__CUDA_ARCH__)
  } else if constexpr (stl::is_same_v<From, float> && stl::is_same_v<To, double>) {
    double wide = 0;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(value));
    return wide;
  } else if constexpr (stl::is_same_v<From, double> && stl::is_same_v<To, float>) {
    float narrow = 0;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(narrow) : "d"(value));
    return narrow;
#endif
  } else {
    return static_cast<To>(value);
  }
}

/// To nearest and ties to even, for a `value` that a long long can hold.
VOTIVE_DEVICE long long roundToInteger(double value) {
#if defined(__CUDA_ARCH__)
  return __double2ll_rn(value);
#else
  return std::llrint(value);
#endif
}

}  // namespace detail
VOTIVE_END_NAMESPACE
