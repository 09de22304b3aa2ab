// The planner's cost function. All of its weights are here.
#pragma once

#include <votive/detail/tile/coalescer.cuh>
#include <votive/tile/plan.cuh>
#include <votive/tile/tiling_traffic.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// What a plan asks of a GPU. All but `occupancy` are for one output cell.
struct PlanWork {
  double bytes, requests, rows;
  double sharedBytes;  ///< a multiprocessor's shared memory, divided by its resident output cells
  double occupancy;    ///< the share of its threads that are resident
};

VOTIVE_HOST_DEVICE constexpr PlanCost planCost(PlanWork work) {
  // What a multiprocessor could copy in the life of a block, as a share of its shared memory, which
  // has grown roughly in step. Fitted to a 3 x 3 stencil on floats on an H200: 0.28 of copy speed
  // with 32 x 16 tiles and 4-byte words, 0.88 with 128 x 32 tiles and 16-byte words.
  constexpr double kLifetime = 0.22;

  // Estimates, which choose among plans of nearly equal traffic.
  constexpr double kRequestBytes = 24;
  constexpr double kRowBytes = 8;
  constexpr double kSlowdownAtHalfOccupancy = 0.1;

  // Latency hides behind the traffic while it is the smaller, and replaces it once it is larger.
  const double latency = kLifetime * work.sharedBytes;
  const double exposed = latency * latency / (latency + work.bytes);
  const double idle = work.bytes * kSlowdownAtHalfOccupancy * ((1 / work.occupancy) - 1);
  return {work.bytes, (kRequestBytes * work.requests) + (kRowBytes * work.rows), exposed + idle};
}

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

}  // namespace detail
VOTIVE_END_NAMESPACE
