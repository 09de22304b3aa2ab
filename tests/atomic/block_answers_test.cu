// Answers that hold in any order, so under both elections and through every call.
#include <algorithm>
#include <numeric>
#include <vector>

#include "support/atomics.cuh"
#include "support/blocks.cuh"

namespace test {
namespace {

template <class Election>
class KnownAnswers : public DeviceTest {};
TYPED_TEST_SUITE(KnownAnswers, Elections, ByName);

constexpr unsigned kForms = 9;

/// Each of the first `active` threads adds `constant + slope * rank`, once through every call.
template <class Atomics>
__global__ void addThroughEveryCall(unsigned* results, unsigned constant, unsigned slope,
                                    unsigned active) {
  const auto atomics = makeAtomics<Atomics>();
  __shared__ unsigned sums[kForms];
  votive::blockFill(sums, 0);
  const unsigned x = constant + (slope * rank());
  const bool on = rank() < active;

  atomics.critical([&] { slowAdd(sums[0], x); }, on);
  atomics.update(sums[1], x, Plus{}, on);
  atomics.fetchUpdate(sums[2], x, Plus{}, on);
  atomics.combine(sums[3], x, Plus{}, on);
  atomics.criticalByKey(4, [&] { slowAdd(sums[4], x); }, on);
  atomics.criticalByKeys(5, rank() + kForms, [&] { slowAdd(sums[5], x); }, on);
  atomics.updateByKey(sums, 6, x, Plus{}, on);
  atomics.fetchUpdateByKey(sums, 7, x, Plus{}, on);
  atomics.combineByKey(sums, 8, x, Plus{}, on);

  for (unsigned call = rank(); call < kForms; call += threads()) results[call] = sums[call];
}

template <class Election>
void expectSum(unsigned sum, dim3 block, unsigned constant, unsigned slope,
               unsigned active = 1024) {
  const auto kernel = addThroughEveryCall<typename Election::Atomics>;
  EXPECT_EQ(resultsOf(kForms, {1, block}, kernel, constant, slope, active),
            std::vector<unsigned>(kForms, sum))
      << describe(block);
}

TYPED_TEST(KnownAnswers, ThreeDimensionalBlockAddsItsRanks) {
  expectSum<TypeParam>(5460, {7, 5, 3}, 0, 1);
}

TYPED_TEST(KnownAnswers, EachThreadAddsOne) {
  for (const unsigned size : {1U, 31U, 33U, 180U}) expectSum<TypeParam>(size, size, 1, 0);
}

TYPED_TEST(KnownAnswers, SomeThreadsActive) {
  expectSum<TypeParam>(100, 128, 1, 0, 100);
  if (!kFindsRaces) expectSum<TypeParam>(40, {16, 8, 8}, 1, 0, 40);
}

TYPED_TEST(KnownAnswers, NoThreadActive) { expectSum<TypeParam>(0, 128, 1, 0, 0); }

template <class Atomics>
__global__ void alternateCounters(int* results, int rounds) {
  const auto atomics = makeAtomics<Atomics>();
  __shared__ int counters[2];
  votive::blockFill(counters, 0);
  for (int round = 0; round < rounds; ++round) {
    const auto add = [&](int call, int& counter, int amount) {
      if (call == 0) atomics.critical([&] { counter += amount; });
      if (call == 1) atomics.update(counter, amount, Plus{});
      if (call == 2) atomics.fetchUpdate(counter, amount, Plus{});
      if (call == 3) atomics.combine(counter, amount, Plus{});
      if (call == 4) atomics.combineByKey(&counter, 0, amount, Plus{});
    };
    add(round % 5, counters[0], 1);
    add(round / 5 % 5, counters[1], 2);
  }
  if (rank() < 2) results[rank()] = counters[rank()];
}

TYPED_TEST(KnownAnswers, ThousandRoundsOnOneScratch) {
  constexpr int kRounds = kFindsRaces ? 25 : 1000;
  EXPECT_EQ(resultsOf(2, {1, 64}, alternateCounters<typename TypeParam::Atomics>, kRounds),
            (std::vector<int>{64 * kRounds, 128 * kRounds}));
}

template <class Atomics>
__global__ void countKeys(int* counts) {
  const auto atomics = makeAtomics<Atomics>();
  const unsigned key = rank() % 10;
  atomics.criticalByKey(key, [&] { slowAdd(counts[key], 1); });
  atomics.updateByKey(counts + 10, key, 1, Plus{});
  atomics.combineByKey(counts + 20, key, 1, Plus{});
}

TYPED_TEST(KnownAnswers, CountsTenKeys) {
  const auto counts = resultsOf(30, {1, 256}, countKeys<typename TypeParam::Atomics>);
  for (unsigned i = 0; i < 30; ++i) EXPECT_EQ(counts[i], i % 10 <= 5 ? 26 : 25) << i;
}

template <class Atomics>
__global__ void drawTickets(unsigned* tickets) {
  const auto atomics = makeAtomics<Atomics>();
  __shared__ unsigned next;
  if (rank() == 0) next = 0;
  tickets[rank()] = atomics.critical([&] { return slowAdd(next, 1U); });
  tickets[threads() + rank()] = atomics.fetchUpdate(next, 1U, Plus{});
  tickets[(2 * threads()) + rank()] = atomics.fetchUpdateByKey(&next, 0, 1U, Plus{});
}

TYPED_TEST(KnownAnswers, OldValuesAreEachSeenOnce) {
  auto tickets = resultsOf(300, {1, 100}, drawTickets<typename TypeParam::Atomics>);
  std::sort(tickets.begin(), tickets.end());
  std::vector<unsigned> expected(300);
  std::iota(expected.begin(), expected.end(), 0U);
  EXPECT_EQ(tickets, expected);
}

}  // namespace
}  // namespace test
