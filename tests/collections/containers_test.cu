// BlockStack, BlockQueue and BlockPriorityQueue.
#include <cmath>
#include <numeric>

#include "collections/linearizable.cuh"
#include "collections/script.cuh"
#include "support/kernel_failure.cuh"
#include "support/values.cuh"

namespace test {
namespace {

struct Stack {
  template <class T, std::size_t Capacity, class Compare = void>
  using Of = votive::BlockStack<T, Capacity>;
  using Std = std::stack<Item>;
  static constexpr Discipline kDiscipline = Discipline::lastIn;
  static constexpr const char* kName = "Stack";
};

struct Queue {
  template <class T, std::size_t Capacity, class Compare = void>
  using Of = votive::BlockQueue<T, Capacity>;
  using Std = std::queue<Item>;
  static constexpr Discipline kDiscipline = Discipline::firstIn;
  static constexpr const char* kName = "Queue";
};

struct PriorityQueue {
  template <class T, std::size_t Capacity, class Compare = votive::Less>
  using Of = votive::BlockPriorityQueue<T, Capacity, Compare>;
  using Std = StdPriorityQueue;
  static constexpr Discipline kDiscipline = Discipline::greatest;
  static constexpr const char* kName = "PriorityQueue";
};

template <class Kind>
using Scripted = typename Kind::template Of<Item, 300, ByKey>;

template <class Kind>
using Containers = DeviceTest;
using Kinds = ::testing::Types<Stack, Queue, PriorityQueue>;
TYPED_TEST_SUITE(Containers, Kinds, ByName);

struct Overfill {
  bool pushed;
  int popped;
  bool wasFull;
  bool wasEmpty;
};

template <class Container>
__global__ void overfillTwice(Overfill* results) {
  __shared__ Container container;
  container.init();
  for (unsigned round = 0; round < 2; ++round) {
    Overfill& result = results[(round * threads()) + rank()];
    result.pushed = container.push(static_cast<int>(rank() * 3 % 32));
    result.wasFull = container.full() && !container.empty() && container.size() == 8;
    if (!container.pop(result.popped)) result.popped = -1;
    result.wasEmpty = container.empty() && !container.full() && container.size() == 0;
  }
}

TYPED_TEST(Containers, EightOf32FitAndThenItWorksAsNew) {
  const auto results =
      resultsOf(64, {1, 32}, overfillTwice<typename TypeParam::template Of<int, 8>>);
  for (int i = 0; i < 64; ++i) {
    const int rank = i % 32;
    const Overfill& result = results[static_cast<std::size_t>(i)];
    const int popped = 3 * (TypeParam::kDiscipline == Discipline::firstIn ? rank : 7 - rank);
    EXPECT_EQ(result.pushed, rank < 8) << i;
    EXPECT_EQ(result.popped, rank < 8 ? popped : -1) << i;
    EXPECT_TRUE(result.wasFull && result.wasEmpty) << i;
  }
}

TYPED_TEST(Containers, SeededMixesEqualTheStandardLibrary) {
  std::vector<Verb> verbs(9, Verb::push);
  verbs.insert(verbs.end(), 8, Verb::pop);
  verbs.push_back(Verb::clear);
  if (TypeParam::kDiscipline == Discipline::greatest) {
    verbs.insert(verbs.end(), 6, Verb::pushKeepingBest);
    verbs.insert(verbs.end(), {Verb::prune, Verb::keepBest});
  }
  unsigned seed = 0;
  for (const dim3 block : blockShapes(1024)) {
    const unsigned steps = kLight ? 8 + (3000 / (volume(block) + 10)) : 2000;
    expectSameAs<Scripted<TypeParam>, typename TypeParam::Std>(randomSteps(steps, ++seed, verbs),
                                                               block);
  }
}

constexpr unsigned kCallsPerThread = 4;
constexpr unsigned kCallers = 8;

/// Four lanes of a full warp and four of a partial one push and pop at random.
template <class Container>
__global__ void record(Call* calls, unsigned seed) {
  __shared__ Container container;
  __shared__ unsigned time;
  if (rank() == 0) time = 0;
  container.init();
  if (rank() % 32 >= kCallers / 2) return;
  const unsigned caller = (rank() / 32 * kCallers / 2) + (rank() % 32);
  for (unsigned i = caller * kCallsPerThread; i < (caller + 1) * kCallsPerThread; ++i) {
    const unsigned random = scramble((seed << 8) + i);
    Call call{random % 2 == 0, false, static_cast<int>((random >> 20 << 8) + i), 0, 0};
    call.start = atomicAdd(&time, 1U);
    __threadfence_block();
    call.succeeded = call.pushes ? container.tryPush(call.value) : container.tryPop(call.value);
    __threadfence_block();
    call.end = atomicAdd(&time, 1U);
    calls[i] = call;
  }
}

TYPED_TEST(Containers, DivergentHistoriesAreLinearizable) {
  std::set<std::pair<bool, bool>> outcomes;
  for (unsigned seed = 1; seed <= 60; ++seed) {
    const auto calls = resultsOf(kCallers * kCallsPerThread, {1, 36},
                                 record<typename TypeParam::template Of<int, 3>>, seed);
    for (const Call& call : calls) outcomes.emplace(call.pushes, call.succeeded);
    EXPECT_TRUE(History(calls, TypeParam::kDiscipline, 3).linearizable()) << "seed " << seed;
  }
  EXPECT_EQ(outcomes.size(), 4U) << "full and empty must both occur";
}

TEST(History, RejectsWhatNoOrderExplains) {
  const auto holds = [](Discipline discipline, std::vector<Call> calls) {
    return History(std::move(calls), discipline, 2).linearizable();
  };
  const Call pushOne{true, true, 1, 0, 1};
  const Call popOne{false, true, 1, 6, 7};
  EXPECT_TRUE(holds(Discipline::lastIn, {pushOne, {true, true, 2, 0, 3}, popOne}));
  EXPECT_FALSE(holds(Discipline::lastIn, {pushOne, {true, true, 2, 2, 3}, popOne}));
  EXPECT_TRUE(holds(Discipline::firstIn, {pushOne, {true, true, 2, 2, 3}, popOne}));
  EXPECT_FALSE(holds(Discipline::greatest, {pushOne, {true, true, 2, 0, 3}, popOne}));
  EXPECT_FALSE(holds(Discipline::lastIn, {pushOne, {false, false, 0, 2, 3}}));
  EXPECT_FALSE(holds(Discipline::lastIn, {pushOne, {true, false, 2, 2, 3}}));
  EXPECT_FALSE(holds(Discipline::lastIn, {pushOne, popOne, popOne}));
}

/// Lanes pick among several containers. Each value's balance rises when it is pushed and falls when
/// it is popped, from the container it belongs to.
template <class Container>
__global__ void __launch_bounds__(1024)
    churn(int* balances, unsigned* pushes, unsigned rounds, unsigned spread) {
  __shared__ Container containers[3];
  for (Container& container : containers) container.init();
  const auto home = [=](unsigned value) { return scramble(value) % spread; };
  const auto settle = [&](unsigned value, unsigned from) {
    atomicAdd(&balances[value], from == home(value) ? -1 : 1000);
  };
  for (unsigned round = 0; round < rounds; ++round) {
    unsigned value = (((blockIdx.x * rounds) + round) * threads()) + rank();
    const unsigned which = home(value);
    if (scramble(~value) % 8 >= (round % 4 < 2 ? 2U : 6U)) {
      if (!containers[which].tryPush(value)) continue;
      atomicAdd(&balances[value], 1);
      atomicAdd(pushes, 1U);
    } else if (containers[which].tryPop(value)) {
      settle(value, which);
    }
  }
  for (unsigned which = 0; which < spread; ++which) {
    unsigned value = 0;
    do {
      if (containers[which].pop(value)) settle(value, which);
    } while (!containers[which].empty());
  }
}

TYPED_TEST(Containers, DivergentCallsLoseAndRepeatNothing) {
  const unsigned blocks = kLight ? 1 : 64;
  const unsigned rounds = kLight ? 6 : 50;
  for (const dim3 block : blockShapes(kLight ? 130 : 1024)) {
    for (const unsigned spread : {1U, 3U}) {
      const DeviceArray<unsigned> pushes(1);
      const unsigned values = blocks * rounds * volume(block);
      const auto balances =
          resultsOf(values, {blocks, block}, churn<typename TypeParam::template Of<unsigned, 70>>,
                    pushes.data(), rounds, spread);
      EXPECT_EQ(std::count(balances.begin(), balances.end(), 0), values) << describe(block);
      EXPECT_GE(toHost(pushes)[0], std::min(values / 8, 70U)) << describe(block);
    }
  }
}

/// Only with no other warp does every lock depend on how a single warp's paths take turns.
TYPED_TEST(Containers, DivergentCallsOfOneWarpOnSeveralContainersEnd) {
  const unsigned blocks = kLight ? 2 : 500;
  const unsigned rounds = kLight ? 6 : 50;
  const DeviceArray<unsigned> pushes(1);
  const unsigned values = blocks * rounds * 31;
  for (int launch = 0; launch < (kLight ? 1 : 20); ++launch) {
    const auto balances =
        resultsOf(values, {blocks, 31}, churn<typename TypeParam::template Of<unsigned, 70>>,
                  pushes.data(), rounds, 3U);
    EXPECT_EQ(std::count(balances.begin(), balances.end(), 0), values);
  }
}

using Queues = DeviceTest;

/// Each pop must yield the next number. 70 stay inside, so the two ends wrap at different times.
__global__ void __launch_bounds__(1024) stream(unsigned* faults, unsigned long long rounds) {
  __shared__ votive::BlockQueue<unsigned long long, 1100> queue;
  queue.init();
  queue.push(rank(), rank() < 70);
  for (unsigned long long next = rank(); next < rounds * threads(); next += threads()) {
    unsigned long long value = 0;
    const bool pushed = queue.push(next + 70);
    if (!queue.pop(value) || !pushed || value != next) atomicAdd(faults, 1U);
  }
  if (queue.size() != 70) atomicAdd(faults, 1U);
}

TEST_F(Queues, OutlastTheRangeOfAnyCounter) {
  const unsigned long long values = kLight ? 1ULL << (kFindsRaces ? 12 : 16) : 1ULL << 32;
  const unsigned threads = kLight ? 128 : 1024;
  EXPECT_EQ(resultOf({1, threads}, stream, (values / threads) + 3), 0U);
}

TEST_F(Queues, FillAndDrainWithBothCountersAtTheirLimit) {
  // The head stops at the last slot, the queue fills from there, and then the loner goes round too.
  const Step push{Verb::push, Activity::all, 3, 1000};
  const Step pop{Verb::pop, Activity::all, 3, 1000};
  std::vector<Step> steps(3, push);
  steps.insert(steps.end(), 2, pop);
  steps.insert(steps.end(), 99, {Verb::pop, Activity::lastOnly, 3, 1000});
  steps.insert(steps.end(), 4, push);
  steps.insert(steps.end(), 310, {Verb::push, Activity::lastOnly, 1, 1000});
  expectSameAs<Scripted<Queue>, Queue::Std>(steps, 100);
}

using PriorityQueues = DeviceTest;

TEST_F(PriorityQueues, KeepTheBestWhileOneThreadPopsAndPushes) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const auto steps = randomSteps(kLight ? 60 : 3000, seed, {Verb::pushKeepingBest});
    expectSameAs<Scripted<PriorityQueue>, StdPriorityQueue>(steps, 70);
  }
}

