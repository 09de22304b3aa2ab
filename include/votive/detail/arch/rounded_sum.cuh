#pragma once

#include <votive/detail/arch/target.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// `a + b`, which the compiler never fuses with a multiplication that made either.
VOTIVE_DEVICE double roundedSum(double a, double b) {
#if defined(__CUDA_ARCH__)
  return __dadd_rn(a, b);
#else
  const volatile double first = a;
  const volatile double second = b;
  return first + second;
#endif
}

}  // namespace detail
VOTIVE_END_NAMESPACE
