// The traffic of a whole tiling, in a time that does not depend on the size of its grid.
#pragma once

#include <votive/detail/tile/window_traffic.cuh>
#include <votive/tile/tiling.cuh>
#include <votive/tile/traffic.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The traffic of all blocks as they load their windows. It walks at most 32 windows, however many
/// there are.
///
///     constexpr votive::Tiling tiling{{1234, 1234}, {184, 20}, {176, 19}, 8};
///     static_assert(votive::countTraffic(tiling, votive::Coalescing::sectors).requests == 6825);
VOTIVE_HOST_DEVICE constexpr Traffic countTraffic(const Tiling& tiling, Coalescing rule) {
  detail::checkTiling(tiling, detail::Insist{});
  const detail::WindowStarts windows(tiling, rule);
  Traffic total;
  for (std::size_t word = 0; word < windows.size(); ++word) {
    if (windows[word] == 0) continue;
    const Traffic each = detail::windowTraffic(tiling, rule, word * tiling.wordBytes);
    total.requests += windows[word] * each.requests;
    total.transactions += windows[word] * each.transactions;
    total.bytesMoved += windows[word] * each.bytesMoved;
    total.bytesNeeded += windows[word] * each.bytesNeeded;
  }
  return total;
}

VOTIVE_END_NAMESPACE