// Only barriers order these calls, so racecheck can judge them.
TEST_F(PriorityQueues, CollectiveCallsAloneEqualTheStandardLibrary) {
  const std::vector<Verb> verbs{Verb::push, Verb::pushKeepingBest, Verb::pushKeepingBest,
                                Verb::pop,  Verb::prune,           Verb::keepBest};
  for (const unsigned threads : {70U, kFindsRaces ? 96U : 400U}) {
    std::vector<Step> steps = randomSteps(kLight ? 40 : 2000, threads, verbs);
    for (Step& step : steps) step.idleLoner();
    expectSameAs<Scripted<PriorityQueue>, StdPriorityQueue>(steps, threads);
  }
}

/// Ranks indices by their scores, with a comparison that holds a pointer.
template <std::size_t Capacity>
__global__ void bestIndices(unsigned* best, votive::Span<const float> scores) {
  const auto worse = [scores](unsigned a, unsigned b) {
    return votive::Greater()(scores[a], scores[b]);
  };
  __shared__ votive::BlockPriorityQueue<unsigned, Capacity, decltype(worse)> queue;
  queue.init(worse);
  for (auto [i, active] : votive::gridStride(scores.size())) {
    queue.pushKeepingBest(static_cast<unsigned>(i), active);
  }
  const std::size_t copied = queue.copyTo({best, Capacity + 1});
  if (rank() == 0) best[Capacity + 1] = static_cast<unsigned>(copied);
  if (rank() == 0 && copied != 0) best[Capacity] = queue.top();
}

