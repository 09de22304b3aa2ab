// Seeds, interleaving and waits that do end.
#include <algorithm>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "support/atomics.cuh"
#include "support/simulator_test.cuh"

namespace test {
namespace {

class Scheduler : public SimulatorTest {
 protected:
  void SetUp() override { votive::sim::options().lockStep = false; }
};

class RacingKernels : public Scheduler {
 protected:
  void SetUp() override {
    if (kFindsRaces) GTEST_SKIP() << "races on purpose";
    Scheduler::SetUp();
  }
};

__global__ void recordArrivals(unsigned* order, unsigned* next) {
  order[atomicAdd(next, 1U)] = (blockIdx.x * blockDim.x) + threadIdx.x;
}

std::vector<unsigned> arrivals(std::uint64_t seed) {
  votive::sim::options().seed = seed;
  return resultsOf(6 * 64, {6, 64}, recordArrivals, DeviceArray<unsigned>(1).data());
}

TEST_F(Scheduler, ASeedReplaysAndOthersDiffer) {
  std::set<std::vector<unsigned>> orders;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_EQ(arrivals(seed), arrivals(seed));
    orders.insert(arrivals(seed));
  }
  EXPECT_EQ(orders.size(), 10U);
}

int changesOfBlock(const std::vector<unsigned>& order) {
  int changes = 0;
  for (std::size_t i = 1; i < order.size(); ++i)
    changes += order[i] / 64 != order[i - 1] / 64 ? 1 : 0;
  return changes;
}

TEST_F(Scheduler, InterleavesResidentBlocksAndOnlyThose) {
  int changes = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) changes += changesOfBlock(arrivals(seed));
  EXPECT_GT(changes, 10 * 5);
  votive::sim::options().residentBlocks = 1;
  EXPECT_EQ(changesOfBlock(arrivals(1)), 5);
}

__global__ void addWithoutExclusion(int* total) { slowAdd(*total, 1); }

TEST_F(RacingKernels, ExposesALostUpdate) { EXPECT_LT(resultOf({1, 64}, addWithoutExclusion), 64); }

__global__ void readWithoutBarrier(int* seen, int* written) {
  if (rank() == 0) *written = 1;
  for (int i = 0; i < 5; ++i) __syncwarp();
  if (rank() == 32) *seen = *written;
}

TEST_F(RacingKernels, LetsWarpsDriftApart) {
  int early = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    votive::sim::options().seed = seed;
    early += 1 - resultOf({1, 64}, readWithoutBarrier, DeviceArray<int>(1).data());
  }
  EXPECT_GT(early, 0);
}

__global__ void addAcrossAShuffle(int* totals, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    const int before = __shfl_sync(~0U, totals[round], 0);
    if (rank() % 32 == 0) totals[round] = before + 1;
  }
}

TEST_F(RacingKernels, ChangesWarpsBetweenShufflesEvenLateInALaunch) {
  const auto totals = resultsOf(5000, {1, 64}, addAcrossAShuffle, 5000);
  EXPECT_GT(std::count(totals.begin(), totals.begin() + 500, 1), 100);
  EXPECT_GT(std::count(totals.end() - 500, totals.end(), 1), 100);
}

__global__ void keepOwnShared(unsigned* faults) {
  __shared__ unsigned owner;
  if (rank() == 0) owner = blockIdx.x;
  for (int i = 0; i < 200; ++i) {
    __syncthreads();
    if (owner != blockIdx.x) atomicAdd(faults, 1U);
  }
}

TEST_F(Scheduler, EachBlockHasItsOwnSharedMemory) {
  EXPECT_EQ(resultOf({20, 8}, keepOwnShared), 0U);
}

__global__ void addUnderSpinLock(int* total, int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  slowAdd(*total, 1);
  __threadfence();
  atomicExch(lock, 0);
}

TEST_F(Scheduler, ASpinLockThatIsReleasedIsNoEndlessSpin) {
  votive::sim::options().spinLimit = 100;
  EXPECT_EQ(resultOf({6, 40}, addUnderSpinLock, DeviceArray<int>(1).data()), 240);
}

__global__ void passABaton(int* last) {
  volatile int* baton = last;
  const auto me = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  while (*baton != me) continue;
  *baton = me + 1;
}

TEST_F(RacingKernels, ALoopOnAVolatileLetsOthersRun) { EXPECT_EQ(resultOf({2, 4}, passABaton), 8); }

__global__ void leaveBeforeTheBarrier(int* counts) {
  if (rank() % 3 == 0) return;
  counts[rank()] = __syncthreads_count(1) + __popc(__ballot_sync(~0U, 1));
}

