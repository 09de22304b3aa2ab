#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

// What a public type derives from or names lies in this namespace, which has no functions. Lookup
// by argument would otherwise offer all of `detail` to the user's own calls.
namespace bases {

/// Gives a class that has `==` and `<` the other four comparisons.
template <class T>
struct Ordered {
  friend VOTIVE_HOST_DEVICE constexpr bool operator!=(const T& a, const T& b) { return !(a == b); }
  friend VOTIVE_HOST_DEVICE constexpr bool operator>(const T& a, const T& b) { return b < a; }
  friend VOTIVE_HOST_DEVICE constexpr bool operator<=(const T& a, const T& b) { return !(b < a); }
  friend VOTIVE_HOST_DEVICE constexpr bool operator>=(const T& a, const T& b) { return !(a < b); }
};

}  // namespace bases

using bases::Ordered;

}  // namespace detail
VOTIVE_END_NAMESPACE
