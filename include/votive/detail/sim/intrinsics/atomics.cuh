// CUDA's atomic functions, for the types that CUDA has them for, at every scope.
#pragma once

#include <functional>
#include <votive/detail/sim/engine/memory_step.cuh>
#include <votive/detail/sim/intrinsics/operations.cuh>

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): types, and CUDA's names

#define VOTIVE_DETAIL_ATOMIC(name, T, Op)                             \
  inline T name(T* address, T operand, VOTIVE_DETAIL_SITE) {          \
    using namespace votive::detail::simulator;                        \
    return readModifyWrite({__func__, site}, address, operand, Op{}); \
  }

#define VOTIVE_DETAIL_CAS(name, T)                                                        \
  inline T name(T* address, T expected, T desired, VOTIVE_DETAIL_SITE) {                  \
    return votive::detail::simulator::compareAndSwap({__func__, site}, address, expected, \
                                                     desired);                            \
  }

#define VOTIVE_DETAIL_INTEGER_ATOMICS(scope, T)             \
  VOTIVE_DETAIL_ATOMIC(atomicAdd##scope, T, WrappingSum)    \
  VOTIVE_DETAIL_ATOMIC(atomicExch##scope, T, Replace)       \
  VOTIVE_DETAIL_ATOMIC(atomicMin##scope, T, Least)          \
  VOTIVE_DETAIL_ATOMIC(atomicMax##scope, T, Greatest)       \
  VOTIVE_DETAIL_ATOMIC(atomicAnd##scope, T, std::bit_and<>) \
  VOTIVE_DETAIL_ATOMIC(atomicOr##scope, T, std::bit_or<>)   \
  VOTIVE_DETAIL_ATOMIC(atomicXor##scope, T, std::bit_xor<>) \
  VOTIVE_DETAIL_CAS(atomicCAS##scope, T)

#define VOTIVE_DETAIL_ATOMICS(scope)                                   \
  VOTIVE_DETAIL_INTEGER_ATOMICS(scope, int)                            \
  VOTIVE_DETAIL_INTEGER_ATOMICS(scope, unsigned)                       \
  VOTIVE_DETAIL_INTEGER_ATOMICS(scope, unsigned long long)             \
  VOTIVE_DETAIL_ATOMIC(atomicAdd##scope, float, WrappingSum)           \
  VOTIVE_DETAIL_ATOMIC(atomicAdd##scope, double, WrappingSum)          \
  VOTIVE_DETAIL_ATOMIC(atomicSub##scope, int, WrappingDifference)      \
  VOTIVE_DETAIL_ATOMIC(atomicSub##scope, unsigned, WrappingDifference) \
  VOTIVE_DETAIL_ATOMIC(atomicExch##scope, float, Replace)              \
  VOTIVE_DETAIL_ATOMIC(atomicMin##scope, long long, Least)             \
  VOTIVE_DETAIL_ATOMIC(atomicMax##scope, long long, Greatest)          \
  VOTIVE_DETAIL_ATOMIC(atomicInc##scope, unsigned, CountUp)            \
  VOTIVE_DETAIL_ATOMIC(atomicDec##scope, unsigned, CountDown)

VOTIVE_DETAIL_ATOMICS()
VOTIVE_DETAIL_ATOMICS(_block)
VOTIVE_DETAIL_ATOMICS(_system)
VOTIVE_DETAIL_CAS(atomicCAS, unsigned short)

#undef VOTIVE_DETAIL_ATOMICS
#undef VOTIVE_DETAIL_INTEGER_ATOMICS
#undef VOTIVE_DETAIL_CAS
#undef VOTIVE_DETAIL_ATOMIC

// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
