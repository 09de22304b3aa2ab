// Seeds, interleaving and waits that do end.
#include <algorithm>
#include <set>
#include <thread>
#include <vector>

#include "support/atomics.cuh"
#include "support/simulator_test.cuh"

namespace test {
namespace {

using Scheduler = SimulatorTest;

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

TEST_F(Scheduler, ExposesALostUpdate) { EXPECT_LT(resultOf({1, 64}, addWithoutExclusion), 64); }

__global__ void readWithoutBarrier(int* seen, int* written) {
  if (rank() == 0) *written = 1;
  for (int i = 0; i < 5; ++i) __syncwarp();
  if (rank() == 32) *seen = *written;
}

TEST_F(Scheduler, LetsWarpsDriftApart) {
  int early = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    votive::sim::options().seed = seed;
    early += 1 - resultOf({1, 64}, readWithoutBarrier, DeviceArray<int>(1).data());
  }
  EXPECT_GT(early, 0);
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
  slowAdd(*total, 1);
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

TEST_F(Scheduler, ALoopOnAVolatileLetsOthersRun) { EXPECT_EQ(resultOf({2, 4}, passABaton), 8); }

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

TEST_F(Scheduler, TheActiveMaskKeepsBranchesApart) {
  const auto masks = resultsOf(32, {1, 32}, findConvergedLanes);
  for (unsigned lane = 0; lane < 32; ++lane) {
    EXPECT_EQ(masks[lane] & (0xaaaaaaaaU >> lane % 2), 0U);
    EXPECT_GT(__popc(masks[lane]), 1);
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

TEST_F(Scheduler, DeviceMemoryIsTrackedAndReleased) {
  auto& heap = votive::detail::simulator::Heap::instance();
  const std::size_t before = heap.liveAllocations();
  {
    const DeviceArray<int> array(10);
    EXPECT_TRUE(heap.holds(array.data() + 4, 24));
    EXPECT_FALSE(heap.holds(array.data() + 4, 25));
    EXPECT_EQ(heap.liveAllocations(), before + 1);
  }
  EXPECT_EQ(heap.liveAllocations(), before);
}

}  // namespace
}  // namespace test
