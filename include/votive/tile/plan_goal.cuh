// What the planner is asked.
#pragma once

#include <votive/tile/device_limits.cuh>
#include <votive/tile/tiling.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A number of cells beside a tile, along each axis.
struct Halo {
  std::size_t x = 0, y = 0, z = 0;
};

/// A stencil that wants a tiling. The first output cell of the grid is aligned to 256 bytes.
/// `sidesPerDoubling` is 1, 2, 4, 8 or 16. A search tries widening the halo to a word and to a
/// segment, and pads rows to whole segments where that is cheaper.
struct PlanGoal {
  Cells grid;  ///< of output cells, at most 2^36
  std::size_t elementBytes = 4;
  Halo before = {};  ///< how far the stencil reaches towards lower indices
  Halo after = {};
  std::size_t threads = 0;     ///< which loop over the window's words; 0 for one thread a word
  Cells tileMultiple = {};     ///< such as one thread's outputs
  std::size_t wordBytes = 0;   ///< 0 to search
  std::size_t widenBytes = 0;  ///< the halo and the tile's width are multiples of this; 0 to search
  std::size_t sidesPerDoubling = 1;  ///< how finely to search; 1 for powers of two of the multiple
  DeviceLimits device = DeviceLimits::compute90();
};

/// The goal of a kernel that is compiled before its grid is known: 16-byte words, and a window that
/// fits in a `__shared__` variable. It assumes 512 cells a side, or 65536 in one dimension.
///
///     constexpr votive::Cells tile = votive::bestPlan(votive::stencilGoal(2, 4, {1, 1})).tile;
VOTIVE_HOST_DEVICE constexpr PlanGoal stencilGoal(std::size_t dimensions, std::size_t elementBytes,
                                                  Halo radius, std::size_t threads = 256,
                                                  Cells tileMultiple = {}) {
  detail::Insist{}(dimensions >= 1 && dimensions <= 3, "a grid has 1, 2 or 3 dimensions",
                   {"dimensions", dimensions}, {"most", 3});
  // A modest grid rules out tiles that would hang far over the edges of one.
  const Cells grids[] = {{1 << 16}, {512, 512}, {512, 512, 512}};
  PlanGoal goal{grids[dimensions - 1], elementBytes, radius, radius, threads, tileMultiple};
  goal.wordBytes = goal.widenBytes = detail::kVectorBytes;
  goal.device.sharedBytesPerBlock = 48 << 10;
  return goal;
}

VOTIVE_END_NAMESPACE
