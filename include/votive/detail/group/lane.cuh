// A thread's place in its warp, which both kinds of group give.
#pragma once

#include <votive/detail/arch/warp.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

class Lane {
 public:
  VOTIVE_DEVICE explicit Lane(unsigned lane) : lane_(lane) {}

  VOTIVE_DEVICE unsigned lane() const { return lane_; }
  VOTIVE_DEVICE LaneMask ownLane() const { return 1U << lane_; }
  VOTIVE_DEVICE LaneMask earlierLanes() const { return ownLane() - 1; }

  /// Whether this lane is the lowest of `lanes`.
  VOTIVE_DEVICE bool leads(LaneMask lanes) const { return (lanes & (0U - lanes)) == ownLane(); }

 private:
  unsigned lane_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
