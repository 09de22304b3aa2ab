#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "support/blocks.cuh"
#include "support/kernel_failure.cuh"

namespace test {
namespace {

using GridJobPools = DeviceTest;
using votive::JobOrder;

constexpr JobOrder kOrders[] = {JobOrder::newestFirst, JobOrder::oldestFirst};

struct Stretch {
  unsigned first;
  unsigned count;
};

/// With so few in shared memory, jobs take every way between the blocks.
using StretchPool = votive::GridJobPool<Stretch, 16>;

struct Survey {
  votive::Span<unsigned> visits;
  votive::Span<unsigned> notes;  ///< what a job's parent wrote, with a plain store
  unsigned* refusals;
  unsigned* faults;
};

enum class Start : unsigned char { onHost, inLastBlock };

/// A job visits its stretch's first cell, and splits the rest at random. It spawns one part, and
/// either spawns the other or goes on with it. Some spawn through a copy of the view.
__global__ void __launch_bounds__(1024)
    visitStretches(StretchPool::View pool, Survey survey, Start start) {
  const StretchPool::View copy = pool;
  const auto spawn = [&](Stretch stretch) {
    if (stretch.count == 0) return;
    survey.notes[stretch.first] = stretch.count;
    if (stretch.first % 7 == 0 ? copy.trySpawn(stretch) : pool.trySpawn(stretch)) return;
    atomicAdd(survey.refusals, 1U);
    for (unsigned i = 0; i < stretch.count; ++i) ++survey.visits[stretch.first + i];
  };
  const auto cells = static_cast<unsigned>(survey.visits.size());
  if (start == Start::inLastBlock && blockIdx.x == gridDim.x - 1 && rank() == threads() - 1)
    spawn({0, cells});

  pool.run([&](Stretch& stretch) {
    if (stretch.first != 0 && survey.notes[stretch.first] != stretch.count)
      atomicAdd(survey.faults, 1U);
    ++survey.visits[stretch.first];
    const unsigned left = scramble(stretch.first + 1) % stretch.count;
    spawn({stretch.first + 1, left});
    stretch = {stretch.first + 1 + left, stretch.count - 1 - left};
    if (stretch.count % 2 == 0) {
      spawn(stretch);
      return votive::JobStatus::done;
    }
    survey.notes[stretch.first] = stretch.count;
    return votive::JobStatus::unfinished;
  });

  if (start != Start::onHost) return;
  for (unsigned i = rank(); i < 64; i += threads()) {
    if (survey.visits[scramble(i + (64 * blockIdx.x)) % cells] != 1) atomicAdd(survey.faults, 1U);
  }
}

class Visits {
 public:
  explicit Visits(unsigned cells = kLight ? 600 : 300000) : visits_(cells), notes_(cells) {}

  void launch(const StretchPool& pool, const votive::LaunchConfig& config,
              Start start = Start::onHost, votive::StreamRef stream = {}) const {
    if (start == Start::onHost) pool.spawn({0, static_cast<unsigned>(visits_.size())}, stream);
    votive::launch(config, visitStretches, pool.view(),
                   Survey{visits_, notes_, counts_.data(), counts_.data() + 1}, start);
  }

  void forget(cudaStream_t stream) const {
    votive::detail::zeroOnStream("the test", visits_.data(), visits_.size() * sizeof(unsigned),
                                 stream);
  }

  /// Returns the number of jobs that found no room.
  unsigned expectOneEach() const {
    const std::vector<unsigned> found = toHost(visits_);
    EXPECT_EQ(std::count(found.begin(), found.end(), 1U), found.size());
    EXPECT_EQ(toHost(counts_)[1], 0U);
    return toHost(counts_)[0];
  }

