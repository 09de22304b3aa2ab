// The planner's candidates, which come in families that share a word and a widened halo.
#pragma once

#include <votive/detail/tile/coalescer.cuh>
#include <votive/detail/tile/tiling_checks.cuh>
#include <votive/tile/plan_goal.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The largest segment of any rule, and the alignment of an allocation.
inline constexpr std::size_t kRowAlignment = 256;

class PlanFamily {
 public:
  VOTIVE_HOST_DEVICE constexpr PlanFamily(const PlanGoal& goal, std::size_t wordBytes,
                                          std::size_t widenBytes)
      : goal_(goal), wordBytes_(wordBytes), before_(goal.before), step_(goal.tileMultiple) {
    const std::size_t unit = widenBytes / commonPower(goal.elementBytes, widenBytes);
    before_.x = roundUp(before_.x, unit);
    overlap_ = {before_.x + roundUp(goal.after.x, unit), before_.y + goal.after.y,
                before_.z + goal.after.z};
    step_.x *= unit / commonPower(step_.x, unit);
  }

  VOTIVE_HOST_DEVICE constexpr Halo before() const { return before_; }
  VOTIVE_HOST_DEVICE constexpr Halo overlap() const { return overlap_; }
  VOTIVE_HOST_DEVICE constexpr Cells smallestTile() const { return step_; }

  VOTIVE_HOST_DEVICE constexpr std::size_t windowBytes(Cells tile) const {
    return cappedProduct(withHalo(tile).count(), goal_.elementBytes);
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t threads(std::size_t windowBytes) const {
    return goal_.threads != 0 ? goal_.threads : windowBytes / wordBytes_;
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t blocksThatFit(std::size_t windowBytes) const {
    if (windowBytes > kMaxWindowWords || threads(windowBytes) > kMaxBlockThreads) return 0;
    return goal_.device.blocksThatFit(threads(windowBytes), windowBytes);
  }

  /// With rows that are padded only to whole windows.
  VOTIVE_HOST_DEVICE constexpr Tiling tiling(Cells tile, std::size_t windowBytes) const {
    const std::size_t element = goal_.elementBytes;
    return {withHalo(goal_.grid),
            withHalo(tile),
            tile,
            wordBytes_,
            element,
            (roundUp(goal_.grid.x, tile.x) + overlap_.x) * element,
            threads(windowBytes),
            (0 - (before_.x * element)) % kRowAlignment};
  }

 private:
  VOTIVE_HOST_DEVICE constexpr Cells withHalo(Cells cells) const {
    return {cells.x + overlap_.x, cells.y + overlap_.y, cells.z + overlap_.z};
  }

  const PlanGoal& goal_;
  std::size_t wordBytes_;
  Halo before_, overlap_;
  Cells step_;
};

/// Calls `visit` with each family that `goal` allows: the halo widened to a word, and to a segment.
template <class Visit>
VOTIVE_HOST_DEVICE constexpr void forEachFamily(const PlanGoal& goal, Visit&& visit) {
  const bool given = goal.wordBytes != 0;
  for (std::size_t word = given ? goal.wordBytes : kVectorBytes;; word /= 2) {
    const PlanFamily narrow(goal, word, maxOf(word, goal.widenBytes));
    const PlanFamily wide(goal, word, segmentBytes(goal.device.rule, word));
    visit(narrow);
    if (goal.widenBytes == 0 && wide.overlap().x != narrow.overlap().x) visit(wide);
    // Narrower words would save no halo.
    if (given || goal.elementBytes % word == 0) return;
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
