// One memory access as a type, and the rules that it must meet on every backend.
#pragma once

#include <votive/arch/hints.cuh>
#include <votive/detail/arch/memory_features.cuh>
#include <votive/detail/arch/word.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// PTX's ld, st, atom and red.
enum class Instruction { load, store, atomic, reduction };

/// What an atomic or a reduction does. For a load or a store, whether it has an order.
enum class Operation {
  weak,
  ordered,
  exchange,
  compareAndSwap,
  add,
  min,
  max,
  bitAnd,
  bitOr,
  bitXor,
  inc,
  dec
};

template <class Kind, Kind Value>
VOTIVE_HOST_DEVICE stl::integral_constant<Kind, Value> constantOf(
    const Hint<Kind, Value>* /*hint*/) {
  return {};
}

VOTIVE_HOST_DEVICE stl::false_type constantOf(const void* /*other*/) { return {}; }

/// What the hint `H` names, as a constant of its kind. `false` if it is no hint.
template <class H>
using HintConstant = decltype(detail::constantOf(static_cast<H*>(nullptr)));

template <class Kind, class H>
inline constexpr bool kIsKind = stl::is_same_v<typename HintConstant<H>::value_type, Kind>;

template <class Kind, class... Hints>
VOTIVE_HOST_DEVICE constexpr Kind findHint() {
  static_assert((0 + ... + int{kIsKind<Kind, Hints>}) <= 1,
                "An access takes one hint of each kind, and an L2 priority is a kind of policy.");
  return static_cast<Kind>(
      (0 + ... + (kIsKind<Kind, Hints> ? static_cast<int>(HintConstant<Hints>::value) : 0)));
}

/// The type that the hardware sees: unsigned bits, unless the operation depends on their meaning.
template <Operation Op, class T>
using WordFor = stl::conditional_t<
    Op == Operation::add && stl::is_floating_point_v<T>, T,
    stl::conditional_t<(Op == Operation::min || Op == Operation::max) && stl::is_signed_v<T>,
                       stl::conditional_t<sizeof(T) == 8, long long, int>,
                       UnsignedWord<sizeof(T)>>>;

template <Instruction I, Operation Op, Order O, Scope S, class... Hints>
struct Access {
  static constexpr Instruction kInstruction = I;
  static constexpr Operation kOperation = Op;
  static constexpr Order kOrder = O;
  static constexpr Scope kScope = S;
  static constexpr bool kReturns = I == Instruction::load || I == Instruction::atomic;

  static constexpr bool kOnlyHints = (!kIsKind<bool, Hints> && ...);
  static constexpr Space kSpace = findHint<Space, Hints...>();
  static constexpr CacheOperator kCacheOperator = findHint<CacheOperator, Hints...>();
  static constexpr L1Priority kL1 = findHint<L1Priority, Hints...>();
  static constexpr L2Priority kL2 = findHint<L2Priority, Hints...>();
  static constexpr Prefetch kPrefetch = findHint<Prefetch, Hints...>();
  static constexpr bool kHasCacheHint =
      ((!kIsKind<Space, Hints> && !kIsKind<Filler, Hints>) || ...);
};

