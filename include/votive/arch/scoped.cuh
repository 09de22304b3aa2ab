// Loads, stores, atomics and fences that name their order, their scope and their cache hints.
#pragma once

#include <votive/arch/cache_policy.cuh>
#include <votive/arch/hints.cuh>
#include <votive/detail/arch/access.cuh>
#include <votive/detail/arch/portable_access.cuh>
#include <votive/detail/arch/ptx_access.cuh>
#include <votive/detail/arch/shared_memory.cuh>
#include <votive/detail/arch/site.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A wrong promise would make the access hit another address, or fault with no word of why.
template <class A, class T>
VOTIVE_DEVICE void checkSpace([[maybe_unused]] const T* address) {
#if defined(__CUDA_ARCH__)
  if constexpr (kChecks && (A::kSpace != Space::none || A::kHasCacheHint)) {
    constexpr bool kShared = A::kSpace == Space::shared;
    if ((kShared ? __isShared(address) : __isGlobal(address)) == 0) {
      fail(kShared ? "inShared needs the block's shared memory"
                   : "inGlobal and cache hints need global memory",
           {"address", reinterpret_cast<std::size_t>(address)}, {"bytes", sizeof(T)});
    }
  }
#endif
}

#if defined(VOTIVE_SIMULATOR)

/// A hint that holds the line of the call.
struct SiteHint : NoHint {
  CallSite site;
};

// No parameter can follow a pack, so the simulator spells out one hint of each kind.
#define VOTIVE_DETAIL_HINT_TYPES                                                \
  class A = detail::NoHint, class B = detail::NoHint, class C = detail::NoHint, \
        class D = detail::NoHint, class E = detail::NoHint
#define VOTIVE_DETAIL_HINT_PARAMETERS \
  A a = {}, B b = {}, C c = {}, D d = {}, E e = {}, detail::CallSite site = {}
#define VOTIVE_DETAIL_HINTS detail::SiteHint{{}, site}, a, b, c, d, e

template <class A, class Word, class... Hints>
Word accessWord(Word* address, Word value, Word expected, SiteHint caller, Hints... /*hints*/) {
  // A chip that has orders needs none of portableAccess's fences, which would order more.
  using Relaxed = Access<A::kInstruction, A::kOperation, Order::relaxed, A::kScope>;
  const simulator::ScopedCall call(caller.site, kHasOrders ? A::kOrder : Order::relaxed, A::kScope);
  return portableAccess<stl::conditional_t<kHasOrders, Relaxed, A>>(address, value, expected);
}

#else

#define VOTIVE_DETAIL_HINT_TYPES class... Hints
#define VOTIVE_DETAIL_HINT_PARAMETERS Hints... hints
#define VOTIVE_DETAIL_HINTS hints...

template <class A, class Word, class... Hints>
VOTIVE_DEVICE Word accessWord(Word* address, Word value, Word expected,
                              [[maybe_unused]] Hints... hints) {
#if VOTIVE_DETAIL_COMPOSES_PTX
  if constexpr (kHasOrders || A::kOperation == Operation::weak) {
    return ptxAccess<A>(address, value, expected, hints...);
  } else
#endif
  {
    return portableAccess<A>(address, value, expected);
  }
}

#endif

/// Returns what a load or an atomic found, and nothing otherwise.
template <Instruction I, Operation Op, Order O, Scope S, class T, class Value, class Expected,
          class... Hints>
VOTIVE_DEVICE auto scopedAccess(T* address, const Value& value, const Expected& expected,
                                Hints... hints) {
  using Word = WordFor<Op, T>;
  using A = Access<I, Op, O, S, Hints...>;
  checkType<A, T>();
  checkOrder<A>();
  checkHints<A>();
  checkSpace<A>(address);

  [[maybe_unused]] const Word found = accessWord<A>(
      reinterpret_cast<Word*>(address), recast<Word>(value), recast<Word>(expected), hints...);
  if constexpr (A::kReturns) return recast<T>(found);
}

