#pragma once

#include <votive/core/span.cuh>
#include <votive/detail/tile/cost_model.cuh>
#include <votive/detail/tile/plan_family.cuh>
#include <votive/tile/plan.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Tries every tile of each family that it is given, and keeps the cheapest in order.
class PlanSearch {
 public:
  VOTIVE_HOST_DEVICE constexpr PlanSearch(const PlanGoal& goal, Span<Plan> room)
      : goal_(goal), plans_(room.data()), capacity_(room.size()) {}

  VOTIVE_HOST_DEVICE constexpr void operator()(const PlanFamily& family) {
    const Cells step = family.smallestTile();
    for (std::size_t z = step.z; z != 0; z = next(z, step.z, goal_.grid.z)) {
      for (std::size_t y = step.y; y != 0; y = next(y, step.y, goal_.grid.y)) {
        std::size_t x = step.x;
        while (x != 0 && tryTile(family, {x, y, z})) x = next(x, step.x, goal_.grid.x);
        if (x == step.x) break;  // taller tiles will not fit either
      }
    }
  }

  VOTIVE_HOST_DEVICE constexpr Span<Plan> ranking() const { return {plans_, size_}; }

 private:
  /// The next longer side, or 0 after one that covers the grid.
  VOTIVE_HOST_DEVICE constexpr std::size_t next(std::size_t side, std::size_t step,
                                                std::size_t grid) const {
    if (side >= minOf(grid, kMaxWindowWords)) return 0;
    return side + (step * ceilPowerOfTwo((side / step / (2 * goal_.sidesPerDoubling)) + 1));
  }

  /// Returns whether the tile fits the device. Its rows are padded to whole segments if that helps.
  VOTIVE_HOST_DEVICE constexpr bool tryTile(const PlanFamily& family, Cells tile) {
    const std::size_t bytes = family.windowBytes(tile);
    const std::size_t blocks = family.blocksThatFit(bytes);
    if (blocks == 0) return false;

    Plan plan{tile, family.before(), family.tiling(tile, bytes), bytes, blocks};
    plan.cost = costOf(plan, goal_);
    const std::size_t segment = segmentBytes(goal_.device.rule, plan.tiling.wordBytes);
    if (plan.tiling.pitchBytes % segment != 0) {
      Plan padded = plan;
      padded.tiling.pitchBytes = roundUp(plan.tiling.pitchBytes, segment);
      padded.cost = costOf(padded, goal_);
      if (padded.cost.total() < plan.cost.total()) plan = padded;
    }
    insert(plan);
    return true;
  }

  VOTIVE_HOST_DEVICE constexpr void insert(const Plan& plan) {
    std::size_t rank = size_;
    for (; rank > 0 && plan.cost.total() < plans_[rank - 1].cost.total(); --rank) {
      if (rank < capacity_) plans_[rank] = plans_[rank - 1];
    }
    if (rank < capacity_) plans_[rank] = plan;
    if (size_ < capacity_) ++size_;
  }

  const PlanGoal& goal_;
  Plan* plans_;
  std::size_t capacity_;
  std::size_t size_ = 0;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
