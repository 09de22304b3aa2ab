// Loads, stores, atomics and fences that name their order, their scope and their cache hints.
#pragma once

#include <votive/arch/cache_policy.cuh>
#include <votive/arch/hints.cuh>
#include <votive/detail/arch/scoped_access.cuh>

#if defined(VOTIVE_SIMULATOR)
// No parameter can follow a pack, so the simulator spells out one hint of each kind.
#define VOTIVE_DETAIL_HINT_TYPES                                                \
  class A = detail::NoHint, class B = detail::NoHint, class C = detail::NoHint, \
        class D = detail::NoHint, class E = detail::NoHint
#define VOTIVE_DETAIL_HINT_PARAMETERS \
  A a = {}, B b = {}, C c = {}, D d = {}, E e = {}, detail::CallSite site = {}
#define VOTIVE_DETAIL_HINTS detail::SiteHint{{}, site}, a, b, c, d, e
#else
#define VOTIVE_DETAIL_HINT_TYPES class... Hints
#define VOTIVE_DETAIL_HINT_PARAMETERS Hints... hints
#define VOTIVE_DETAIL_HINTS hints...
#endif

VOTIVE_BEGIN_NAMESPACE

/// Any thread may make any of these calls, from any code, on global or shared memory. Each is one
/// PTX instruction from sm_70 on. `T` is trivially copyable and aligned to its size. Hints come
/// last, in any order: those of `votive::cache`, and `inGlobal` or `inShared`.
///
///     scoped::store<Order::release>(&ready, 1);
///     while (scoped::load<Order::acquire>(&ready, cache::l1NoAllocate) == 0) {}
///
/// An L2 priority adds a `createpolicy`, which touches no memory. What a chip lacks is built from
/// something stronger:
/// - Before sm_90, cluster scope is device scope, and every fence is `fence.acq_rel`.
/// - Before sm_70, an ordered load or store is `volatile`, orders and fences are `membar`, and a
///   reduction is an atomic. PTX does not promise there that an atomic in shared memory is
///   indivisible against a store, so use `exchange` for a store that may race with one.
/// - Before sm_60, block scope is device scope for atomics, a `double` add is a loop of
///   compare-and-swaps, and an atomic at system scope is a compile error.
///
/// With clang, or nvcc before 12.5, every chip takes the `volatile` and `membar` forms and drops
/// all hints. Ordered accesses and atomics of 16 bytes need CUDA 12.4, and one-way fences 12.8.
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
/// there: 4 or 8 bytes, 2 from sm_70 on, or 16 from sm_90 on. For 2 bytes, the hardware swaps the
/// word around them and keeps its other half.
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

/// fetchAdd and reduceAdd: integers of 4 or 8 bytes, which wrap; float; double. A float add in
/// global memory flushes subnormal numbers to zero.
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
