// Work that starts from one job: GridJobPool beside the level-by-level techniques.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "grid_problems.cuh"
#include "grid_techniques.cuh"
#include "measure.cuh"

namespace bench::grid_jobs {

/// The digest of a tree of `jobs`. The CPU would take half a minute, so it is the fixed split's.
inline unsigned treeDigest(unsigned jobs) {
  const votive::DeviceArray<unsigned> digest(1);
  Known().solve(LopsidedTree{}, {0, jobs}, digest.data());
  return digest.getToHost(0);
}

template <class Technique>
struct TreeTrial {
  Technique technique;
  LopsidedTree tree;
  unsigned jobs;
  votive::DeviceArray<unsigned> digest = votive::DeviceArray<unsigned>(1);

  double updates() const { return jobs; }
  void run() const { technique.solve(tree, {0, jobs}, digest.data()); }
  bool right() const { return digest.getToHost(0) == treeDigest(jobs); }
};

/// Jobs that spawn nothing, all put into the pool from an array.
struct BacklogTrial {
  using Job = LopsidedTree::Job;

  votive::DeviceArray<Job> jobs;
  votive::GridJobPool<Job> pool{jobs.size()};
  votive::DeviceArray<unsigned> digest = votive::DeviceArray<unsigned>(1);

  static votive::DeviceArray<Job> leaves(unsigned count) {
    std::vector<Job> all(count);
    for (unsigned i = 0; i < count; ++i) all[i] = {i, 1};
    return {all.begin(), all.end()};
  }

  double updates() const { return static_cast<double>(jobs.size()); }

  void run() const {
    pool.spawn(jobs);
    votive::launch({gridOf(2), 2 * kThreads}, runPool<LopsidedTree>, LopsidedTree{1}, pool.view(),
                   digest.data());
  }

  bool right() const {
    return digest.getToHost(0) == treeDigest(static_cast<unsigned>(jobs.size()));
  }
};

/// A map on the device, and the distances from its middle.
struct Journey {
  unsigned source;
  std::vector<unsigned> distances;
  votive::DeviceArray<unsigned> firstRoad;
  votive::DeviceArray<Road> roads;

  Journey(const RoadMap& map, unsigned side)
      : source((side + 1) * (side / 2)),
        distances(map.distancesFrom(source)),
        firstRoad(map.firstRoad.begin(), map.firstRoad.end()),
        roads(map.roads.begin(), map.roads.end()) {}
};

template <class Technique>
struct RoadTrial {
  Technique technique;
  const Journey& journey;
  votive::DeviceArray<unsigned> distances = votive::DeviceArray<unsigned>(journey.distances.size());
  votive::DeviceArray<unsigned> jobs = votive::DeviceArray<unsigned>(1);

  double updates() const { return static_cast<double>(distances.size()); }

  void run() const {
    check(cudaMemsetAsync(distances.data(), 0xff, distances.size() * sizeof(unsigned)));
    check(cudaMemsetAsync(distances.data() + journey.source, 0, sizeof(unsigned)));
    technique.solve(ShortestPaths{journey.firstRoad.data(), journey.roads.data(), distances.data()},
                    {journey.source, 0}, jobs.data());
  }

  bool right() const {
    const votive::HostArray<unsigned> found = distances;
    return std::equal(found.begin(), found.end(), journey.distances.begin());
  }
};

constexpr const char* kPool = "GridJobPool";

/// Enters `trialOf(technique)` for each size of grid, and returns the techniques' names.
template <class Problem, class TrialOf>
std::vector<std::string> enterLevels(const std::string& scenario, Barrier barrier,
                                     const TrialOf& trialOf) {
  constexpr const char* kNames[] = {"launch and wait, grid ", "queued launches, grid ",
                                    "grid barrier, grid "};
  std::vector<std::string> names;
  for (const unsigned blocks : {2U, 4U, 8U}) {
    names.push_back(kNames[static_cast<int>(barrier)] + std::to_string(blocks));
    enterTrial(scenario + "/" + names.back(),
               [=] { return trialOf(Levels<Problem>(gridOf(blocks), barrier)); });
  }
  return names;
}

inline void addTree(const std::string& scenario, LopsidedTree tree, unsigned jobs,
                    std::optional<double> againstKnown, std::optional<double> againstLaunches) {
  const auto trialOf = [=](auto technique) {
    return TreeTrial<decltype(technique)>{std::move(technique), tree, jobs};
  };
  enterTrial(scenario + "/" + kPool, [=] {
    return trialOf(Pool<LopsidedTree>(gridOf(2), 2 * kThreads, votive::JobOrder::newestFirst));
  });
  enterTrial(scenario + "/known in advance", [=] { return trialOf(Known()); });
  Scoreboard::instance().add({scenario, kPool, {"known in advance"}, againstKnown});
  Scoreboard::instance().add({scenario, kPool,
                              enterLevels<LopsidedTree>(scenario, Barrier::launch, trialOf),
                              againstLaunches});
  Scoreboard::instance().add(
      {scenario, kPool, enterLevels<LopsidedTree>(scenario, Barrier::wait, trialOf), {}});
}

inline void addBacklog(const std::string& scenario, unsigned jobs) {
  enterTrial(scenario + "/" + kPool, [=] { return BacklogTrial{BacklogTrial::leaves(jobs)}; });
  enterTrial(scenario + "/known in advance", [=] { return TreeTrial<Known>{{}, {}, jobs}; });
  Scoreboard::instance().add({scenario, kPool, {"known in advance"}, {}});
}

inline void addRoads(const std::string& scenario, unsigned side, bool highways,
                     std::optional<double> target) {
  const auto trialOf = [=, journey = std::make_shared<std::optional<Journey>>()](auto technique) {
    if (!*journey) journey->emplace(RoadMap(side, highways), side);
    return RoadTrial<decltype(technique)>{std::move(technique), **journey};
  };
  enterTrial(scenario + "/" + kPool, [=] {
    return trialOf(Pool<ShortestPaths>(gridOf(4), kThreads, votive::JobOrder::oldestFirst));
  });
  std::vector<std::string> peers = enterLevels<ShortestPaths>(scenario, Barrier::launch, trialOf);
  for (const std::string& peer :
       enterLevels<ShortestPaths>(scenario, Barrier::cooperative, trialOf))
    peers.push_back(peer);
  Scoreboard::instance().add({scenario, kPool, peers, target});
}

inline void add() {
  addTree("tree/10^8, split 1:7", {3}, 100'000'000, 0.5, 2);
  addTree("tree/10^8, split 1:31", {5}, 100'000'000, 0.5, 2);
  addTree("tree/10^8, split 1:127", {7}, 100'000'000, 0.5, 2);
  addTree("tree/10^6, split 1:7", {3}, 1'000'000, {}, {});
  addBacklog("backlog/10^7", 10'000'000);
  addRoads("roads/2048^2", 2048, false, 1.5);
  addRoads("roads/2048^2, highways", 2048, true, 1.5);
  addRoads("roads/512^2", 512, false, {});
}

}  // namespace bench::grid_jobs
