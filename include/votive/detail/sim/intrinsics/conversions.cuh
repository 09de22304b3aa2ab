// CUDA's conversions between numbers.
#pragma once

#include <cmath>
#include <limits>
#include <votive/detail/sim/intrinsics/bits.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// As PTX's cvt: it saturates, and NaN gives 0 between 32-bit types and else the highest bit.
template <class Integer, class Real>
Integer saturated(Real whole) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(whole)) {
    if (sizeof(Integer) == 4 && sizeof(Real) == 4) return 0;
    return static_cast<Integer>(1ULL << ((8 * sizeof(Integer)) - 1));
  }
  if (whole >= static_cast<Real>(Limits::max())) return Limits::max();
  return whole <= static_cast<Real>(Limits::min()) ? Limits::min() : static_cast<Integer>(whole);
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

// NOLINTBEGIN(bugprone-*, readability-identifier-naming): CUDA's own names, and types in macros

#define VOTIVE_DETAIL_ROUNDING(name, Integer, Real, round)               \
  inline Integer name(Real x) {                                          \
    return votive::detail::simulator::saturated<Integer>(std::round(x)); \
  }

#define VOTIVE_DETAIL_CONVERSIONS(Real, name, Integer)                 \
  VOTIVE_DETAIL_ROUNDING(__##Real##2##name##_rn, Integer, Real, rint)  \
  VOTIVE_DETAIL_ROUNDING(__##Real##2##name##_rz, Integer, Real, trunc) \
  VOTIVE_DETAIL_ROUNDING(__##Real##2##name##_ru, Integer, Real, ceil)  \
  VOTIVE_DETAIL_ROUNDING(__##Real##2##name##_rd, Integer, Real, floor) \
  inline Real __##name##2##Real##_rn(Integer x) { return static_cast<Real>(x); }

VOTIVE_DETAIL_CONVERSIONS(float, int, int)
VOTIVE_DETAIL_CONVERSIONS(float, uint, unsigned)
VOTIVE_DETAIL_CONVERSIONS(float, ll, long long)
VOTIVE_DETAIL_CONVERSIONS(float, ull, unsigned long long)
VOTIVE_DETAIL_CONVERSIONS(double, int, int)
VOTIVE_DETAIL_CONVERSIONS(double, uint, unsigned)
VOTIVE_DETAIL_CONVERSIONS(double, ll, long long)
VOTIVE_DETAIL_CONVERSIONS(double, ull, unsigned long long)

#undef VOTIVE_DETAIL_ROUNDING
#undef VOTIVE_DETAIL_CONVERSIONS

inline float __double2float_rn(double x) { return static_cast<float>(x); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }

inline double __hiloint2double(int high, int low) {
  return __longlong_as_double((high * (1LL << 32)) + static_cast<unsigned>(low));
}

// NOLINTEND(bugprone-*, readability-identifier-naming)

#include <votive/detail/util/restore_macros.cuh>
