// An early estimate of a tiling's cost, kept for comparison.
#pragma once

#include <votive/tile/tiling_traffic.cuh>

VOTIVE_BEGIN_NAMESPACE

struct CookeEstimate {
  std::size_t strict = 0;
  std::size_t lenient = 0;
};

/// Andrew Cooke's estimate of a tiling's transactions (2008), for comparison with `countTraffic`.
/// It overcounts, because it charges every thread as if a half-warp began there: 1 if the 16 words
/// from that thread's on stay in one segment of 16 words, or else 16 (strict) or the two segments
/// that they touch (lenient). The window is rounded up to whole half-warps. Even a perfect
/// half-warp, which takes one transaction, is thus charged 1 + 15 x 16 = 241, or 1 + 15 x 2 = 31.
///
///     votive::cookeEstimate({{1234, 1234}, {184, 20}, {176, 19}, 8}).strict;  // 3180010
VOTIVE_HOST_DEVICE constexpr CookeEstimate cookeEstimate(const Tiling& tiling) {
  detail::checkTiling(tiling, detail::Insist{});
  const detail::WindowStarts windows(tiling, Coalescing::strict);
  const detail::WindowLayout layout(tiling);
  const std::size_t words = detail::roundUp(tiling.windowWords(), detail::kHalfWarp);

  std::size_t aligned = 0;
  for (std::size_t word = 0; word < words; ++word) {
    const std::size_t place = layout.offset(word) / tiling.wordBytes % windows.size();
    aligned += windows[(windows.size() - place) % windows.size()];
  }
  const std::size_t straddling = (words * tiling.tiles().count()) - aligned;
  return {aligned + (detail::kHalfWarp * straddling), aligned + (2 * straddling)};
}

VOTIVE_END_NAMESPACE
