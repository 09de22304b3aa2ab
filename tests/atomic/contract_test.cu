// The promises around a call: visibility, the scratch, and what a section may do.
#include <type_traits>
#include <vector>

#include "support/atomics.cuh"
#include "support/blocks.cuh"

namespace test {
namespace {

static_assert(sizeof(votive::BlockAtomics<256>::TempStorage) <= 4096);
static_assert(sizeof(votive::BlockAtomics<256>::TempStorage) <
              sizeof(votive::BlockAtomics<>::TempStorage));
static_assert(std::is_trivial_v<votive::BlockAtomics<>::TempStorage>);

template <class Election>
class Contract : public DeviceTest {};
TYPED_TEST_SUITE(Contract, Elections, ByName);

constexpr unsigned kWays = 9;

/// Adds 1 to `*counter` through the call with this number, and returns the number of threads that
/// did.
template <class Atomics>
__device__ unsigned countThrough(const Atomics& atomics, unsigned call, unsigned* counter,
                                 unsigned every) {
  const bool on = rank() % every == 0;
  const auto section = [&] { ++*counter; };
  if (call == 0) atomics.critical(section, on);
  if (call == 1) atomics.update(*counter, 1U, Plus{}, on);
  if (call == 2) atomics.fetchUpdate(*counter, 1U, Plus{}, on);
  if (call == 3) atomics.combine(*counter, 1U, Plus{}, on);
  if (call == 4) atomics.criticalByKey(0, section, on);
  if (call == 5) atomics.criticalByKeys(0, 0, section, on);
  if (call == 6) atomics.updateByKey(counter, 0, 1U, Plus{}, on);
  if (call == 7) atomics.fetchUpdateByKey(counter, 0, 1U, Plus{}, on);
  if (call == 8) atomics.combineByKey(counter, 0, 1U, Plus{}, on);
  return (threads() + every - 1) / every;
}

/// With no barrier of its own: the last thread sets a counter, all read it after the call, and all
/// overwrite the scratch.
template <class Atomics>
__global__ void writeCallRead(unsigned* faults, unsigned every) {
  __shared__ union {
    typename Atomics::TempStorage atomics;
    unsigned words[sizeof(typename Atomics::TempStorage) / sizeof(unsigned)];
  } scratch;
  __shared__ unsigned counter;
  const Atomics atomics(scratch.atomics);

  if (rank() + 1 == threads()) counter = 1000;
  const unsigned added = countThrough(atomics, blockIdx.x % kWays, &counter, every);
  for (unsigned i = rank(); i < sizeof(scratch) / sizeof(unsigned); i += threads()) {
    scratch.words[i] = scramble(i);
  }
  if (counter != 1000 + added) atomicAdd(&faults[blockIdx.x % kWays], 1U);
}

TYPED_TEST(Contract, WritesAreVisibleAndTheScratchIsFreeWithoutBarriers) {
  for (const unsigned every : {1U, 20U, 100U}) {
    EXPECT_EQ(resultsOf(kWays, {3 * kWays, 70}, writeCallRead<typename TypeParam::Atomics>, every),
              std::vector<unsigned>(kWays));
  }
}

template <class Atomics>
__global__ void readBetweenCalls(unsigned* faults) {
  const auto atomics = makeAtomics<Atomics>();
  __shared__ unsigned counter;
  votive::blockFill(votive::Span<unsigned>(&counter, 1), 0);
  unsigned expected = 0;
  for (unsigned pair = 0; pair < kWays * kWays; ++pair) {
    for (const unsigned call : {pair / kWays, pair % kWays}) {
      expected += countThrough(atomics, call, &counter, 1 + (pair % 4 * 11));
      __threadfence_block();  // lets others run ahead into the next call
      if (counter != expected) atomicAdd(faults, 1U);
    }
  }
}

TYPED_TEST(Contract, EveryCallMayFollowEveryOther) {
  EXPECT_EQ(resultOf({1, 40}, readBetweenCalls<typename TypeParam::Atomics>), 0U);
}

template <class Atomics>
__global__ void readRestricted(unsigned* __restrict__ seen, unsigned* __restrict__ counters) {
  const auto atomics = makeAtomics<Atomics>();
  const unsigned before = counters[0] + counters[1] + counters[2];
  atomics.update(counters[0], 1U, Plus{});
  atomics.combine(counters[1], 1U, Plus{});
  atomics.combineByKey(counters, 2, 1U, Plus{});
  seen[rank()] = counters[0] + counters[1] + counters[2] - before;
}

TYPED_TEST(Contract, TargetsBehindRestrictAreReadAgain) {
  EXPECT_EQ(resultsOf(64, {1, 64}, readRestricted<typename TypeParam::Atomics>,
                      DeviceArray<unsigned>(3).data()),
            std::vector<unsigned>(64, 192));
}

struct SortedList {
  unsigned items[128];
  unsigned size;
};

__device__ __noinline__ bool insertUnique(SortedList& list, unsigned item) {
  unsigned at = 0;
  while (at < list.size && list.items[at] < item) ++at;
  if (at < list.size && list.items[at] == item) return false;
  for (unsigned i = list.size++; i > at; --i) list.items[i] = list.items[i - 1];
  list.items[at] = item;
  return true;
}

template <class Atomics>
__global__ void buildSortedList(SortedList* list, unsigned* inserted) {
  const bool isNew =
      makeAtomics<Atomics>().critical([&] { return insertUnique(*list, rank() * 37 % 101); });
  if (isNew) atomicAdd(inserted, 1U);
}

TYPED_TEST(Contract, SectionsCallFunctionsLoopAndReturn) {
  const DeviceArray<unsigned> inserted(1);
  const SortedList list =
      resultOf({1, 250}, buildSortedList<typename TypeParam::Atomics>, inserted.data());
  EXPECT_EQ(toHost(inserted)[0], 101U);
  ASSERT_EQ(list.size, 101U);
  for (unsigned i = 0; i < list.size; ++i) EXPECT_EQ(list.items[i], i);
}

struct CountsItsCalls {
  unsigned calls = 0;
  __device__ const unsigned& operator()() { return ++calls; }
};

template <class Atomics>
__global__ void runStatefulSection(unsigned* results) {
  const auto atomics = makeAtomics<Atomics>();
  CountsItsCalls section;
  atomics.critical(section, rank() % 2 == 0);
  atomics.criticalByKey(rank() % 3, section);
  results[rank()] = atomics.criticalByKeys(rank(), rank() + 1, section);
}

TYPED_TEST(Contract, ASectionRunsOnceOnItsOwnThread) {
  const auto calls = resultsOf(50, {1, 50}, runStatefulSection<typename TypeParam::Atomics>);
  for (unsigned rank = 0; rank < 50; ++rank) EXPECT_EQ(calls[rank], rank % 2 == 0 ? 3U : 2U);
}

/// The ranks from `first` up to `last`, which may only be joined to their neighbours.
struct Range {
  unsigned first, last;
};

__global__ void joinRanges(Range* ranges, unsigned* strangers) {
  const auto join = [strangers](Range a, Range b) {
    if (a.last != b.first || b.first == b.last) atomicAdd(strangers, 1U);
    return Range{a.first, b.last};
  };
  const auto atomics = makeAtomics<votive::BlockAtomics<256>>();
  const Range mine{rank(), rank() + 1};
  atomics.combine(ranges[0], mine, join);
  atomics.combine(ranges[1], {rank() / 3, (rank() / 3) + 1}, join, rank() % 3 == 0);
  atomics.combineByKey(ranges, 2, mine, join);
}

using Operands = DeviceTest;

template <unsigned Words>
struct Candidate {
  unsigned index[Words];
};

/// The first warp is late with the scores that the others' steps look up.
template <unsigned Words>
__global__ void findBestScore(unsigned* winners) {
  using T = Candidate<Words>;
  const auto atomics = makeAtomics<votive::BlockAtomics<64>>();
  __shared__ unsigned scores[64];
  __shared__ T best;
  votive::blockFill(scores, 0);
  if (rank() < 32) {
    for (int i = 0; i < 200; ++i) __threadfence_block();
    scores[rank() + 32] = rank() == 10 ? 9 : 1;
    if (rank() == 0) best = {};
  }

  const auto better = [](T a, T b) { return scores[b.index[0]] > scores[a.index[0]] ? b : a; };
  if (blockIdx.x == 0) atomics.combine(best, T{{rank()}}, better);
  if (blockIdx.x == 1) atomics.combineByKey(&best, 0, T{{rank()}}, better);
  if (blockIdx.x == 2) atomics.update(best, T{{rank()}}, better);
  if (rank() == 0) winners[blockIdx.x] = best.index[0];
}

TEST_F(Operands, StepsSeeWhatWasWrittenBeforeTheCall) {
  const std::vector<unsigned> expected(3, 42);
  EXPECT_EQ(resultsOf(3, {3, 64}, findBestScore<1>), expected);
  EXPECT_EQ(resultsOf(3, {3, 64}, findBestScore<8>), expected);
}

TEST_F(Operands, CombineJoinsOnlyRealNeighbours) {
  for (const dim3 block : blockShapes(256)) {
    const DeviceArray<unsigned> strangers(1);
    const auto ranges = resultsOf(3, {1, block}, joinRanges, strangers.data());
    EXPECT_EQ(toHost(strangers)[0], 0U) << describe(block);
    EXPECT_EQ(ranges[0].last, volume(block));
    EXPECT_EQ(ranges[1].last, (volume(block) + 2) / 3);
    EXPECT_EQ(ranges[2].last, volume(block));
  }
}

}  // namespace
}  // namespace test
