// Calls that change nothing are a spin only if a thread can wait with them.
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
