// Keeps the better of two pairs in memory, with no room for a lock beside them.
#pragma once

#include <votive/detail/accumulate/apply.cuh>
#include <votive/detail/arch/failure.cuh>
#include <votive/detail/lock/lock_free_cell.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// `*target = change(*target)` by compare-and-swap. It writes nothing if that changes nothing.
template <Scope S, class T, class Change>
VOTIVE_DEVICE void swapUntilDone(T* target, Change change) {
  using Cell = LockFreeCell<sizeof(T), S, Order::relaxed>;
  const Cell cell(target);
  for (auto seen = cell.load();;) {
    const auto wanted = detail::bitCast<typename Cell::Raw>(change(detail::bitCast<T>(seen)));
    if (detail::sameBits(wanted, seen)) return;
    const auto found = cell.compareAndSwap(seen, wanted);
    if (detail::sameBits(found, seen)) return;
    seen = found;
  }
}

/// The index that says a pair is locked: the least of a signed type, the one below the greatest of
/// an unsigned type, and for 64 bits a number far from both.
template <class Integer>
inline constexpr auto kLockedIndex =
    static_cast<Integer>(sizeof(Integer) == 8        ? 0x9e3779b97f4a7c15ULL
                         : stl::is_signed_v<Integer> ? kSignBit<Integer>
                                                     : ~1ULL);

/// For a pair that no atomic covers. A writer swaps kLockedIndex in for its index, and so locks it.
/// A value that cannot win never takes the lock.
template <Scope S, class AnyPair, class Wins>
VOTIVE_DEVICE void replaceUnderIndexLock(AnyPair* target, const AnyPair& value, Wins wins) {
  using First = decltype(value.first);
  using Second = decltype(value.second);
  using FirstCell = LockFreeCell<sizeof(First), S, Order::acqRel>;
  using SecondCell = LockFreeCell<sizeof(Second), S, Order::acqRel>;
  constexpr Second kLocked = kLockedIndex<Second>;
  constexpr unsigned kMostAttempts = 1U << 20;  // some seconds
  const FirstCell first(__builtin_addressof(target->first));
  const SecondCell second(__builtin_addressof(target->second));
  const auto swapIndex = [&](Second index) {
    return detail::bitCast<Second>(
        second.exchange(detail::bitCast<typename SecondCell::Raw>(index)));
  };

  struct Here {};
  const auto group = CoalescedGroup::gather<Here>();
  bool waiting = true;
  for (unsigned attempts = 0; attempts < kMostAttempts && value.second != kLocked; ++attempts) {
    if (waiting) {
      // In this order, an index is never older than its value. So what loses here has lost for
      // good.
      AnyPair seen{detail::bitCast<First>(first.load()), detail::bitCast<Second>(second.load())};
      waiting = seen.second == kLocked || wins(value, seen);
      if (waiting && seen.second != kLocked) seen.second = swapIndex(kLocked);
      if (waiting && seen.second != kLocked) {
        seen.first = detail::bitCast<First>(first.load());
        const bool won = wins(value, seen);
        if (won) first.exchange(detail::bitCast<typename FirstCell::Raw>(value.first));
        swapIndex(won ? value.second : seen.second);
        waiting = false;
      }
    }
    if (!group.any(waiting)) return;
    group.backOff(64U << minOf(attempts, 9));
  }
  detail::failInAnyBuild(
      "ArgMin or ArgMax met the one index that it reserves, in an item or in the table",
      {"index", kLocked}, {"bytes", sizeof(Second)});
}

/// `*target = value` if `wins(value, *target)`, atomically.
template <Scope S, class AnyPair, class Wins>
VOTIVE_DEVICE void replacePair(AnyPair* target, const AnyPair& value, Wins wins) {
  constexpr bool kCovered = isAtomicSize(sizeof(AnyPair), kWidestAtomicBytes);
  constexpr bool kAligned = alignof(AnyPair) == sizeof(AnyPair);
  if constexpr (kCovered) {
    if (kAligned || reinterpret_cast<std::size_t>(target) % sizeof(AnyPair) == 0) {
      using Raw = Bits<sizeof(AnyPair)>;  // so that a pair which stays keeps its padding
      detail::swapUntilDone<S>(reinterpret_cast<Raw*>(target), [&](Raw old) {
        return wins(value, detail::bitCast<AnyPair>(old)) ? detail::bitCast<Raw>(value) : old;
      });
      return;
    }
  }
  if constexpr (!kCovered || !kAligned) detail::replaceUnderIndexLock<S>(target, value, wins);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