TEST_F(Scheduler, NobodyWaitsForAThreadThatHasFinished) {
  EXPECT_EQ(resultsOf(6, {1, 6}, leaveBeforeTheBarrier), (std::vector<int>{0, 8, 8, 0, 8, 8}));
}

__global__ void findConvergedLanes(unsigned* masks) {
  if (rank() % 2 == 0) {
    masks[rank()] = __activemask();
  } else {
    masks[rank()] = __activemask() | 0U;
  }
}

TEST_F(Scheduler, TheActiveMaskIsAnySubsetOfABranch) {
  std::set<int> sizes;
  votive::sim::forEachSeed(100, [&] {
    const auto masks = resultsOf(32, {1, 32}, findConvergedLanes);
    for (unsigned lane = 0; lane < 32; ++lane) {
      EXPECT_EQ(masks[lane] & (0xaaaaaaaaU >> lane % 2), 0U);
      EXPECT_EQ(masks[lane],
                masks[static_cast<unsigned>(__ffs(static_cast<int>(masks[lane]))) - 1]);
      sizes.insert(__popc(masks[lane]));
    }
  });
  EXPECT_EQ(sizes.count(16), 1U);
  EXPECT_GT(sizes.size(), 4U);
}

TEST_F(Scheduler, InLockStepTheActiveMaskIsTheWholeBranch) {
  votive::sim::options().lockStep = true;
  const auto masks = resultsOf(32, {1, 32}, findConvergedLanes);
  for (unsigned lane = 0; lane < 32; ++lane) EXPECT_EQ(masks[lane], 0x55555555U << lane % 2);
}

__global__ void waitForThread(int* flag, unsigned writer) {
  if (rank() == writer) {
    atomicExch(flag, 1);
  } else if (rank() == 0) {
    while (atomicAdd(flag, 0) == 0) __nanosleep(10);
  }
}

__global__ void meetFromTwoLines(int* cell) {
  if (rank() == 0) __syncwarp();
  if (rank() != 0) __syncwarp();
  atomicAdd(cell, 1);
}

TEST_F(Scheduler, InLockStepOnlyOtherWarpsMakeProgress) {
  votive::sim::options().spinLimit = 100;
  const auto waitFor = [](unsigned writer) {
    return errorOf(
        [=] { votive::sim::forEachSeed(20, [=] { resultOf({1, 33}, waitForThread, writer); }); });
  };
  EXPECT_EQ(waitFor(1), "no error");
  EXPECT_EQ(resultOf({1, 2}, meetFromTwoLines), 2);

  votive::sim::options().lockStep = true;
  EXPECT_EQ(waitFor(32), "no error");
  EXPECT_TRUE(contains(waitFor(1), "thread (1, 0, 0): starved"));
  EXPECT_TRUE(contains(errorOf([] { resultOf({1, 2}, meetFromTwoLines); }), "deadlock"));
}

__global__ void sleepByRank(unsigned* order) {
  __nanosleep((threads() - rank()) * 1'000'000);
  order[1 + atomicAdd(order, 1U)] = rank();
}

TEST_F(Scheduler, TheShorterSleepEndsFirst) {
  EXPECT_EQ(resultsOf(5, {1, 4}, sleepByRank), (std::vector<unsigned>{4, 3, 2, 1, 0}));
}

__global__ void readFreshShared(unsigned* words) {
  words[blockIdx.x] = std::exchange(votive::dynamicShared<unsigned>()[0], 0);
}

TEST_F(Scheduler, EveryBlockFindsOtherGarbageInDynamicSharedMemory) {
  const auto words = resultsOf(9, {9, 1, sizeof(unsigned)}, readFreshShared);
  EXPECT_EQ(std::set<unsigned>(words.begin(), words.end()).size(), 9U);
}

__shared__ unsigned outsideAKernel;

template <class T>
__global__ void readStaticShared(T* words) {
  __shared__ T cells[100];
  words[2 * blockIdx.x] = std::exchange(cells[99], 0);
  words[(2 * blockIdx.x) + 1] = std::exchange(outsideAKernel, 0);
}

TEST_F(Scheduler, EveryLaunchFindsGarbageInStaticSharedMemory) {
  for (int launch = 0; launch < 2; ++launch) {
    for (const unsigned word : resultsOf(8, {4, 1}, readStaticShared<unsigned>))
      EXPECT_NE(word, 0U);
  }
}

TEST_F(Scheduler, HostThreadsMayLaunchAtOnce) {
  const auto expected = arrivals(1);
  const auto launchOften = [&] {
    for (int i = 0; i < 10; ++i) {
      EXPECT_EQ(resultsOf(6 * 64, {6, 64}, recordArrivals, DeviceArray<unsigned>(1).data()),
                expected);
    }
  };
  std::thread other(launchOften);
  launchOften();
  other.join();
}

}  // namespace
}  // namespace test