template <std::size_t Capacity>
void expectLeastFirst(const std::vector<float>& scores) {
  std::vector<unsigned> expected(scores.size());
  std::iota(expected.begin(), expected.end(), 0U);
  const auto key = [&](unsigned i) { return std::isnan(scores[i]) ? INFINITY : scores[i]; };
  std::stable_sort(expected.begin(), expected.end(),
                   [&](unsigned a, unsigned b) { return key(a) < key(b); });
  expected.resize(Capacity);
  expected.insert(expected.end(),
                  {expected[0], static_cast<unsigned>(std::min(scores.size(), Capacity))});
  for (const unsigned threads : {5U, 100U}) {
    EXPECT_EQ(resultsOf(Capacity + 2, {1, threads}, bestIndices<Capacity>, toDevice(scores)),
              expected);
  }
}

TEST_F(PriorityQueues, KeepTheBestOfAnyOrderAndPutNanLast) {
  for (const unsigned count : {0U, 9U, 40U, 700U}) {
    for (unsigned pattern = 0; pattern < 4; ++pattern) {
      std::vector<float> scores;
      for (unsigned i = 0; i < count; ++i) {
        const unsigned patterns[] = {i, count - i, 7, scramble(i) % 200};
        scores.push_back(i % 7 == 0 ? NAN : static_cast<float>(patterns[pattern]));
      }
      expectLeastFirst<1>(scores);
      expectLeastFirst<40>(scores);
    }
  }
}

