// Arithmetic on sizes that may be absurd, since they have not been checked yet.
#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::size_t kMaxSize = ~std::size_t{0} / 2;

/// `a * b`, or kMaxSize if that is less.
VOTIVE_HOST_DEVICE constexpr std::size_t cappedProduct(std::size_t a, std::size_t b) {
  return b != 0 && a > kMaxSize / b ? kMaxSize : a * b;
}

/// The greatest common divisor of `value` and a power of two.
VOTIVE_HOST_DEVICE constexpr std::size_t commonPower(std::size_t value, std::size_t power) {
  return (value | power) & (~(value | power) + 1);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
