// Any section under a lock: the lowest lane of each group claims it, and the group's lanes take
// turns before it is released.
#pragma once

#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/group/peers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Repeats the claims of the lanes that `claim`, until all have succeeded. After each round that
/// had any, the whole group calls `work(winners)`, and the winners release.
template <class Claim, class Work>
VOTIVE_DEVICE void acquireAndRun(const CoalescedGroup& group, bool claims, Claim claim, Work work) {
  while (true) {
    const bool won = claims && claim.tryAcquire();
    if (const LaneMask winners = group.lanesWhere(won)) {
      work(winners);
      if (won) claim.release();
      claims = claims && !won;
      if (!group.any(claims)) return;
    }
    group.backOff(claims ? claim.backoffCycles() : ~0U);
  }
}

/// Every lane runs `section` once. Its `peers` are the lanes whose claim is the same.
template <class Claim, class Section>
VOTIVE_DEVICE void runLocked(const CoalescedGroup& group, LaneMask peers, Claim claim,
                             Section& section) {
  const int place = placeAmong(group, peers);
  const bool wholeWarp = group.any(peers == kAllLanes);
  detail::acquireAndRun(group, place == 0, claim, [&](LaneMask winners) {
    // A winner has the first turn. The syncs after the turns extend its acquire and its release to
    // its peers.
    if (wholeWarp) {
      detail::runAllPlaces(place, section);
    } else {
      detail::runByPlace((winners & peers) != 0 ? place : -1, section, group.members());
    }
  });
}

}  // namespace detail
VOTIVE_END_NAMESPACE
