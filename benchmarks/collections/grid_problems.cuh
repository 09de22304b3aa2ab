// Work that starts from one job and spreads. A problem's `perform(job, spawn)` does one job, and
// returns its part of a digest. Every technique calls the same.
#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>
#include <vector>
#include <votive/arch.cuh>

#include "small_job.cuh"

namespace bench::grid_jobs {

/// A job is a range of numbers. It computes on the first, and splits the others so that one part in
/// `2^skew` goes to one child, and the rest to the other.
struct LopsidedTree {
  struct alignas(8) Job {
    unsigned first, count;
  };

  unsigned skew;

  template <class Spawn>
  __device__ unsigned perform(Job job, Spawn spawn) const {
    const unsigned result = compute(job.first);
    const unsigned rest = job.count - 1;
    const unsigned few = (rest + (result >> (32 - skew))) >> skew;  // rounded up or down at random
    if (rest != few) spawn(Job{job.first + 1 + few, rest - few});
    if (few != 0) spawn(Job{job.first + 1, few});
    return result;
  }
};

struct alignas(8) Road {
  unsigned to, length;
};

inline constexpr unsigned kUnreached = ~0U;
inline constexpr unsigned kMostRoads = 4;

/// A job is a junction with the distance at which it was reached. It is stale if a shorter way has
/// been found since.
struct ShortestPaths {
  struct alignas(8) Job {
    unsigned junction, distance;
  };

  const unsigned* firstRoad;
  const Road* roads;
  unsigned* distances;

  /// All loads, and then all atomics, are under way together.
  template <class Spawn>
  __device__ unsigned perform(Job job, Spawn spawn) const {
    const unsigned first = __ldg(firstRoad + job.junction);
    unsigned count = __ldg(firstRoad + job.junction + 1) - first;
    if (votive::scoped::load<votive::Order::relaxed>(distances + job.junction) < job.distance)
      count = 0;

    Job offers[kMostRoads] = {};
    unsigned before[kMostRoads] = {};
    VOTIVE_UNROLL(kMostRoads)
    for (unsigned i = 0; i < kMostRoads; ++i) {
      if (i >= count) continue;
      const uint2 road = __ldg(reinterpret_cast<const uint2*>(roads + first + i));
      offers[i] = {road.x, job.distance + road.y};
    }
    VOTIVE_UNROLL(kMostRoads)
    for (unsigned i = 0; i < kMostRoads; ++i) {
      if (i < count) before[i] = atomicMin(distances + offers[i].junction, offers[i].distance);
    }
    VOTIVE_UNROLL(kMostRoads)
    for (unsigned i = 0; i < kMostRoads; ++i) {
      if (offers[i].distance < before[i]) spawn(offers[i]);
    }
    return 1;
  }
};

/// Junctions on a square grid. Seven streets in ten exist, which gives a junction 2.8 as in real
/// networks, and they are from 100 to 999 long. With `highways`, every 64th line is whole and three
/// times as fast.
struct RoadMap {
  std::vector<unsigned> firstRoad{0};
  std::vector<Road> roads;

  RoadMap(unsigned side, bool highways) {
    for (unsigned junction = 0; junction < side * side; ++junction) {
      const unsigned x = junction % side;
      const unsigned y = junction / side;
      const auto connect = [&](unsigned to, bool across) {
        const unsigned random = mix((2 * std::min(junction, to)) + (across ? 1 : 2));
        const bool fast = highways && (across ? y : x) % 64 == 0;
        const unsigned length = 100 + (random / 10 % 900);
        if (fast || random % 10 < 7) roads.push_back({to, fast ? length / 3 : length});
      };
      if (y != 0) connect(junction - side, false);
      if (x != 0) connect(junction - 1, true);
      if (x + 1 != side) connect(junction + 1, true);
      if (y + 1 != side) connect(junction + side, false);
      firstRoad.push_back(static_cast<unsigned>(roads.size()));
    }
  }

  /// By Dijkstra's algorithm.
  std::vector<unsigned> distancesFrom(unsigned source) const {
    using Entry = std::pair<unsigned, unsigned>;
    std::vector<unsigned> distances(firstRoad.size() - 1, kUnreached);
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    open.emplace(distances[source] = 0, source);
    while (!open.empty()) {
      const auto [distance, junction] = open.top();
      open.pop();
      if (distance != distances[junction]) continue;
      for (unsigned i = firstRoad[junction]; i < firstRoad[junction + 1]; ++i) {
        const auto [to, length] = roads[i];
        if (distance + length < distances[to]) open.emplace(distances[to] = distance + length, to);
      }
    }
    return distances;
  }
};

}  // namespace bench::grid_jobs