 private:
  DeviceArray<unsigned> visits_;
  DeviceArray<unsigned> notes_;
  DeviceArray<unsigned> counts_ = DeviceArray<unsigned>(2);
};

unsigned visitWith(const StretchPool& pool, dim3 grid, dim3 block, Start start = Start::onHost) {
  SCOPED_TRACE(std::to_string(grid.x) + " of " + describe(block));
  const Visits visits(kLight ? 600 : std::min(300000U, 5000 * grid.x * volume(block)));
  visits.launch(pool, {grid, block}, start);
  EXPECT_EQ(pool.size(), 0U);
  return visits.expectOneEach();
}

TEST_F(GridJobPools, RunEveryJobOnceInBlocksOfAnyShape) {
  for (const JobOrder order : kOrders) {
    const StretchPool pool(300000, order);
    EXPECT_EQ(visitWith(pool, 1, 1), 0U);
    for (const dim3 block : blockShapes(1024))
      EXPECT_EQ(visitWith(pool, kLight ? 3 : 300, block), 0U);
    EXPECT_LT(pool.peak(), pool.capacity());
  }
}

TEST_F(GridJobPools, EndInAGridFarLargerThanTheDeviceHolds) {
  for (const JobOrder order : kOrders) {
    const StretchPool pool(300000, order);
    for (const Start start : {Start::onHost, Start::inLastBlock})
      EXPECT_EQ(visitWith(pool, kLight ? 40 : 100000, kLight ? 5 : 96, start), 0U);
  }
}

// The smallest rings also make puts and takes meet at one slot.
TEST_F(GridJobPools, HandBackTheJobsThatFindNoRoom) {
  for (const JobOrder order : kOrders) {
    for (const unsigned capacity : {1U, 4U, 7U}) {
      const StretchPool pool(capacity, order);
      EXPECT_GT(visitWith(pool, kLight ? 4 : 500, 40), 0U);
      EXPECT_EQ(pool.peak(), capacity);
    }
  }
}

TEST_F(GridJobPools, ShareTheDeviceWithAnotherKernel) {
  const votive::Stream streams[2];
  const StretchPool pools[] = {StretchPool(300000), StretchPool(300000, JobOrder::oldestFirst)};
  const Visits visits[2];
  for (unsigned i = 0; i < 2; ++i)
    visits[i].launch(pools[i], {kLight ? 6 : 1500 << (4 * i), 32, 0, streams[i]}, Start::onHost,
                     streams[i]);
  votive::synchronize();
  for (const Visits& each : visits) EXPECT_EQ(each.expectOneEach(), 0U);
}

#if defined(__CUDACC__)
TEST_F(GridJobPools, RunAgainAndAgainInAGraph) {
  const votive::Stream owner;
  const votive::StreamRef stream = owner;
  const StretchPool pool(300000);
  const Visits visits;
  cudaGraph_t graph{};
  cudaGraphExec_t runnable{};
  ASSERT_EQ(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
  visits.forget(stream.get());
  visits.launch(pool, {500, 64, 0, stream}, Start::onHost, stream);
  EXPECT_TRUE(contains(errorOf([&] { pool.peak(stream); }), "a graph cannot capture"));
  ASSERT_EQ(cudaStreamEndCapture(stream.get(), &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
  for (int run = 0; run < 3; ++run) {
    EXPECT_EQ(cudaGraphLaunch(runnable, stream.get()), cudaSuccess);
    votive::synchronize();
    EXPECT_EQ(visits.expectOneEach(), 0U);
  }
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
}
#endif

using NumberPool = votive::GridJobPool<unsigned>;

/// Job `n` spawns `2n` and `2n + 1` if they are under `end`. Records who ran it, and as which.
struct Doubling {
  unsigned end;
  unsigned* blockOf;
  unsigned* turnOf;
};

__global__ void doubleUp(NumberPool::View pool, Doubling doubling, unsigned runs) {
  unsigned turn = 0;
  for (unsigned run = 0; run < runs; ++run) {
    if (run != 0 && rank() == 0) pool.spawn(1);
    pool.run([&](unsigned n) {
      // The simulator would otherwise finish in the first slice of one block.
      if constexpr (votive::kSimulated) votive::detail::pauseFor(100);
      doubling.blockOf[n] = blockIdx.x;
      doubling.turnOf[n] = ++turn;
      for (unsigned child = 2 * n; child <= (2 * n) + 1 && child < doubling.end; ++child)
        pool.spawn(child);
    });
  }
}

struct Doubled {
  std::vector<unsigned> blockOf;
  std::vector<unsigned> turnOf;
};

Doubled doubled(const NumberPool& pool, const votive::LaunchConfig& config, unsigned end,
                unsigned runs = 1) {
  const DeviceArray<unsigned> blockOf(end);
  const DeviceArray<unsigned> turnOf(end);
  votive::launch(config, doubleUp, pool.view(), Doubling{end, blockOf.data(), turnOf.data()}, runs);
  return {toHost(blockOf), toHost(turnOf)};
}

TEST_F(GridJobPools, SpreadTheJobsOfOneRootOverAllBlocks) {
  const unsigned blocks = kLight ? 3 : 16;
  for (const JobOrder order : kOrders) {
    const NumberPool pool(1 << (kLight ? 13 : 20), order);
    pool.spawn(1);
    const Doubled jobs = doubled(pool, {blocks, kLight ? 8 : 64}, 1 << (kLight ? 13 : 20));
    EXPECT_EQ(std::count(jobs.turnOf.begin(), jobs.turnOf.end(), 0U), 1);
    for (unsigned block = 0; block < blocks; ++block)
      EXPECT_GT(std::count(jobs.blockOf.begin(), jobs.blockOf.end(), block), 1) << block;
  }
}

#if defined(VOTIVE_SIMULATOR)
__global__ void markBusyBlocks(NumberPool::View pool, unsigned* busy) {
  pool.run([&](unsigned depth) {
    atomicExch(&busy[blockIdx.x], 1U);
    for (unsigned child = 0; child < 2 && depth != 0; ++child) pool.spawn(depth - 1);
  });
}

// Otherwise the simulator could not show a race between the jobs of two blocks.
TEST_F(GridJobPools, TakeASmallTreeToASecondBlockUnderSomeSeed) {
  std::ptrdiff_t mostBlocks = 0;
  votive::sim::forEachSeed(10, [&] {
    const NumberPool pool(1 << 11);
    const DeviceArray<unsigned> busy(4);
    pool.spawn(10);
    votive::launch({4, 32}, markBusyBlocks, pool.view(), busy.data());
    const std::vector<unsigned> marks = toHost(busy);
    mostBlocks = std::max(mostBlocks, std::count(marks.begin(), marks.end(), 1U));
  });
  EXPECT_GT(mostBlocks, 1);
}
#endif

__global__ void countOwnJobs(NumberPool::View pool, unsigned* counts) {
  pool.run([&](unsigned /*job*/) { ++counts[threadIdx.x]; });
}

TEST_F(GridJobPools, GiveEveryThreadItsShareOfABacklog) {
  for (const JobOrder order : kOrders) {
    const NumberPool pool(640, order);
    pool.spawn(DeviceArray<unsigned>(640));
    const DeviceArray<unsigned> counts(64);
    votive::launch({1, 64}, countOwnJobs, pool.view(), counts.data());
    for (const unsigned count : toHost(counts)) EXPECT_GE(count, 9U);  // the last 64 are rationed
  }
}

TEST_F(GridJobPools, KeepTheChosenOrderOnOneThread) {
  const auto turns = [](JobOrder order) {
    const NumberPool pool(8, order);
    pool.spawn(1);
    return doubled(pool, {1, 1}, 8).turnOf;
  };
  EXPECT_EQ(turns(JobOrder::oldestFirst), (std::vector<unsigned>{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(turns(JobOrder::newestFirst), (std::vector<unsigned>{0, 1, 5, 2, 7, 6, 4, 3}));
}

TEST_F(GridJobPools, RunAgainInOneKernel) {
  const NumberPool pool(8, JobOrder::oldestFirst);
  EXPECT_EQ(doubled(pool, {1, 40}, 2, 4).turnOf[1], 3U);
}

__global__ void spawnAfterwards(NumberPool::View pool) {
  NumberPool::View copy = pool;
  pool.run([&](unsigned /*job*/) { copy = pool; });
  copy.spawn(rank());
}

TEST_F(GridJobPools, KeepWhatIsSpawnedAfterARunThroughACopyFromAJob) {
  const NumberPool pool(40);
  pool.spawn(DeviceArray<unsigned>(40));
  votive::launch({1, 40}, spawnAfterwards, pool.view());
  EXPECT_EQ(pool.size(), 40U);
}

__global__ void spawnDuringAnotherRun(NumberPool::View first, NumberPool::View second) {
  NumberPool::View copy = first;
  first.run([&](unsigned /*job*/) { copy = first; });
  second.run([&](unsigned job) {
    if (job == 0) copy.spawn(1);
  });
}

TEST_F(GridJobPools, KeepWhatACopyFromAJobSpawnsWhileAnotherPoolRuns) {
  const NumberPool first(40);
  const NumberPool second(40);
  first.spawn(DeviceArray<unsigned>(40));
  second.spawn(DeviceArray<unsigned>(40));
  votive::launch({1, 40}, spawnDuringAnotherRun, first.view(), second.view());
  EXPECT_EQ(first.size(), 40U);
  EXPECT_EQ(second.size(), 0U);
}

TEST_F(GridJobPools, ReturnAtOnceWithoutJobs) {
  EXPECT_EQ(doubled(NumberPool(1), {9, 33}, 4).turnOf, std::vector<unsigned>(4));
}

TEST_F(GridJobPools, TakeArraysOfJobsUpToTheirCapacity) {
  std::vector<unsigned> leaves(300);
  std::iota(leaves.begin(), leaves.end(), 300U);
  const DeviceArray<unsigned> jobs = toDevice(leaves);
  const NumberPool pool(300);
  pool.spawn(votive::Span<const unsigned>());
  pool.spawn(votive::Span<const unsigned>(jobs.data(), 10));
  EXPECT_EQ(pool.size(), 10U);
  pool.clear();
  EXPECT_EQ(pool.size() + pool.peak(), 0U);

  pool.spawn(jobs);
  EXPECT_EQ(pool.size(), 300U);
  const std::vector<unsigned> turns = doubled(pool, {2, 33}, 600).turnOf;
  for (unsigned n = 0; n < 600; ++n) EXPECT_EQ(turns[n] != 0, n >= 300) << n;
  EXPECT_EQ(pool.size(), 0U);
  EXPECT_EQ(pool.peak(), 300U);
}

TEST_F(GridJobPools, WorkInZeroedMemoryOfTheCallersOwn) {
  const DeviceArray<unsigned char> memory(NumberPool::View::bytesFor(5));
  const DeviceArray<unsigned> records(16);
  votive::launch({1, 1}, doubleUp, NumberPool::View(memory.data(), 5, JobOrder::oldestFirst),
                 Doubling{8, records.data(), records.data() + 8}, 2U);
  EXPECT_EQ(toHost(records)[15], 7U);
}

TEST_F(GridJobPools, RefuseWhatTheyCannotHold) {
  for (const std::size_t capacity : {std::size_t{0}, (std::size_t{1} << 30) + 1, ~std::size_t{0}})
    EXPECT_TRUE(contains(errorOf([=] { NumberPool{capacity}; }), "must be from 1 to 2^30"));

  NumberPool pool(2);
  EXPECT_TRUE(contains(errorOf([&] { pool.spawn(DeviceArray<unsigned>(3)); }),
                       "3 jobs exceed its capacity of 2"));
  const NumberPool heir = std::move(pool);
  EXPECT_EQ(heir.capacity(), 2U);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_TRUE(contains(errorOf([&] { pool.spawn(1); }), "has been moved from"));
}

using GridJobPoolsDeathTest = DeviceTest;

TEST_F(GridJobPoolsDeathTest, SpawnStopsTheKernelWhenFull) {
  expectKernelFailure(
      [] {
        const NumberPool pool(1);
        pool.spawn(1);
        pool.spawn(2);
      },
      "the GridJobPool is full: give it more capacity");
}

__global__ void runSharedView(NumberPool::View* pool) {
  pool->run([](unsigned /*job*/) {});
}

TEST_F(GridJobPoolsDeathTest, RunRefusesAViewThatThreadsShare) {
#if defined(VOTIVE_SIMULATOR)
  if (votive::detail::simulator::kAddressSanitizer) GTEST_SKIP() << "variables leave the stack";
#endif
  expectKernelFailure(
      [] {
        const NumberPool pool(1);
        const DeviceArray<NumberPool::View> shared = toDevice(std::vector{pool.view()});
        votive::launch({2, 32}, runSharedView, shared.data());
      },
      "threads cannot share a GridJobView");
}

}  // namespace
}  // namespace test
