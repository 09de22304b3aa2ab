// Numbers the threads or warps that have work, in rank order and without gaps.
#pragma once

#include <votive/detail/group/block_group.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <unsigned MaxWarps>
struct BallotScan {
  /// Lies in scratch, and is in use until the barrier after `take`.
  struct alignas(kVectorBytes) Counts {
    unsigned ofWarp[MaxWarps];
  };

  unsigned total;           ///< the threads of the block that voted
  unsigned inEarlierWarps;  ///< those among them in warps before this one

  /// Every thread calls. Passes one barrier. No warp has more than `mostPerWarp` voters.
  VOTIVE_DEVICE static BallotScan take(const BlockGroup& block, Counts& counts, bool vote,
                                       unsigned mostPerWarp) {
    const unsigned inWarp = countBits(ballot(vote));
    if (block.lane() == 0) counts.ofWarp[block.warp()] = inWarp;
    const unsigned total = syncBlockCount(vote);

    unsigned earlier = block.warp() * mostPerWarp;
    if (total != 0 && total != block.warps() * mostPerWarp) {
      earlier = 0;
      VOTIVE_UNROLL(4)
      for (unsigned warp = 0; warp < block.warp(); ++warp) earlier += counts.ofWarp[warp];
    }
    return {warpUniform(total), earlier};
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
