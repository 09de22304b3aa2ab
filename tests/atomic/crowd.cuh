// Seeded launches for the property tests: who takes part, and on which target.
#pragma once

#include <string>
#include <vector>

#include "atomic/anywhere.cuh"
#include "support/blocks.cuh"

namespace test {

constexpr unsigned kMostThreads = 1024;
constexpr unsigned kMostTargets = 100;

struct Crowd {
  unsigned blocks;
  dim3 block;
  unsigned targets;
  Activity activity;
  unsigned seed;

  __host__ __device__ unsigned blockThreads() const { return block.x * block.y * block.z; }
  unsigned size() const { return blocks * blockThreads(); }
  votive::LaunchConfig config() const { return {blocks, block}; }

  /// A random number for each thread of the grid and each `purpose`.
  __host__ __device__ unsigned draw(unsigned thread, unsigned purpose) const {
    return scramble(scramble(thread + 1) + (seed << 8) + purpose);
  }

  __host__ __device__ bool takesPart(unsigned thread) const {
    return isActive(activity, thread % blockThreads(), blockThreads(),
                    seed + (thread / blockThreads()));
  }

  /// Every third crowd takes the targets in turn, so that lanes differ if there are enough.
  __host__ __device__ unsigned target(unsigned thread, unsigned purpose = 0) const {
    return (seed % 3 == 0 ? thread + purpose : draw(thread, purpose)) % targets;
  }
};

inline std::string describe(const Crowd& crowd) {
  return "crowd " + std::to_string(crowd.seed) + ": " + std::to_string(crowd.blocks) + " of " +
         describe(crowd.block) + " on " + std::to_string(crowd.targets) + " targets";
}

/// The last two have more blocks than the device holds at once.
inline std::vector<Crowd> awkwardCrowds() {
  const std::vector<dim3> shapes = blockShapes(kLight ? 128 : kMostThreads);
  const std::vector<unsigned> targets{1, 2, 7, 48, kMostTargets};
  std::vector<Crowd> crowds;
  for (unsigned seed = 0; seed < (kLight ? 16 : 110); ++seed) {
    const unsigned random = scramble(seed + 1);
    const auto activity = static_cast<Activity>(seed / shapes.size() % 2 * (seed % kActivities));
    crowds.push_back({1 + (random % (kLight ? 3 : 40)), shapes[seed % shapes.size()],
                      targets[seed % targets.size()], activity, seed});
  }

  const dim3 block = kLight ? dim3(5, 3) : dim3(11, 3);
  const unsigned mostBlocksEach = kLight ? 1 : 32;
  const auto resident =
      mostBlocksEach * static_cast<unsigned>(votive::detail::multiprocessors("test"));
  crowds.push_back({(2 * resident) + 1, block, 1, Activity::all, 1000});
  crowds.push_back({(2 * resident) + 1, block, 7, Activity::half, 1001});
  return crowds;
}

}  // namespace test
