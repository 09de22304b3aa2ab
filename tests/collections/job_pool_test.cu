#include <algorithm>
#include <vector>

#include "support/blocks.cuh"
#include "support/kernel_failure.cuh"

namespace test {
namespace {

using JobPools = DeviceTest;

/// The squares of the next row that the queens so far attack.
struct Board {
  unsigned columns = 0;
  unsigned rising = 0;
  unsigned falling = 0;

  __device__ unsigned safe(unsigned all) const { return all & ~(columns | rising | falling); }

  __device__ Board with(unsigned squares) const {
    const unsigned queen = squares & (0U - squares);
    return {columns | queen, (rising | queen) << 1, (falling | queen) >> 1};
  }
};

#if defined(VOTIVE_SIMULATOR)
unsigned completions(Board board, unsigned all) {
  unsigned count = board.columns == all ? 1 : 0;
  for (unsigned safe = board.safe(all); safe != 0; safe &= safe - 1) {
    count += completions(board.with(safe), all);
  }
  return count;
}
#endif

__global__ void queens(unsigned* solutions, unsigned n, votive::Span<Board> overflow) {
  __shared__ votive::JobPool<Board, 256> pool;
  pool.init(overflow);
  if (rank() == 0) pool.spawn({});
  const unsigned all = (1U << n) - 1;
  pool.run([&](Board board) {
#if defined(VOTIVE_SIMULATOR)
    if (n > 8 && __popc(board.columns) == 4) {  // 856189 jobs would take it minutes
      atomicAdd(solutions, completions(board, all));
      return;
    }
#endif
    if (board.columns == all) atomicAdd(solutions, 1U);
    for (unsigned safe = board.safe(all); safe != 0; safe &= safe - 1) pool.spawn(board.with(safe));
  });
}

TEST_F(JobPools, SolveNQueensFromOneRoot) {
  const DeviceArray<Board> overflow(1 << 16);
  EXPECT_EQ(resultOf({1, 100}, queens, 8U, overflow), 92U);
  if (kFindsRaces) return;
  EXPECT_EQ(resultOf({1, 256}, queens, 12U, overflow), 14200U);
}

struct Range {
  unsigned first;
  unsigned count;
};

struct Census {
  votive::Span<unsigned> visits;  ///< an equal share for each block
  votive::Span<unsigned> refusals;
  votive::Span<unsigned> faults;
};

/// Visits each of the block's cells once in each of two runs. A job visits its range's first cell,
/// and splits the rest at random. It spawns one part, and either spawns the other or goes on with
/// it.
template <std::size_t Capacity>
__global__ void __launch_bounds__(1024)
    visitAll(Census census, unsigned roots, votive::Span<Range> overflow) {
  __shared__ votive::JobPool<Range, Capacity> pool;
  pool.init(overflow);
  const auto cells = static_cast<unsigned>(census.visits.size() / (gridDim.x * gridDim.y));
  const unsigned base = cells * (blockIdx.x + (gridDim.x * blockIdx.y));
  const auto spawn = [&](Range range) {
    if (range.count == 0 || pool.trySpawn(range)) return;
    atomicAdd(&census.refusals[0], 1U);
    for (unsigned i = 0; i < range.count; ++i) ++census.visits[range.first + i];
  };
  const auto work = [&](Range& range) {
    ++census.visits[range.first];
    const unsigned left = scramble(range.first) % range.count;
    spawn({range.first + 1, left});
    range = {range.first + 1 + left, range.count - 1 - left};
    if (range.count % 2 == 1) return votive::JobStatus::unfinished;
    spawn(range);
    return votive::JobStatus::done;
  };
  const auto expectVisits = [&](unsigned visits) {
    for (unsigned i = rank(); i < cells; i += threads()) {
      if (census.visits[base + i] != visits || pool.size() != 0) atomicAdd(&census.faults[0], 1U);
    }
  };

  if (rank() == threads() - 1) spawn({base, cells});
  pool.run(work);
  expectVisits(1);
  const unsigned each = cells / roots;
  pool.run(roots, [&](unsigned root) { return Range{base + (root * each), each}; }, work);
  expectVisits(2);
}

/// Returns the number of jobs that found no room.
template <std::size_t Capacity = 4>
unsigned refusalsOf(dim3 grid, dim3 block, unsigned roots, votive::Span<Range> overflow) {
  const unsigned lightCells = Capacity == 4 ? 300 : 6000;
  const DeviceArray<unsigned> visits(volume(grid) * (kLight ? lightCells : 30000));
  const DeviceArray<unsigned> refusals(1);
  const DeviceArray<unsigned> faults(1);
  votive::launch({grid, block}, visitAll<Capacity>, Census{visits, refusals, faults}, roots,
                 overflow);
  const std::vector<unsigned> found = toHost(visits);
  EXPECT_EQ(std::count(found.begin(), found.end(), 2U), found.size()) << describe(block);
  EXPECT_EQ(toHost(faults)[0], 0U) << describe(block);
  return toHost(refusals)[0];
}

TEST_F(JobPools, RunEveryJobOnceInBlocksOfAnyShape) {
  const DeviceArray<Range> overflow(30000);
  for (const dim3 block : blockShapes(1024)) EXPECT_EQ(refusalsOf(1, block, 50, overflow), 0U);
}

TEST_F(JobPools, HandBackTheJobsThatFindNoRoom) {
  for (const dim3 block : blockShapes(128)) EXPECT_GT(refusalsOf(1, block, 3, {}), 0U);
}

// With room for four jobs a thread, each thread has a pocket.
TEST_F(JobPools, PassJobsThroughPocketsWhetherFullOrNot) {
  const DeviceArray<Range> overflow(30000);
  EXPECT_EQ(refusalsOf<132>(1, 33, 50, overflow), 0U);
  EXPECT_GT(refusalsOf<132>(1, {11, 3}, 3, {}), 0U);
}

TEST_F(JobPools, ShareTheOverflowAmongTheBlocks) {
  constexpr unsigned kUntouched = 123456789;
  const auto overflow = toDevice(std::vector<Range>((6 * 10) + 5, {kUntouched, 0}));
  EXPECT_GT(refusalsOf({3, 2}, 64, 100, overflow), 0U);
  const std::vector<Range> after = toHost(overflow);
  for (unsigned i = 0; i < after.size(); ++i) EXPECT_EQ(after[i].first == kUntouched, i >= 60) << i;
}

/// Runs `count` jobs that each spawn `children` that spawn nothing, and counts them for each warp.
__global__ void fanOut(unsigned* jobsOfWarp, int count, int children) {
  __shared__ votive::JobPool<int, 4> pool;
  pool.init();
  pool.run(
      static_cast<std::size_t>(count), [=](unsigned) { return children; },
      [&](int more) {
        atomicAdd(&jobsOfWarp[rank() / 32], 1U);
        for (int i = 0; i < more; ++i) pool.spawn(0);
      });
}

TEST_F(JobPools, ReturnAtOnceWithoutJobs) {
  EXPECT_EQ(resultsOf(2, {1, 33}, fanOut, 0, 0), std::vector<unsigned>(2));
}

TEST_F(JobPools, HoldExactlyTheirCapacity) { EXPECT_EQ(resultOf({1, 32}, fanOut, 1, 4), 5U); }

using PocketedPool = votive::JobPool<unsigned, 200>;

/// One thread fills the pool before the run, or one job does while the other warp is idle.
__global__ void fillUp(unsigned* counts, bool inJob, votive::Span<unsigned> overflow) {
  __shared__ PocketedPool pool;
  pool.init(overflow);
  const auto fill = [&] {
    while (pool.trySpawn(counts[0] + 1)) ++counts[0];
  };
  if (rank() == 0 && !inJob) {
    fill();
    if (pool.size() != pool.capacity()) counts[0] = 0;
  }
  pool.run(
      inJob ? 1 : 0, [](unsigned) { return 0U; },
      [&](unsigned job) {
        if (job != 0) {
          atomicAdd(&counts[1], job);
          return;
        }
        for (unsigned next = 1; next <= pool.capacity(); ++next) pool.spawn(next);
      });
}

TEST_F(JobPools, CountThePocketsTowardsTheirCapacity) {
  const DeviceArray<unsigned> overflow(7);
  for (const unsigned block : {33U, 50U}) {
    EXPECT_EQ(resultsOf(2, {1, block}, fillUp, false, overflow),
              (std::vector<unsigned>{207, 207 * 208 / 2}));
    EXPECT_EQ(resultsOf(2, {1, block}, fillUp, true, overflow)[1], 207U * 208 / 2);
  }
}

/// A binary tree of jobs from one root.
__global__ void spread(unsigned* jobsOfWarp, int depth) {
  __shared__ votive::JobPool<int, 4096> pool;
  pool.init();
  if (rank() == 0) pool.spawn(depth);
  pool.run([&](int levels) {
    atomicAdd(&jobsOfWarp[rank() / 32], 1U);
    for (int child = 0; child < 2 && levels > 0; ++child) pool.spawn(levels - 1);
  });
}

TEST_F(JobPools, WakeTheWarpsThatFoundNothingAtFirst) {
  const int depth = kLight ? 11 : 16;
  const std::vector<unsigned> jobs = resultsOf(3, {1, 96}, spread, depth);
  EXPECT_EQ(jobs[0] + jobs[1] + jobs[2], (2U << depth) - 1);
  EXPECT_GT(*std::min_element(jobs.begin(), jobs.end()), 0U);
}

using JobPoolsDeathTest = DeviceTest;

TEST_F(JobPoolsDeathTest, SpawnStopsTheKernelWhenFull) {
  expectKernelFailure([] { resultOf({1, 32}, fanOut, 1, 5); }, "the JobPool is full: give init");
}

TEST_F(JobPoolsDeathTest, ANegativeCountStopsTheKernel) {
  expectKernelFailure([] { resultOf({1, 32}, fanOut, -1, 0); }, "run takes from 0 to");
}

#if VOTIVE_CHECKS
__global__ void askBeforeInit(std::size_t* answer, bool forSize) {
  __shared__ votive::JobPool<int, 4> pool;
  *answer = forSize ? pool.size() : pool.capacity();
}

TEST_F(JobPoolsDeathTest, ChecksNoticeAQuestionBeforeInit) {
  for (const bool forSize : {false, true}) {
    expectKernelFailure([=] { resultOf({1, 1}, askBeforeInit, forSize); }, "used before its init");
  }
}
#endif

}  // namespace
}  // namespace test