/// A hint for code that serves both spaces. At block scope it becomes `inShared` where that is
/// true, which is faster than a generic address. The compiler can mostly tell without a branch.
struct InEitherSpace : NoHint {};

template <Instruction I, Operation Op, Order O, Scope S, class T, class Value, class Expected>
VOTIVE_DEVICE auto scopedAccess(T* address, const Value& value, const Expected& expected,
                                InEitherSpace /*hint*/) {
  if (S == Scope::block && isShared(address)) {
    return scopedAccess<I, Op, O, S>(address, value, expected, scoped::inShared);
  }
  return scopedAccess<I, Op, O, S>(address, value, expected);
}

}  // namespace detail

/// Any thread may make any of these calls, from any code, on global or shared memory. Each is one
/// PTX instruction from sm_70 on. `T` is trivially copyable and aligned to its size. Hints come
/// last, in any order: those of `votive::cache`, and `inGlobal` or `inShared`.
///
///     scoped::store<Order::release>(&ready, 1);
///     while (scoped::load<Order::acquire>(&ready, cache::l1NoAllocate) == 0) {}
namespace scoped {

/// Reads 1, 2, 4 or 8 bytes at once, or 16 from sm_70 on. `O` is relaxed or acquire.
template <Order O, Scope S = Scope::device, class T, VOTIVE_DETAIL_HINT_TYPES>
VOTIVE_DEVICE T load(const T* address, VOTIVE_DETAIL_HINT_PARAMETERS) {
  return detail::scopedAccess<detail::Instruction::load, detail::Operation::ordered, O, S>(
      const_cast<T*>(address), detail::NoOperand{}, detail::NoOperand{}, VOTIVE_DETAIL_HINTS);
}

/// Writes 1, 2, 4 or 8 bytes at once, or 16 from sm_70 on. `O` is relaxed or release.
template <Order O, Scope S = Scope::device, class T, VOTIVE_DETAIL_HINT_TYPES>
VOTIVE_DEVICE void store(T* address, detail::NonDeduced<T> value, VOTIVE_DETAIL_HINT_PARAMETERS) {
  detail::scopedAccess<detail::Instruction::store, detail::Operation::ordered, O, S>(
      address, value, detail::NoOperand{}, VOTIVE_DETAIL_HINTS);
}

/// A plain read of 1, 2, 4, 8 or 16 bytes, with hints. It must not race with a write.
template <class T, VOTIVE_DETAIL_HINT_TYPES>
VOTIVE_DEVICE T loadWeak(const T* address, VOTIVE_DETAIL_HINT_PARAMETERS) {
  return detail::scopedAccess<detail::Instruction::load, detail::Operation::weak, Order::relaxed,
                              Scope::block>(const_cast<T*>(address), detail::NoOperand{},
                                            detail::NoOperand{}, VOTIVE_DETAIL_HINTS);
}

/// A plain write of 1, 2, 4, 8 or 16 bytes, with hints. It must not race with any access.
template <class T, VOTIVE_DETAIL_HINT_TYPES>
VOTIVE_DEVICE void storeWeak(T* address, detail::NonDeduced<T> value,
                             VOTIVE_DETAIL_HINT_PARAMETERS) {
  detail::scopedAccess<detail::Instruction::store, detail::Operation::weak, Order::relaxed,
                       Scope::block>(address, value, detail::NoOperand{}, VOTIVE_DETAIL_HINTS);
}

/// Writes `value` and returns what was there: 4 or 8 bytes, or 16 from sm_90 on.
template <Order O, Scope S = Scope::device, class T, VOTIVE_DETAIL_HINT_TYPES>
VOTIVE_DEVICE T exchange(T* address, detail::NonDeduced<T> value, VOTIVE_DETAIL_HINT_PARAMETERS) {
  return detail::scopedAccess<detail::Instruction::atomic, detail::Operation::exchange, O, S>(
      address, value, detail::NoOperand{}, VOTIVE_DETAIL_HINTS);
}

/// Writes `desired` if the bits there, padding included, are those of `expected`. Returns what was
/// there: 4 or 8 bytes, 2 from sm_70 on, or 16 from sm_90 on.
template <Order O, Scope S = Scope::device, class T, VOTIVE_DETAIL_HINT_TYPES>
VOTIVE_DEVICE T compareAndSwap(T* address, detail::NonDeduced<T> expected,
                               detail::NonDeduced<T> desired, VOTIVE_DETAIL_HINT_PARAMETERS) {
  return detail::scopedAccess<detail::Instruction::atomic, detail::Operation::compareAndSwap, O, S>(
      address, desired, expected, VOTIVE_DETAIL_HINTS);
}

/// Defines `fetchName(address, value, hints...)`, which returns the value before it, and
/// `reduceName`, which returns nothing, does not wait, and cannot acquire.
#define VOTIVE_DETAIL_ARITHMETIC(Name, operation)                                                 \
  template <Order O, Scope S = Scope::device, class T, VOTIVE_DETAIL_HINT_TYPES>                  \
  VOTIVE_DEVICE T fetch##Name(T* address, detail::NonDeduced<T> value,                            \
                              VOTIVE_DETAIL_HINT_PARAMETERS) {                                    \
    return detail::scopedAccess<detail::Instruction::atomic, detail::Operation::operation, O, S>( \
        address, value, detail::NoOperand{}, VOTIVE_DETAIL_HINTS);                                \
  }                                                                                               \
  template <Order O, Scope S = Scope::device, class T, VOTIVE_DETAIL_HINT_TYPES>                  \
  VOTIVE_DEVICE void reduce##Name(T* address, detail::NonDeduced<T> value,                        \
                                  VOTIVE_DETAIL_HINT_PARAMETERS) {                                \
    detail::scopedAccess<detail::Instruction::reduction, detail::Operation::operation, O, S>(     \
        address, value, detail::NoOperand{}, VOTIVE_DETAIL_HINTS);                                \
  }

