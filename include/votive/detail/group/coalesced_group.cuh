// The lanes of a warp that arrived together, which is what the algorithms for divergent code work
// with.
//
// Before sm_70, a lane that leaves a loop is parked until its warp-mates leave too, and one side of
// a branch runs to its end before the other starts. So every wait here is a loop that the whole
// group stays in until its last lane is done, and no lane holds a lock while the group is split by
// a wait.
#pragma once

#include <votive/detail/arch/pause.cuh>
#include <votive/detail/group/lane.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

class CoalescedGroup : public Lane {
 public:
  static constexpr unsigned kMaxThreads = kWarpLanes;

  /// `Site` is a type local to the caller.
  template <class Site>
  VOTIVE_DEVICE static CoalescedGroup gather() {
    return {activeLanes<Site>(), laneIndex()};
  }

  /// For a call that every lane makes. In a block's last warp, `threads()` may count too many.
  VOTIVE_DEVICE static CoalescedGroup wholeWarp() { return {kAllLanes, laneIndex()}; }

  VOTIVE_DEVICE LaneMask members() const { return members_; }
  VOTIVE_DEVICE unsigned threads() const { return countBits(members_); }
  VOTIVE_DEVICE unsigned rank() const { return countBits(members_ & earlierLanes()); }

  /// Those members that are among `lanes`, as this one is.
  VOTIVE_DEVICE CoalescedGroup partition(LaneMask lanes) const { return {lanes, lane()}; }

  // Every member makes each of the calls below.

  VOTIVE_DEVICE void sync(CallSite site = {}) const { syncWarp(members_, site); }
  VOTIVE_DEVICE bool any(bool vote) const { return anyLane(vote, members_); }
  VOTIVE_DEVICE LaneMask lanesWhere(bool vote) const { return ballot(vote, members_); }

  VOTIVE_DEVICE LaneMask lanesAt(const void* address) const {
    return matchAddress(address, members_);
  }

  /// Pauses for a random time, on average the least of the lanes' `cycles`. Without the chance,
  /// warps that collided once would go on colliding.
  VOTIVE_DEVICE void backOff(unsigned cycles) const {
    const unsigned random = shuffleWord(cycleCount(), lowestBit(members_), members_) * 0x9e3779b9U;
    const unsigned long long twice = 2ULL * leastWord(cycles, members_);
    pauseFor(static_cast<unsigned>(twice * random >> 32));
  }

 private:
  VOTIVE_DEVICE CoalescedGroup(LaneMask members, unsigned lane) : Lane(lane), members_(members) {}

  LaneMask members_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
