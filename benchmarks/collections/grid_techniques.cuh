// Ways to do all jobs of a problem on the whole GPU: the pool, and level by level as is usual
// without it. A technique's `solve(problem, root, digest)` adds the jobs' results to `*digest`.
#pragma once

#include <cooperative_groups.h>

#include <votive/algorithm/grid_job_pool.cuh>
#include <votive/runtime.cuh>

#include "measure.cuh"
#include "small_job.cuh"

namespace bench::grid_jobs {

inline constexpr unsigned kThreads = 256;
inline constexpr unsigned kResidentBlocks = 8;
inline constexpr std::size_t kCapacity = 1 << 25;

inline unsigned gridOf(unsigned blocksPerMultiprocessor) {
  return blocksPerMultiprocessor *
         static_cast<unsigned>(votive::detail::multiprocessors("benchmark"));
}

/// Every thread calls.
__device__ inline void addUp(unsigned* digest, unsigned part) {
  for (int distance = 16; distance != 0; distance /= 2)
    part += __shfl_xor_sync(~0U, part, distance);
  if (threadIdx.x % 32 == 0 && part != 0) atomicAdd(digest, part);
}

template <class Problem, class Job = typename Problem::Job>
__global__ void __launch_bounds__(2 * kThreads, 2)
    runPool(Problem problem, votive::GridJobView<Job> pool, unsigned* digest) {
  unsigned sum = 0;
  pool.run([&](Job job) { sum += problem.perform(job, [&](Job next) { pool.spawn(next); }); });
  addUp(digest, sum);
}

template <class Problem>
class Pool {
  using Job = typename Problem::Job;

 public:
  Pool(unsigned blocks, unsigned threads, votive::JobOrder order)
      : blocks_(blocks), threads_(threads), pool_(kCapacity, order) {}

  void solve(const Problem& problem, Job root, unsigned* digest) const {
    pool_.spawn(root);
    votive::launch({blocks_, threads_}, runPool<Problem>, problem, pool_.view(), digest);
  }

 private:
  unsigned blocks_;
  unsigned threads_;
  votive::GridJobPool<Job> pool_;
};

/// Two levels' jobs, and three counts: the one that is read, the one that grows, and the one that
/// is cleared meanwhile.
template <class Job>
struct Frontiers {
  Job* jobs;
  unsigned* counts;

  __device__ Job* jobsOf(unsigned level) const { return jobs + (level % 2 * kCapacity); }
  __host__ __device__ unsigned* countOf(unsigned level) const { return counts + (level % 3); }
};

template <class Job>
__global__ void startLevels(Frontiers<Job> frontiers, Job root) {
  frontiers.jobs[0] = root;
  for (unsigned level = 0; level < 3; ++level) *frontiers.countOf(level) = level == 0 ? 1 : 0;
}

/// Does a level's `count` jobs. A block gathers its children in shared memory, and appends them
/// with one atomic.
template <class Problem, class Job>
__device__ unsigned doLevel(const Problem& problem, Frontiers<Job> frontiers, unsigned level,
                            unsigned count) {
  constexpr unsigned kMostChildren = 4;
  __shared__ Job children[kMostChildren * kThreads];
  __shared__ unsigned spawned, gathered, start;
  if (threadIdx.x == 0) spawned = 0;
  if (threadIdx.x == 0 && blockIdx.x == 0) *frontiers.countOf(level + 2) = 0;
  __syncthreads();

  unsigned sum = 0;
  for (unsigned first = blockIdx.x * kThreads; first < count; first += gridDim.x * kThreads) {
    if (first + threadIdx.x < count) {
      sum += problem.perform(frontiers.jobsOf(level)[first + threadIdx.x],
                             [](Job next) { children[atomicAdd(&spawned, 1U)] = next; });
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      gathered = spawned;
      spawned = 0;
      start = atomicAdd(frontiers.countOf(level + 1), gathered);
      if (start + gathered > kCapacity) __trap();
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < gathered; i += kThreads)
      frontiers.jobsOf(level + 1)[start + i] = children[i];
    __syncthreads();
  }
  return sum;
}

template <class Problem, class Job>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    runLevel(Problem problem, Frontiers<Job> frontiers, unsigned level, unsigned* digest) {
  addUp(digest, doLevel(problem, frontiers, level, *frontiers.countOf(level)));
}

template <class Problem, class Job>
__global__ void __launch_bounds__(kThreads, kResidentBlocks)
    runLevels(Problem problem, Frontiers<Job> frontiers, unsigned* digest) {
  unsigned sum = 0;
  for (unsigned level = 0, count = 1; count != 0; count = *frontiers.countOf(++level)) {
    sum += doLevel(problem, frontiers, level, count);
    cooperative_groups::this_grid().sync();
  }
  addUp(digest, sum);
}

enum class Barrier {
  wait,         ///< the host asks after each level whether any job is left
  launch,       ///< the host queues 32 levels before it asks whether any job is left
  cooperative,  ///< one kernel, with a barrier for the grid
};

template <class Problem>
class Levels {
  using Job = typename Problem::Job;

 public:
  Levels(unsigned blocks, Barrier barrier) : blocks_(blocks), barrier_(barrier) {}

  void solve(Problem problem, Job root, unsigned* digest) const {
    Frontiers<Job> frontiers{jobs_.data(), counts_.data()};
    votive::launch({1, 1}, startLevels<Job>, frontiers, root);
    if (barrier_ == Barrier::cooperative) {
      void* arguments[] = {&problem, &frontiers, static_cast<void*>(&digest)};
      check(cudaLaunchCooperativeKernel(runLevels<Problem, Job>, blocks_, kThreads, arguments));
      return;
    }
    const unsigned queued = barrier_ == Barrier::wait ? 1 : 32;
    for (unsigned level = 0; level % queued != 0 || counts_.getToHost(level % 3) != 0; ++level)
      votive::launch({blocks_, kThreads}, runLevel<Problem, Job>, problem, frontiers, level,
                     digest);
  }

 private:
  unsigned blocks_;
  Barrier barrier_;
  votive::DeviceArray<Job> jobs_{2 * kCapacity, votive::noInit};
  votive::DeviceArray<unsigned> counts_ = votive::DeviceArray<unsigned>(3);
};

/// The jobs of a tree of `count`, known in advance and split evenly.
static __global__ void __launch_bounds__(kThreads, kResidentBlocks)
    runKnown(unsigned count, unsigned* digest) {
  unsigned sum = 0;
  VOTIVE_UNROLL(1)
  for (unsigned i = (blockIdx.x * kThreads) + threadIdx.x; i < count; i += gridDim.x * kThreads)
    sum += compute(i);
  addUp(digest, sum);
}

struct Known {
  template <class Tree>
  void solve(Tree /*tree*/, typename Tree::Job root, unsigned* digest) const {
    votive::launch({gridOf(kResidentBlocks), kThreads}, runKnown, root.count, digest);
  }
};

}  // namespace bench::grid_jobs
