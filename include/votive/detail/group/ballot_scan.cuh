// Numbers the threads or warps that have work, in rank order and without gaps.
#pragma once

#include <votive/detail/arch/block.cuh>
#include <votive/detail/arch/warp.cuh>
#include <votive/detail/group/block_context.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Team>
struct RollCall {
  /// Lies in scratch, and is in use until the barrier after `take`.
  struct alignas(kVectorBytes) Counts {
    unsigned ofWarp[Team::kMaxWarps];
  };

  unsigned total;           ///< the threads of the block that voted
  unsigned inEarlierWarps;  ///< those among them in warps before this one

  /// Every thread calls. Passes one barrier. No warp has more than `mostPerWarp` voters.
  VOTIVE_DEVICE static RollCall take(const Team& team, Counts& counts, bool vote,
                                     unsigned mostPerWarp) {
    const unsigned inWarp = countBits(ballot(vote));
    if (team.lane() == 0) counts.ofWarp[team.warp()] = inWarp;
    const unsigned total = syncBlockCount(vote);

    unsigned earlier = team.warp() * mostPerWarp;
    if (total != 0 && total != team.warps() * mostPerWarp) {
      earlier = 0;
      VOTIVE_UNROLL(4)
      for (unsigned warp = 0; warp < team.warp(); ++warp) earlier += counts.ofWarp[warp];
    }
    return {sameInWarp(total), earlier};
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
