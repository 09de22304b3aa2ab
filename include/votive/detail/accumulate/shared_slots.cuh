// Partial totals in shared memory, which the threads of a block merge into from any code.
#pragma once

#include <votive/detail/accumulate/merge.cuh>
#include <votive/detail/core/values.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct SharedSlots {
  using Slot = Bits<sizeof(T)>;

  Slot* slots;
  unsigned* locks;

  /// For a slot that this thread has to itself.
  VOTIVE_DEVICE void reset(unsigned index, const Slot& identity) const {
    slots[index] = identity;
    locks[index] = 0;
  }

  /// A collision costs little in shared memory, and a vote among 32 different keys costs more than
  /// the merge. So each lane tries by itself first, and only those that collided vote.
  template <class Op>
  VOTIVE_DEVICE void merge(unsigned index, T value, Slot identity, Op& op) const {
    struct Here {};
    const auto group = CoalescedGroup::gather<Here>();
    const bool collided = !tryMerge(index, value, identity, op);
    // Before sm_70 this vote also keeps the losers from waiting until the winners have released.
    if (!group.any(collided)) return;

    // Lanes may hold different caches. The low half of an address tells their slots apart.
    const auto address = static_cast<unsigned>(reinterpret_cast<std::size_t>(locks + index));
    const LaneMask peers = detail::matchWord(collided ? address : ~0U, group.members());
    const bool merges = detail::aggregatePeers(group, collided ? peers : 0, value, op);
    if constexpr (kLockFree) {
      if (merges) detail::mergeLockFree<Scope::block>(slots + index, value, identity, op);
    } else {
      detail::acquireAndRun(group, merges, Claim(locks + index), [&](LaneMask winners) {
        if ((winners & group.ownLane()) != 0)
          slots[index] = detail::mergedBits(slots[index], value, op);
      });
    }
  }

 private:
  using Claim = BackoffLock<Scope::block, 16>;  // held for a single merge

  static constexpr bool kLockFree = isAtomicSize(sizeof(T), kWidestAtomicBytes) && sizeof(T) >= 4;

  /// If it fails, `value` is what remains to be merged.
  template <class Op>
  VOTIVE_DEVICE bool tryMerge(unsigned index, T& value, [[maybe_unused]] Slot identity,
                              Op& op) const {
    if constexpr (kLockFree) {
      const Slot displaced =
          detail::exchangeMerged<Scope::block>(slots + index, value, identity, op);
      detail::overwrite(value, detail::bitCast<T>(displaced));
      return detail::sameBits(displaced, identity);
    } else {
      Claim claim(locks + index);
      if (!claim.tryOnce()) return false;
      slots[index] = detail::mergedBits(slots[index], value, op);
      claim.release();
      return true;
    }
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
