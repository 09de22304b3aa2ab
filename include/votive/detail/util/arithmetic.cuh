// Small integer helpers for both sides and for constant expressions.
#pragma once

#include <votive/config/macros.cuh>
#include <votive/detail/util/standard.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// More than any machine addresses, and so little that sums of sizes cannot overflow.
inline constexpr std::size_t kAddressableBytes = std::size_t{1} << 56;

template <class T>
VOTIVE_HOST_DEVICE constexpr T minOf(T a, NonDeduced<T> b) {
  return b < a ? b : a;
}

template <class T>
VOTIVE_HOST_DEVICE constexpr T maxOf(T a, NonDeduced<T> b) {
  return a < b ? b : a;
}

VOTIVE_HOST_DEVICE constexpr std::size_t ceilDiv(std::size_t a, std::size_t b) {
  return (a + b - 1) / b;
}

VOTIVE_HOST_DEVICE constexpr std::size_t roundUp(std::size_t value, std::size_t unit) {
  return ceilDiv(value, unit) * unit;
}

VOTIVE_HOST_DEVICE constexpr unsigned ceilPowerOfTwo(std::size_t value) {
  unsigned power = 1;
  while (power < value) power *= 2;
  return power;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
