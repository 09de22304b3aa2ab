// Plain accesses that only the library's own barriers and fences put in order. Other builds check
// the values, but it takes ThreadSanitizer to miss a fence here; see tests/mutants.py.
#include <vector>

#include "support/atomics.cuh"
#include "support/simulator_test.cuh"

namespace test {
namespace {

using Ordering = SimulatorTest;

enum class Send { store, exchange, compareExchange, update, fetchAdd };
enum class Receive { load, exchange, compareExchange, update, fetchAdd };

template <class Flag>
struct Mailbox {
  int letter;
  alignas(8) Flag flag;
};

/// Each kind of call sees the flag at 1 only after the sender's.
template <class Flag>
__global__ void post(Mailbox<Flag>* box, Send send, Receive receive) {
  const votive::AtomicRef<Flag> flag(box->flag);
  const auto next = [](Flag old) { return static_cast<Flag>(old + 1); };
  Flag seen = 0;
  if (blockIdx.x == 0) {
    box->letter = 1;
    if (send == Send::store) flag.store(1);
    if (send == Send::exchange) flag.exchange(1);
    if (send == Send::compareExchange) flag.compareExchange(seen, 1);
    if (send == Send::update) flag.update(next);
    if (send == Send::fetchAdd) flag.fetchAdd(1);
    return;
  }
  while (seen == 0) {
    if (receive == Receive::load) seen = flag.load();
    if (receive == Receive::exchange) seen = flag.exchange(0);
    if (receive == Receive::compareExchange) flag.compareExchange(seen, 0);
    if (receive == Receive::update) seen = flag.fetchUpdate([](Flag) { return Flag{0}; });
    if (receive == Receive::fetchAdd) seen = flag.fetchAdd(0);
  }
  ++box->letter;
}

TEST_F(Ordering, EveryCallOfAnAtomicRefPublishesAndReceives) {
  for (int pair = 0; pair < 25; ++pair) {
    const auto send = static_cast<Send>(pair / 5);
    const auto receive = static_cast<Receive>(pair % 5);
    votive::sim::forEachSeed(4, [&] {
      return resultOf({2, 1}, post<unsigned>, send, receive).letter == 2 &&
             resultOf({2, 1}, post<unsigned char>, send, receive).letter == 2;
    });
  }
}

/// Whoever counts last reads what all others wrote before they counted.
__global__ void sumWhenLast(unsigned* sum, unsigned* count, unsigned* values) {
  const unsigned all = gridDim.x * threads();
  values[(blockIdx.x * threads()) + rank()] = 1;
  if (votive::AtomicRef<unsigned>(*count).fetchUpdate([](unsigned n) { return n + 1; }) + 1 < all) {
    return;
  }
  for (unsigned i = 0; i < all; ++i) *sum += values[i];
}

TEST_F(Ordering, LanesThatUpdateTogetherAllPublishAndReceive) {
  votive::sim::forEachSeed(10, [] {
    return resultOf({2, 8}, sumWhenLast, DeviceArray<unsigned>(1).data(),
                    DeviceArray<unsigned>(16).data()) == 16;
  });
}

/// The second block posts after lane 1 has loaded the flag, and leaves it as it was. So the update
/// succeeds, and only the lane that commits it acquires the letter.
__global__ void postDuringAnUpdate(Mailbox<unsigned>* box, unsigned* stage) {
  const votive::AtomicRef<unsigned> flag(box->flag);
  if (blockIdx.x == 0) {
    flag.update([&](unsigned old) {
      while (rank() == 1 && atomicMax(stage, 1U) != 2) continue;
      return old + 1;
    });
    if (rank() == 1) ++box->letter;
  } else if (rank() == 0) {
    while (atomicAdd(stage, 0U) != 1) continue;
    box->letter = 1;
    for (unsigned seen = 0; !flag.compareExchange(seen, seen);) continue;
    atomicExch(stage, 2U);
  }
}

TEST_F(Ordering, ALaneReceivesThroughTheLaneThatUpdatesForIt) {
  votive::sim::forEachSeed(10, [] {
    return resultOf({2, 2}, postDuringAnUpdate, DeviceArray<unsigned>(1).data()).letter == 2;
  });
}

__global__ void copyBetweenOtherWork(unsigned* worstFirst) {
  __shared__ votive::BlockPriorityQueue<unsigned, 64> queue;
  __shared__ unsigned best[64];
  queue.init();
  queue.tryPush(rank());
  queue.copyTo({best, 64});
  worstFirst[rank()] = best[63 - rank()];
}

TEST_F(Ordering, CopyToNeedsNoBarrierOnEitherSide) {
  const auto worstFirst = resultsOf(64, {1, 64}, copyBetweenOtherWork);
  for (unsigned i = 0; i < 64; ++i) EXPECT_EQ(worstFirst[i], i);
}

__global__ void spawnOneForEachLane(int* jobsOfLane) {
  __shared__ votive::JobPool<bool, 32> pool;
  pool.init();
  if (rank() == 0) pool.spawn(true);
  pool.run([&](bool isRoot) {
    for (int i = 0; isRoot && i < 32; ++i) pool.spawn(false);
    if (!isRoot) ++jobsOfLane[rank()];
  });
}

TEST_F(Ordering, EveryLaneSeesTheJobsThatItsWarpSpawned) {
  votive::sim::forEachSeed(
      10, [] { return resultsOf(32, {1, 32}, spawnOneForEachLane) == std::vector<int>(32, 1); });
}

__global__ void accumulateAfterOtherWork(unsigned* total) {
  alignas(16) __shared__ unsigned memory[256];
  memory[rank()] = rank();
  __syncthreads();
  const unsigned amount = memory[63 - rank()];
  const votive::BlockAccumulator<unsigned, votive::Sum> cache(
      memory, sizeof(memory), votive::Accumulator<unsigned, votive::Sum>({total, 1}, {}));
  cache.add(0, amount);
  cache.flush();
}

TEST_F(Ordering, ABlockAccumulatorTakesOverMemoryWithoutABarrier) {
  EXPECT_EQ(resultOf({1, 64}, accumulateAfterOtherWork), 63U * 64 / 2);
}

__global__ void storeBetweenOtherWork(int* cells) {
  using Tile = votive::TileLoader<int, 1, votive::Radius<0>, votive::TileShape<64>>;
  __shared__ Tile::TempStorage storage;
  const Tile tile(storage);
  tile(63 - static_cast<int>(rank())) = 1;
  tile.store({cells, {64}}, {0});
  ++cells[63 - rank()];
}

TEST_F(Ordering, StoringATileNeedsNoBarrierOnEitherSide) {
  EXPECT_EQ(resultsOf(64, {1, 64}, storeBetweenOtherWork), std::vector<int>(64, 2));
}

}  // namespace
}  // namespace test
