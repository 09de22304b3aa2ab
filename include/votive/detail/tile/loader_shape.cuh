// Chooses a TileLoader's shape, and checks that it fits.
#pragma once

#include <votive/detail/tile/layout.cuh>
#include <votive/detail/tile/reach.cuh>
#include <votive/tile/planner.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The planner's first choice for a window of at most `room` bytes, or the smallest tile if none
/// fits.
template <class T, int Rank, class Radius>
VOTIVE_HOST_DEVICE constexpr Cells plannedTile(std::size_t room, std::size_t threads,
                                               Cells multiple) {
  using R = Reach<Rank, Radius>;
  PlanGoal goal = votive::stencilGoal(Rank, sizeof(T), {R::kX, R::kY, R::kZ}, threads, multiple);
  goal.device.sharedBytesPerBlock = room;
  return faultOf(goal) ? multiple : bestPlan(goal).tile;
}

template <class T, int Rank, class Radius, class Shape>
struct ShapeOfLoader {
  using Type = Shape;
};

/// Leaves room for a second buffer in the 48 KiB that `__shared__` variables can have.
template <class T, int Rank, class Radius>
struct ShapeOfLoader<T, Rank, Radius, PlannedShape> {
  static constexpr Cells kTile =
      detail::plannedTile<T, Rank, Radius>(24 << 10, 256, {kVectorCells<T>});
  using Type =
      TileShape<static_cast<int>(kTile.x), static_cast<int>(kTile.y), static_cast<int>(kTile.z)>;
};

/// The compiler names the template's arguments when it fails.
template <std::size_t WindowBytes,
          std::size_t MostBytes = DeviceLimits::compute90().sharedBytesPerBlock>
struct FitsSharedMemory {
  static_assert(WindowBytes <= MostBytes,
                "The tile with its halo has WindowBytes, and no GPU gives a block more shared "
                "memory than MostBytes. Take a smaller tile or radius.");
  static constexpr std::size_t kBytes = WindowBytes;
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
