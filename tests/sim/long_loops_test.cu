// Calls that change nothing are a spin only if a thread can wait with them.
#include <vector>
#include <votive/algorithm/combine_by_key.cuh>

#include "support/simulator_test.cuh"

namespace test {
namespace {

class LongLoops : public SimulatorTest {
 protected:
  LongLoops() { votive::sim::options().spinLimit = 100; }

  // More than the longest slice, after which the simulator looks for spins.
  static constexpr int kTrips = kFindsRaces ? 1000 : 40'000;
};

__global__ void keepTheFirst(int* best, int trips) {
  __shared__ votive::BlockPriorityQueue<int, 1> queue;
  queue.init();
  for (int i = 0; i < trips; ++i) queue.pushKeepingBest(7 - i, threadIdx.x == 0);
  for (int i = 0; i < trips; ++i) queue.tryPush(i);
  for (int i = 0; i < trips && queue.full(); ++i) best[threadIdx.x] = queue.top();
}

TEST_F(LongLoops, OverAFullQueueAreWork) {
  EXPECT_EQ(resultsOf(2, {1, 2}, keepTheFirst, kTrips), (std::vector<int>{7, 7}));
}

__global__ void raiseOften(short* flag, int trips) {
  for (int i = 0; i < trips; ++i) votive::AtomicRef<short>(*flag).store(1);
}

TEST_F(LongLoops, OfStoresAreWork) {
  EXPECT_EQ(resultsOf(1, {1, 1}, raiseOften, kTrips), std::vector<short>{1});
}

struct Highest {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a < b ? b : a;
  }
};

__global__ void findExtremes(short* found, int trips) {
  const votive::Span<short> table(found, 3);
  for (int i = 0; i < trips; ++i) votive::AtomicRef<short>(found[0]).fetchMin(-7);
  for (int i = 0; i < trips; ++i) votive::Accumulator(table, Highest{}, 0).add(1, 7);

  using Cache = votive::BlockAccumulator<short, Highest, 4>;
  __shared__ Cache::TempStorage storage;
  const Cache cache(storage, votive::Accumulator(table, Highest{}, 0));
  for (int i = 0; i < trips; ++i) cache.add(2, 7);
  cache.flush();
}

TEST_F(LongLoops, OfValuesThatDoNotWinAreWork) {
  EXPECT_EQ(resultsOf(3, {1, 1}, findExtremes, kTrips), (std::vector<short>{-7, 7, 7}));
}

TEST_F(LongLoops, InCombineByKeyAreWork) {
  votive::sim::options().residentBlocks = 1;
  const DeviceArray<int> keys(std::size_t{2} * kTrips);
  const DeviceArray<short> sevens = toDevice(std::vector<short>(keys.size(), 7));
  for (const std::size_t size : {1U, 1U << 17}) {
    const DeviceArray<short> ours(size);
    const DeviceArray<int> known(size);
    votive::combineByKey(keys, sevens, ours, Highest{}, 0);
    votive::combineByKey(keys, sevens, known, votive::Max{});
    EXPECT_EQ(ours.getToHost(0), 7);
    EXPECT_EQ(known.getToHost(0), 7);
  }
}

__global__ void loadForEver(int* flag) {
  while (votive::AtomicRef<int>(*flag).load() == 0) {
  }
}

TEST_F(LongLoops, OfLoadsAreASpin) {
  EXPECT_TRUE(contains(errorOf([] { resultOf({1, 2}, loadForEver); }), "repeats an atomic"));
}

__global__ void popForEver() {
  __shared__ votive::BlockQueue<int, 1> queue;
  queue.init();
  for (int value = 0; !queue.tryPop(value);) {
  }
}

TEST_F(LongLoops, OfTryPopAreASpin) {
  EXPECT_TRUE(contains(errorOf([] { votive::launch({1, 2}, popForEver); }), "repeats an atomic"));
}

}  // namespace
}  // namespace test
