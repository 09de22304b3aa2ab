// What makes a PlanGoal one that has a plan.
#pragma once

#include <votive/detail/tile/plan_family.cuh>
#include <votive/detail/tile/tiling_checks.cuh>
#include <votive/tile/plan_goal.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// With windows of at most kMaxWindowWords bytes, this keeps every plan countable.
inline constexpr std::size_t kMaxPlannedCells = kMaxCount / kMaxWindowWords;

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkGoalAxis(std::size_t grid, std::size_t reach,
                                                std::size_t multiple, Require& require) {
  return require(grid != 0 && multiple != 0, "the grid and the tile multiple must not be empty",
                 {"grid", grid}, {"multiple", multiple}) &&
         require(maxOf(reach, multiple) <= kMaxWindowWords,
                 "the halo or the tile multiple is too large for shared memory", {"halo", reach},
                 {"multiple", multiple});
}

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkGoalFields(const PlanGoal& g, Require& require) {
  const std::size_t mostThreads = minOf(g.device.threadsPerBlock, kMaxBlockThreads);
  return detail::checkElement(g.elementBytes, require) &&
         (g.wordBytes == 0 || detail::checkWord(g.wordBytes, require)) &&
         require(g.widenBytes == 0 || kRowAlignment % g.widenBytes == 0,
                 "a halo widens to a power of two up to 256 bytes", {"widenBytes", g.widenBytes},
                 {"most", kRowAlignment}) &&
         require(g.sidesPerDoubling != 0 && 16 % g.sidesPerDoubling == 0,
                 "a side doubles in 1, 2, 4, 8 or 16 steps",
                 {"sidesPerDoubling", g.sidesPerDoubling}, {"most", 16}) &&
         require(g.threads <= mostThreads, "a block has more threads than the device allows",
                 {"threads", g.threads}, {"most", mostThreads}) &&
         detail::checkGoalAxis(g.grid.x, maxOf(g.before.x, g.after.x), g.tileMultiple.x, require) &&
         detail::checkGoalAxis(g.grid.y, maxOf(g.before.y, g.after.y), g.tileMultiple.y, require) &&
         detail::checkGoalAxis(g.grid.z, maxOf(g.before.z, g.after.z), g.tileMultiple.z, require) &&
         require(g.grid.count() <= kMaxPlannedCells, "the grid has too many cells to plan for",
                 {"cells", g.grid.count()}, {"most", kMaxPlannedCells});
}

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkGoal(const PlanGoal& goal, Require&& require) {
  if (!detail::checkGoalFields(goal, require)) return false;
  bool fits = false;
  std::size_t bytes = kMaxSize;
  std::size_t threads = kMaxSize;
  detail::forEachFamily(goal, [&](const PlanFamily& family) {
    const std::size_t smallest = family.windowBytes(family.smallestTile());
    fits = fits || family.blocksThatFit(smallest) != 0;
    bytes = minOf(bytes, smallest);
    threads = minOf(threads, family.threads(smallest));
  });
  const std::size_t room = minOf(goal.device.sharedBytesPerBlock, kMaxWindowWords);
  return require(bytes <= room, "even the smallest window is too large for shared memory",
                 {"window bytes", bytes}, {"most", room}) &&
         require(threads <= goal.device.threadsPerBlock,
                 "even the smallest window has more words than a block has threads: set threads",
                 {"words", threads}, {"most", goal.device.threadsPerBlock}) &&
         require(fits, "even the smallest block is too large for a multiprocessor",
                 {"window bytes", bytes}, {"threads", threads});
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
