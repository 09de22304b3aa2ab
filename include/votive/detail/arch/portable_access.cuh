// An access as a relaxed one between fences, without hints: for chips that have no orders, for
// compilers that cannot compose PTX, and for the simulator.
#pragma once

#include <votive/detail/arch/access.cuh>
#include <votive/detail/arch/word_access.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <Scope S>
VOTIVE_DEVICE void portableFence() {
  if constexpr (S == Scope::block) {
    __threadfence_block();
  } else if constexpr (S == Scope::system) {
    __threadfence_system();
  } else {
    __threadfence();
  }
}

#if VOTIVE_DETAIL_ARCH != 0

// Before sm_60, the intrinsics with a scope are not even declared.
#if VOTIVE_DETAIL_ARCH < 600
#define VOTIVE_DETAIL_RETURN_AT_SCOPE(intrinsic, ...) return ::intrinsic(__VA_ARGS__);
#else
#define VOTIVE_DETAIL_RETURN_AT_SCOPE(intrinsic, ...) \
  if constexpr (S == Scope::block) {                  \
    return ::intrinsic##_block(__VA_ARGS__);          \
  } else if constexpr (S == Scope::system) {          \
    return ::intrinsic##_system(__VA_ARGS__);         \
  } else {                                            \
    return ::intrinsic(__VA_ARGS__);                  \
  }
#endif

template <Operation Op, Scope S, class Word>
VOTIVE_DEVICE Word relaxedAtomic(Word* address, Word value, [[maybe_unused]] Word expected) {
  if constexpr (Op == Operation::exchange && sizeof(Word) == 16) {
    return detail::exchangeWord(address, value);
  } else if constexpr (Op == Operation::exchange) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicExch, address, value)
  } else if constexpr (Op == Operation::compareAndSwap &&
                       (sizeof(Word) == 2 || sizeof(Word) == 16)) {
    return detail::compareAndSwapWord(address, expected, value);
  } else if constexpr (Op == Operation::compareAndSwap) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicCAS, address, expected, value)
  } else if constexpr (stl::is_same_v<Word, double> && !kHasDoubleAdd) {
    auto* bits = reinterpret_cast<UnsignedWord<sizeof(Word)>*>(address);
    for (auto guess = detail::loadWord<false>(bits);;) {
      const auto sum = detail::bitCast<unsigned long long>(detail::bitCast<Word>(guess) + value);
      const auto found = ::atomicCAS(bits, guess, sum);
      if (found == guess) return detail::bitCast<Word>(found);
      guess = found;
    }
  } else if constexpr (Op == Operation::add) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicAdd, address, value)
  } else if constexpr (Op == Operation::min) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicMin, address, value)
  } else if constexpr (Op == Operation::max) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicMax, address, value)
  } else if constexpr (Op == Operation::bitAnd) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicAnd, address, value)
  } else if constexpr (Op == Operation::bitOr) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicOr, address, value)
  } else if constexpr (Op == Operation::bitXor) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicXor, address, value)
  } else if constexpr (Op == Operation::inc) {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicInc, address, value)
  } else {
    VOTIVE_DETAIL_RETURN_AT_SCOPE(atomicDec, address, value)
  }
}

#undef VOTIVE_DETAIL_RETURN_AT_SCOPE

/// Returns what a load or an atomic found, and `value` otherwise.
template <class A, class Word>
VOTIVE_DEVICE Word portableAccess(Word* address, Word value, [[maybe_unused]] Word expected) {
  [[maybe_unused]] constexpr bool kWeak = A::kOperation == Operation::weak;
  if constexpr (detail::releases(A::kOrder)) portableFence<A::kScope>();
  if constexpr (A::kInstruction == Instruction::load) {
    value = detail::loadWord<kWeak>(address);
  } else if constexpr (A::kInstruction == Instruction::store) {
    detail::storeWord<kWeak>(address, value);
  } else {
    value = detail::relaxedAtomic<A::kOperation, A::kScope>(address, value, expected);
  }
  if constexpr (detail::acquires(A::kOrder)) portableFence<A::kScope>();
  return value;
}

#elif defined(__CUDACC__)

template <class A, class Word>
__device__ Word portableAccess(Word* address, Word value, Word expected);

#else

template <class A, class Word>
VOTIVE_DETAIL_DEVICE_ONLY Word portableAccess(Word* address, Word value, Word expected);

#endif

}  // namespace detail
VOTIVE_END_NAMESPACE
