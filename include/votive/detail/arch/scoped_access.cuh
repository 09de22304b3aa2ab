// Checks a scoped operation, and hands it to the backend.
#pragma once

#include <votive/arch/hints.cuh>
#include <votive/detail/arch/access.cuh>
#include <votive/detail/arch/portable_access.cuh>
#include <votive/detail/arch/ptx_access.cuh>
#include <votive/detail/arch/shared_memory.cuh>
#include <votive/detail/arch/site.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A wrong promise would make the access hit another address, or fault with no word of why.
template <class A, class T>
VOTIVE_DEVICE void checkSpace([[maybe_unused]] const T* address) {
#if defined(__CUDA_ARCH__)
  if constexpr (kChecks && (A::kSpace != Space::none || A::kHasCacheHint)) {
    constexpr bool kShared = A::kSpace == Space::shared;
    if ((kShared ? ::__isShared(address) : ::__isGlobal(address)) == 0) {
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

template <class A, class Word, class... Hints>
Word accessWord(Word* address, Word value, Word expected, SiteHint caller, Hints... /*hints*/) {
  // A chip that has orders needs none of portableAccess's fences, which would order more.
  using Relaxed = Access<A::kInstruction, A::kOperation, Order::relaxed, A::kScope>;
  const simulator::ScopedCall call(caller.site, kHasOrders ? A::kOrder : Order::relaxed, A::kScope);
  return detail::portableAccess<stl::conditional_t<kHasOrders, Relaxed, A>>(address, value,
                                                                            expected);
}

#else

template <class A, class Word, class... Hints>
VOTIVE_DEVICE Word accessWord(Word* address, Word value, Word expected,
                              [[maybe_unused]] Hints... hints) {
#if VOTIVE_DETAIL_COMPOSES_PTX
  if constexpr (kHasOrders || A::kOperation == Operation::weak) {
    return ptxAccess<A>(address, value, expected, hints...);
  } else
#endif
  {
    return detail::portableAccess<A>(address, value, expected);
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
  detail::checkSpace<A>(address);

  [[maybe_unused]] const Word found =
      detail::accessWord<A>(reinterpret_cast<Word*>(address), detail::recast<Word>(value),
                            detail::recast<Word>(expected), hints...);
  if constexpr (A::kReturns) return detail::recast<T>(found);
}

/// A hint for code that serves both spaces. At block scope it becomes `inShared` where that is
/// true, which is faster than a generic address. The compiler can mostly tell without a branch.
struct InEitherSpace : NoHint {};

template <Instruction I, Operation Op, Order O, Scope S, class T, class Value, class Expected>
VOTIVE_DEVICE auto scopedAccess(T* address, const Value& value, const Expected& expected,
                                InEitherSpace /*hint*/) {
  if (S == Scope::block && detail::isShared(address)) {
    return detail::scopedAccess<I, Op, O, S>(address, value, expected, scoped::inShared);
  }
  return detail::scopedAccess<I, Op, O, S>(address, value, expected);
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
