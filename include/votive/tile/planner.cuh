// Searches for the tilings that cost the least.
#pragma once

#include <votive/tile/plan_cost.cuh>
#include <votive/tile/plan_family.cuh>
#include <votive/tile/tiling_traffic.cuh>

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

namespace detail {

VOTIVE_HOST_DEVICE constexpr double ratio(std::size_t a, std::size_t b) {
  return static_cast<double>(a) / static_cast<double>(b);
}

/// Behind a cache, a sector that two warps share is fetched once, so whole rows can be counted.
/// They are taken to start equally often at each offset that they can.
VOTIVE_HOST_DEVICE constexpr Traffic cachedTraffic(const Tiling& t, Cells tiles) {
  const std::size_t rowBytes = t.window.x * t.elementBytes;
  const std::size_t rows = t.window.y * t.window.z;
  const std::size_t windows = tiles.x * tiles.y * tiles.z;
  const std::size_t across = tiles.x > 1 ? t.stride.x * t.elementBytes : 0;
  const std::size_t down = rows * tiles.y * tiles.z > 1 ? t.pitchBytes : 0;
  const std::size_t grain = commonPower(across | down, kSectorBytes);
  const std::size_t moved =
      windows * rows * (roundUp((t.baseOffset % grain) + rowBytes, grain) + kSectorBytes - grain);
  return {windows * ceilDiv(rows * rowBytes, 2 * kHalfWarp * t.wordBytes), moved / kSectorBytes,
          moved, windows * rows * rowBytes};
}

VOTIVE_HOST_DEVICE constexpr PlanCost costOf(const Plan& plan, const PlanGoal& goal) {
  const Tiling& t = plan.tiling;
  const DeviceLimits& device = goal.device;
  const Cells tiles = t.tiles();
  const Traffic traffic =
      device.rule == Coalescing::sectors ? cachedTraffic(t, tiles) : countTraffic(t, device.rule);
  const std::size_t cells = goal.grid.x * goal.grid.y * goal.grid.z;
  const std::size_t blocks = tiles.x * tiles.y * tiles.z;
  return planCost(
      {ratio(traffic.bytesMoved + (cells * t.elementBytes), cells), ratio(traffic.requests, cells),
       ratio(blocks * t.window.y * t.window.z, cells),
       ratio(device.sharedBytesPerMultiprocessor, plan.residentBlocks) * ratio(blocks, cells),
       ratio(plan.residentBlocks * t.threads, device.residentThreads)});
}

/// Names the part of the cost in which `plan` differs most from `other`, in the total's direction.
VOTIVE_HOST_DEVICE constexpr const char* compare(PlanCost plan, PlanCost other) {
  if (plan.total() == other.total()) return "ties for first";
  const bool better = plan.total() < other.total();
  const double sign = better ? -1 : 1;
  const double traffic = sign * (plan.traffic - other.traffic);
  const double overhead = sign * (plan.overhead - other.overhead);
  const double waiting = sign * (plan.waiting - other.waiting);
  if (traffic >= maxOf(overhead, waiting)) {
    return better ? "moves fewer bytes than the next" : "moves more bytes";
  }
  if (overhead >= waiting) {
    return better ? "fewer requests or rows than the next" : "more requests or rows";
  }
  return better ? "hides more latency than the next" : "hides less latency";
}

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

/// Fills `room` with the cheapest plans for `goal`, best first, and returns the part that it used.
///
///     votive::Plan room[8];
///     for (const votive::Plan& plan : votive::rankPlans(goal, room)) std::puts(plan.reason);
VOTIVE_HOST_DEVICE constexpr Span<Plan> rankPlans(const PlanGoal& goal, Span<Plan> room) {
  detail::checkGoal(goal, detail::Insist{});
  detail::PlanSearch search(goal, room);
  detail::forEachFamily(goal, search);
  const Span<Plan> plans = search.ranking();
  for (std::size_t rank = 0; rank < plans.size(); ++rank) {
    plans[rank].reason = plans.size() == 1
                             ? "the lowest cost"
                             : detail::compare(plans[rank].cost, plans[rank == 0 ? 1 : 0].cost);
  }
  return plans;
}

/// The cheapest plan for `goal`. For a `stencilGoal`, it is quick enough for a constant expression.
VOTIVE_HOST_DEVICE constexpr Plan bestPlan(const PlanGoal& goal) {
  Plan room[2] = {};
  return rankPlans(goal, room)[0];
}

VOTIVE_END_NAMESPACE
