// What the planner answers.
#pragma once

#include <votive/tile/geometry.cuh>
#include <votive/tile/plan_cost.cuh>
#include <votive/tile/plan_goal.cuh>

VOTIVE_BEGIN_NAMESPACE

/// One way to tile a stencil.
struct Plan {
  Cells tile;     ///< the output cells of a block
  Halo before;    ///< the window's cells before the tile, after widening
  Tiling tiling;  ///< the window, word, pitch and threads
  std::size_t sharedBytes = 0;
  std::size_t residentBlocks = 0;  ///< on a multiprocessor, if registers do not run out first
  PlanCost cost = {};
  const char* reason = "";  ///< how it compares with the first; for the first, with the second
};

VOTIVE_END_NAMESPACE