/// fetchAdd and reduceAdd: integers of 4 or 8 bytes, which wrap; float; double.
VOTIVE_DETAIL_ARITHMETIC(Add, add)

/// fetchMin, fetchMax, fetchAnd, fetchOr, fetchXor and their reduce forms: integers of 4 or 8
/// bytes.
VOTIVE_DETAIL_ARITHMETIC(Min, min)
VOTIVE_DETAIL_ARITHMETIC(Max, max)
VOTIVE_DETAIL_ARITHMETIC(And, bitAnd)
VOTIVE_DETAIL_ARITHMETIC(Or, bitOr)
VOTIVE_DETAIL_ARITHMETIC(Xor, bitXor)

/// fetchInc and reduceInc count an `unsigned` up: `old >= value ? 0 : old + 1`.
VOTIVE_DETAIL_ARITHMETIC(Inc, inc)

/// fetchDec and reduceDec count an `unsigned` down: `old == 0 || old > value ? value : old - 1`.
VOTIVE_DETAIL_ARITHMETIC(Dec, dec)

#undef VOTIVE_DETAIL_ARITHMETIC
#undef VOTIVE_DETAIL_HINTS
#undef VOTIVE_DETAIL_HINT_PARAMETERS
#undef VOTIVE_DETAIL_HINT_TYPES

/// Makes the relaxed reads before it acquire, the relaxed writes after it release, or both.
template <Order O, Scope S = Scope::device>
VOTIVE_DEVICE void fence([[maybe_unused]] detail::CallSite site = {}) {
  static_assert(O != Order::relaxed, "A relaxed fence would order nothing.");
#if VOTIVE_DETAIL_COMPOSES_PTX && VOTIVE_DETAIL_ARCH >= 700
  detail::ptxFence<O, S>();
#elif defined(VOTIVE_SIMULATOR)
  detail::simulator::fence({"scoped::fence", site}, O, S);
#else
  detail::portableFence<S>();
#endif
}

}  // namespace scoped
VOTIVE_END_NAMESPACE
