#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Gives a class that has `==` and `<` the other four comparisons.
template <class T>
struct Ordered {
  friend VOTIVE_HOST_DEVICE constexpr bool operator!=(const T& a, const T& b) { return !(a == b); }
  friend VOTIVE_HOST_DEVICE constexpr bool operator>(const T& a, const T& b) { return b < a; }
  friend VOTIVE_HOST_DEVICE constexpr bool operator<=(const T& a, const T& b) { return !(b < a); }
  friend VOTIVE_HOST_DEVICE constexpr bool operator>=(const T& a, const T& b) { return !(a < b); }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
