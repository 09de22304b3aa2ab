// Ordered work within one warp. A lane's `peers` are the lanes that share its target, itself
// included; a lane that takes no part has none. Sets of peers work side by side, and every lane
// calls: all of a BlockGroup's warp, or of a CoalescedGroup.
#pragma once

#include <votive/detail/arch/warp.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/group/lane.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The number of this lane's peers that go before it, or -1 if it has none.
VOTIVE_DEVICE int placeAmong(const Lane& self, LaneMask peers) {
  return peers != 0 ? static_cast<int>(countBits(peers & self.earlierLanes())) : -1;
}

/// Runs `section` on the lanes in place 0, then on those in place 1, and so on.
template <class Section>
VOTIVE_DEVICE void runByPlace(int place, Section& section, LaneMask members = kAllLanes) {
  do {
    if (place == 0) section();
    syncWarp(members);  // shows this turn's writes to the next
  } while (anyLane(--place >= 0, members));
}

/// The same where most of the 32 places are taken. The fixed count lets the compiler unroll the
/// loop if the section is short, which doubles its speed; forcing it to would bloat a long one.
template <class Section>
VOTIVE_DEVICE void runAllPlaces(int place, Section& section) {
  for (unsigned turn = 0; turn < kWarpLanes; ++turn, --place) {
    if (place == 0) section();
    syncWarp();  // shows this turn's writes to the next
  }
}

/// Combines chains of lanes by pointer jumping, and returns each one's total to its first lane.
/// `next` is the lane after this one, or all ones. Every round doubles the stretch that a lane has
/// absorbed, and the distance to the next lane that it has not.
template <class Group, class T, class Op>
VOTIVE_DEVICE T combineChains(const Group& group, unsigned next, T value, Op& op) {
  while (detail::anyLane(next < kWarpLanes, group.members())) {
    const T later = detail::shuffle(value, next, group.members());
    const unsigned afterNext = detail::shuffleWord(next, next, group.members());
    if (next < kWarpLanes) {
      detail::applyStep(value, later, op);
      next = afterNext;
    }
  }
  return value;
}

/// Returns the values of each set of peers, combined in lane order, to its lowest lane.
template <class Group, class T, class Op>
VOTIVE_DEVICE T combineInLaneOrder(const Group& group, LaneMask peers, T value, Op& op) {
  return detail::combineChains(group, detail::lowestBit(peers & (~1U << group.lane())), value, op);
}

/// Returns to each lane its value combined with those of the next `Reach - 1` lanes or more, as far
/// as they are among the lowest `count`. Needs no votes.
template <unsigned Reach, class T, class Op>
VOTIVE_DEVICE T combineNeighbours(unsigned count, T value, Op& op) {
  VOTIVE_UNROLL(5)
  for (unsigned distance = 1; distance < Reach; distance *= 2) {
    bool found = false;
    const T later = detail::moveByWords(
        value, [&](unsigned word) { return shuffleWordDown(word, distance, count - 1, found); });
    if (found) detail::applyStep(value, later, op);
  }
  return value;
}

/// Returns the values of all `voters`, combined in lane order, to the lowest of them.
template <class Group, class T, class Op>
VOTIVE_DEVICE T combineVoters(const Group& group, LaneMask voters, const T& value, Op& op) {
  const bool gapless = voters != 0 && (voters & (voters + 1)) == 0;
  if (gapless) return detail::combineNeighbours<kWarpLanes>(countBits(voters), value, op);
  const bool voted = (voters >> group.lane() & 1U) != 0;
  return detail::combineInLaneOrder(group, voted ? voters : 0, value, op);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