struct ByFirstPart {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    return a.part(0) < b.part(0);
  }
};

/// Passes 40 values through all three containers, and counts those that come out whole and in
/// order.
template <class T>
__global__ void passThrough(unsigned* whole) {
  __shared__ union {
    votive::BlockStack<T, 40> stack;
    votive::BlockQueue<T, 40> queue;
    votive::BlockPriorityQueue<T, 40, ByFirstPart> best;
  } shared;
  const auto make = [](unsigned key) { return T::from([=](unsigned i) { return key + i; }); };
  T value = make(rank() * 7 % 40);
  shared.stack.init();
  shared.stack.push(value);
  shared.stack.pop(value);
  shared.queue.init();
  shared.queue.push(value);
  shared.queue.pop(value);
  shared.best.init();
  shared.best.tryPush(value);
  shared.best.pop(value);
  constexpr unsigned kLast = T::kParts - 1;
  if (value.part(0) == 39 - rank() && value.part(kLast) == 39 - rank() + kLast)
    atomicAdd(whole, 1U);
}

using Elements = DeviceTest;

TEST_F(Elements, MayBeOddLargePaddedOrUnassignable) {
  EXPECT_EQ(resultOf({1, 40}, passThrough<Bytes<3>>), 40U);
  EXPECT_EQ(resultOf({1, 40}, passThrough<Words<132>>), 40U);
  EXPECT_EQ(resultOf({1, 40}, passThrough<Padded>), 40U);
  EXPECT_EQ(resultOf({1, 40}, passThrough<Frozen>), 40U);
}

struct BareLess {
  __device__ bool operator()(float a, float b) const { return a < b; }
};

enum class Fault : unsigned char { nan, noInit, earlyReturn, topOfNothing };

__global__ void commit(Fault fault) {
  __shared__ votive::BlockPriorityQueue<float, 64, BareLess> queue;
  if (fault != Fault::noInit) queue.init();
  if (fault == Fault::earlyReturn && rank() == 1) return;
  if (fault == Fault::topOfNothing) queue.top();
  queue.push(fault == Fault::nan && rank() == 1 ? NAN : static_cast<float>(rank()));
}

using ContainersDeathTest = DeviceTest;

void expectReport(Fault fault, const std::string& pattern) {
  expectKernelFailure([fault] { votive::launch({1, 40}, commit, fault); }, pattern);
}

TEST_F(ContainersDeathTest, AnInconsistentOrderStopsTheKernelInAnyBuild) {
  if (kFindsRaces) GTEST_SKIP() << "the order is caught by two values racing for one position";
  expectReport(Fault::nan, "comparison is not a consistent order");
}

#if VOTIVE_CHECKS
TEST_F(ContainersDeathTest, ChecksNameTheMisuse) {
  expectReport(Fault::noInit, "used before its init");
  expectReport(Fault::earlyReturn, "every thread of the block must make a collective call");
  expectReport(Fault::topOfNothing, R"(outside the BlockPriorityQueue \(index 0, size 0\))");
}
#endif

}  // namespace
}  // namespace test
