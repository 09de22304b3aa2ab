// Trees of equal jobs, through the pool or with a fixed share of the roots for each thread.
#pragma once

#include "contest.cuh"
#include "small_job.cuh"

namespace bench::jobs {

// A forest has kRoots roots in each block. A job's result decides its number of children.

/// Nothing spawns: the best case of a fixed split.
struct Even {
  static constexpr unsigned kRoots = 16 * kThreads;

  __host__ __device__ static unsigned children(unsigned /*job*/, unsigned /*result*/) { return 0; }
};

/// As many jobs, but each is spawned by the one before.
struct EvenChains {
  static constexpr unsigned kRoots = kThreads;

  __host__ __device__ static unsigned children(unsigned job, unsigned /*result*/) {
    return job % 16 != 15 ? 1 : 0;
  }
};

/// A job has four children or none, and 0.94 on average. Three trees in four are one job, the mean
/// is 16, and the largest have thousands.
struct HeavyTailed {
  static constexpr unsigned kRoots = kThreads;

  __host__ __device__ static unsigned children(unsigned /*job*/, unsigned result) {
    return result >> 26 < 15 ? 4 : 0;
  }
};

// A job is a number. Its lowest four bits count generations, and the others are random.

__host__ __device__ inline unsigned rootOf(unsigned block, unsigned index) {
  return ((block << 16) + index + 1) << 4;
}

/// Does the job, passes its children to `spawn`, and returns its result.
template <class Forest, class Spawn>
__host__ __device__ unsigned perform(unsigned job, Spawn spawn) {
  const unsigned result = compute(job);
  VOTIVE_UNROLL(1)
  for (unsigned child = Forest::children(job, result); child != 0; --child) {
    spawn(((result + child) << 4) + ((job + 1) % 16));
  }
  return result;
}

constexpr unsigned kMostWaiting = 512;

/// Depth first, on a stack of the thread's own whose top is in a register. Returns the sum of the
/// results.
template <class Forest>
__host__ __device__ unsigned performTree(unsigned next, unsigned& jobs) {
  unsigned waiting[kMostWaiting];
  unsigned count = 0;
  unsigned sum = 0;
  while (true) {
    bool spawned = false;
    sum += perform<Forest>(next, [&](unsigned child) {
      if (spawned && count < kMostWaiting) waiting[count++] = next;
      next = child;
      spawned = true;
    });
    ++jobs;
    if (spawned) continue;
    if (count == 0) return sum;
    next = waiting[--count];
  }
}

template <class Forest>
const Reference& forestReference() {
  static const Reference kReference = referenceOf([](unsigned block, unsigned& digest) {
    unsigned jobs = 0;
    for (unsigned index = 0; index < Forest::kRoots; ++index) {
      digest += performTree<Forest>(rootOf(block, index), jobs);
    }
    return jobs;
  });
  return kReference;
}

template <class Forest>
__global__ void __launch_bounds__(kThreads, kResidentBlocks) splitRoots(unsigned* digests) {
  unsigned digest = 0;
  unsigned jobs = 0;
  VOTIVE_UNROLL(1)
  for (unsigned index = threadIdx.x; index < Forest::kRoots; index += kThreads) {
    digest += performTree<Forest>(rootOf(blockIdx.x, index), jobs);
  }
  addToDigest(digests, digest);
}

template <class Forest>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    poolJobs(unsigned* digests, votive::Span<unsigned> overflow) {
  __shared__ votive::JobPool<unsigned, 2048> pool;
  pool.init(overflow);
  unsigned digest = 0;
  pool.run(
      Forest::kRoots, [](unsigned index) { return rootOf(blockIdx.x, index); },
      [&](unsigned job) {
        digest += perform<Forest>(job, [](unsigned child) { pool.spawn(child); });
      });
  addToDigest(digests, digest);
}

template <class Forest>
struct FixedSplit {
  static constexpr const char* kName = "fixed split";

  static DigestTrial trial() { return {forestReference<Forest>(), splitRoots<Forest>}; }
};

template <class Forest>
struct Pool {
  static constexpr const char* kName = "JobPool";

  static DigestTrial trial() {
    return {forestReference<Forest>(), poolJobs<Forest>,
            votive::DeviceArray<unsigned>(fullGrid() * 8192)};
  }
};

template <class Forest>
void addForest(const std::string& name, std::optional<double> target) {
  compare<Pool<Forest>>("jobs/" + name, BestOf<FixedSplit<Forest>>{}, target);
}

constexpr unsigned kLoneJobs = 1000;

__host__ __device__ inline unsigned computeInTurn(unsigned x) {
  VOTIVE_UNROLL(1)
  for (unsigned job = 0; job < kLoneJobs; ++job) x = compute(x);
  return x;
}

static __global__ void workAlone(unsigned* digest) {
  if (threadIdx.x == 0) *digest = computeInTurn(threadIdx.y + 1);
}

inline void add() {
  addForest<HeavyTailed>("heavy-tailed", 3);
  addForest<Even>("even", 1 / 1.15);
  addForest<EvenChains>("even, all spawned", 0.7);

  // Its time in microseconds is that of one job in nanoseconds.
  enterTrial("jobs/1000 on a lone thread", [] {
    static const Reference kReference{{computeInTurn(1)}, kLoneJobs};
    return DigestTrial(kReference, workAlone);
  });
}

}  // namespace bench::jobs
