// Any section, in rank order: the warps that have work take turns, and so do the lanes in each.
#pragma once

#include <votive/detail/block/context.cuh>
#include <votive/detail/group/ballot_scan.cuh>
#include <votive/detail/group/peers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Passes `turns` barriers. All lanes of a warp call `work()` before the one numbered `myTurn`.
template <class Work>
VOTIVE_DEVICE void takeWarpTurns(unsigned turns, unsigned myTurn, Work work) {
  const unsigned mine = warpUniform(myTurn);
  VOTIVE_UNROLL(1)
  for (unsigned turn = 0; turn < turns; ++turn) {
    if (turn == mine) work();
    collectiveBarrier();
  }
}

template <class Block, class Section>
VOTIVE_DEVICE void runInRankOrder(const Block& block, Section& section, bool active) {
  const LaneMask voters = ballot(active);
  const int place = detail::placeAmong(block, active ? voters : 0);
  const bool crowded = countBits(voters) > kWarpLanes / 2;

  auto& counts = block.template scratch<typename BallotScan<Block::kMaxWarps>::Counts>();
  const auto busyWarps = BallotScan<Block::kMaxWarps>::take(block, counts, active && place == 0, 1);
  detail::takeWarpTurns(busyWarps.total, voters != 0 ? busyWarps.inEarlierWarps : busyWarps.total,
                        [&] {
                          if (crowded) {
                            detail::runAllPlaces(place, section);
                          } else {
                            detail::runByPlace(place, section);
                          }
                        });
}

}  // namespace detail
VOTIVE_END_NAMESPACE
