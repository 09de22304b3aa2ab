// Merging values into slots that other warps merge into, for an associative, commutative operation.
#pragma once

#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/group/peers.cuh>
#include <votive/detail/lock/backoff_lock.cuh>
#include <votive/detail/lock/lock_free_cell.cuh>
#include <votive/detail/lock/locked_turns.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Combines the values of the lanes in each group of `peers` into the `value` of the lowest, and
/// tells whether this lane is that one.
template <class T, class Op>
VOTIVE_DEVICE bool aggregatePeers(const CoalescedGroup& group, LaneMask peers, T& value, Op& op) {
  detail::overwrite(value, detail::combineInLaneOrder(group, peers, value, op));
  return group.leads(peers);
}

template <class T, class Op>
VOTIVE_DEVICE Bits<sizeof(T)> mergedBits(Bits<sizeof(T)> total, const T& value, Op& op) {
  if constexpr (detail::requireStep<kIsStep<T, Op, T, const T&>>()) {
    return detail::bitCast<Bits<sizeof(T)>>(static_cast<T>(op(detail::bitCast<T>(total), value)));
  } else {
    return total;
  }
}

/// Takes the slot's total out, leaving the identity, and puts it back with `value` merged in.
/// Returns what that displaced, which is the identity unless another thread came between.
template <Scope S, class T, class Op>
VOTIVE_DEVICE Bits<sizeof(T)> exchangeMerged(void* slot, const T& value, Bits<sizeof(T)> identity,
                                             Op& op) {
  const LockFreeCell<sizeof(T), S, Order::relaxed> cell(slot);
  return cell.exchange(detail::mergedBits(cell.exchange(identity), value, op));
}

/// For a slot that is aligned to its size, which is one that the hardware's atomics have.
///
/// Carries on with whatever exchangeMerged displaces. No attempt is wasted, where all but one of a
/// crowd's compare-and-swaps are; but meanwhile the slot shows only a part of the total.
template <Scope S, class T, class Op>
VOTIVE_DEVICE void mergeLockFree(void* slot, T value, Bits<sizeof(T)> identity, Op& op) {
  // Each round ends about half of a crowd. But threads whose identities differ, if only in their
  // padding, could pass them to and fro for ever, so the rounds are counted. Compare-and-swap takes
  // over after them, and serves slots of 1 or 2 bytes from the start.
  constexpr int kRounds = sizeof(T) >= 4 ? 32 : 0;
  VOTIVE_UNROLL(1)
  for (int round = 0; round < kRounds; ++round) {
    const auto displaced = detail::exchangeMerged<S>(slot, value, identity, op);
    if (detail::sameBits(displaced, identity)) return;
    detail::overwrite(value, detail::bitCast<T>(displaced));
  }
  const LockFreeCell<sizeof(T), S, Order::relaxed> cell(slot);
  for (auto seen = identity;;) {
    const auto found = cell.compareAndSwap(seen, detail::mergedBits(seen, value, op));
    if (detail::sameBits(found, seen)) return;
    seen = found;
  }
}

/// For any slot. The whole group calls, and the lanes that `merge` take the slot's lock.
template <Scope S, class T, class Op>
VOTIVE_DEVICE void mergeLocked(const CoalescedGroup& group, bool merges, T& slot, unsigned* lock,
                               const T& value, Op& op) {
  detail::acquireAndRun(group, merges, BackoffLock<S>(lock), [&](LaneMask winners) {
    if ((winners & group.ownLane()) != 0) detail::applyStep(slot, value, op);
  });
}

}  // namespace detail
VOTIVE_END_NAMESPACE