template <class A, class T>
VOTIVE_HOST_DEVICE constexpr void checkType() {
  constexpr Operation kOp = A::kOperation;
  constexpr std::size_t kBytes = sizeof(T);
  constexpr bool kPowerOfTwo = kBytes <= 16 && (kBytes & (kBytes - 1)) == 0;
  constexpr bool kInteger = stl::is_integral_v<T> && (kBytes == 4 || kBytes == 8);

  static_assert(stl::is_same_v<T, stl::remove_cv_t<T>>,
                "The target is not volatile, and only a load's may be const.");
  static_assert(stl::is_trivially_copyable_v<T>,
                "An access moves bits, so its type must be trivially copyable.");
  static_assert(kPowerOfTwo, "One access moves 1, 2, 4, 8 or 16 bytes.");
  static_assert(!kPowerOfTwo || alignof(T) == kBytes,
                "One access needs a type that is aligned to its size: add alignas.");

  if constexpr (kOp == Operation::ordered) {
    static_assert(kBytes != 16 || kWidestOrderedBytes == 16,
                  "An ordered access of 16 bytes needs sm_70 and CUDA 12.4.");
  } else if constexpr (kOp == Operation::exchange || kOp == Operation::compareAndSwap) {
    static_assert(kOp != Operation::exchange || kBytes >= 4,
                  "PTX has no exchange of 1 or 2 bytes: use AtomicRef.");
    static_assert(kOp != Operation::compareAndSwap || kBytes != 1,
                  "PTX has no compare-and-swap of 1 byte: use AtomicRef.");
    static_assert(kOp != Operation::compareAndSwap || kBytes != 2 || kHasShortCompareAndSwap,
                  "A compare-and-swap of 2 bytes needs sm_70.");
    static_assert(kBytes != 16 || kWidestAtomicBytes == 16,
                  "An exchange or compare-and-swap of 16 bytes needs sm_90 and CUDA 12.4.");
  } else if constexpr (kOp == Operation::add) {
    static_assert(kInteger || stl::is_same_v<T, float> || stl::is_same_v<T, double>,
                  "An atomic add takes an integer of 4 or 8 bytes, a float or a double.");
  } else if constexpr (kOp == Operation::inc || kOp == Operation::dec) {
    static_assert(kInteger && stl::is_unsigned_v<T> && kBytes == 4,
                  "PTX has inc and dec only for unsigned integers of 4 bytes.");
  } else if constexpr (kOp != Operation::weak) {
    static_assert(kInteger, "PTX has min, max, and, or and xor only for integers of 4 or 8 bytes.");
  }
}

template <class A>
VOTIVE_HOST_DEVICE constexpr void checkOrder() {
  constexpr Instruction kIs = A::kInstruction;
  static_assert(kIs != Instruction::load || !detail::releases(A::kOrder),
                "A load writes nothing, so it cannot release: use relaxed or acquire.");
  static_assert(kIs != Instruction::store || !detail::acquires(A::kOrder),
                "A store reads nothing, so it cannot acquire: use relaxed or release.");
  static_assert(kIs != Instruction::reduction || !detail::acquires(A::kOrder),
                "A reduction returns nothing, so it cannot acquire: use its fetch form.");
  static_assert(kIs == Instruction::load || kIs == Instruction::store ||
                    A::kScope != Scope::system || kHasSystemAtomics,
                "An atomic at system scope needs sm_60.");
}

template <class A>
VOTIVE_HOST_DEVICE constexpr void checkHints() {
  constexpr bool kLoad = A::kInstruction == Instruction::load;
  constexpr bool kStore = A::kInstruction == Instruction::store;
  constexpr CacheOperator kOperator = A::kCacheOperator;
  constexpr bool kHasOperator = kOperator != CacheOperator::none;
  constexpr bool kHasL1 = A::kL1 != L1Priority::none;
  constexpr bool kHasL2 = A::kL2 != L2Priority::none;

  static_assert(A::kOnlyHints,
                "Only hints follow the operands: those of votive::cache, inGlobal and inShared.");
  static_assert(A::kSpace != Space::shared || !A::kHasCacheHint,
                "Shared memory has no cache, so it takes no cache hint.");
  static_assert(!kHasOperator || A::kOperation == Operation::weak,
                "A cache operator goes only with loadWeak and storeWeak: a scope picks the cache.");
  static_assert(!kHasOperator || !(kHasL1 || (kHasL2 && A::kL2 != L2Priority::byPolicy)),
                "A cache operator implies an eviction priority, so it cannot go with another.");
  static_assert(!kLoad || (kOperator != CacheOperator::wb && kOperator != CacheOperator::wt),
                "The cache operators of a load are ca, cg, cs, lu and cv.");
  static_assert(!kStore || (kOperator != CacheOperator::ca && kOperator != CacheOperator::lu &&
                            kOperator != CacheOperator::cv),
                "The cache operators of a store are wb, cg, cs and wt.");
  static_assert(!kHasL1 || kLoad || kStore, "An atomic acts in L2, so it takes no L1 priority.");
  static_assert(!kHasL2 || A::kOperation != Operation::compareAndSwap,
                "PTX has no L2 priority or policy on a compare-and-swap.");
  static_assert(A::kPrefetch == Prefetch::none || kLoad, "Only a load can prefetch.");
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
