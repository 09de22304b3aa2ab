// All threads of a block, as the calling one sees them.
#pragma once

#include <votive/detail/core/checks.cuh>
#include <votive/detail/group/lane.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

class BlockGroup : public Lane {
 public:
  static constexpr unsigned kMaxThreads = kMaxBlockThreads;

  VOTIVE_DEVICE BlockGroup() : BlockGroup(threadRank(), blockThreads()) {}

  /// For a kernel that knows the shape of its blocks.
  VOTIVE_DEVICE BlockGroup(unsigned rank, unsigned threads)
      : Lane(rank % kWarpLanes), rank_(rank), threads_(threads) {}

  VOTIVE_DEVICE unsigned rank() const { return rank_; }
  VOTIVE_DEVICE unsigned threads() const { return threads_; }
  VOTIVE_DEVICE unsigned warp() const { return rank_ / kWarpLanes; }
  VOTIVE_DEVICE unsigned warps() const { return (threads_ + kWarpLanes - 1) / kWarpLanes; }

  /// The lanes that vote and shuffle together.
  VOTIVE_DEVICE static constexpr LaneMask members() { return kAllLanes; }

  VOTIVE_DEVICE static void sync(CallSite site = {}) { collectiveBarrier(site); }

 private:
  unsigned rank_;
  unsigned threads_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
