// The keys of the accumulators: all kinds, those outside the table, and the reports of misuse.

#include <climits>
#include <cstdint>
#include <string>
#include <vector>

#include "atomic/anywhere.cuh"
#include "support/kernel_failure.cuh"
#include "support/values.cuh"

namespace test {
namespace {

using AccumulatorKeys = DeviceTest;
using AccumulatorDeathTest = DeviceTest;

using Counts = votive::Accumulator<unsigned, Plus>;
using CountCache = votive::BlockAccumulator<unsigned, Plus, 4>;

using Huge = __int128_t;
enum class Suit : signed char { joker = -1, hearts = 3 };

/// A launch of two blocks counts each key twice: once through a cache, and once without.
template <class Key>
__global__ void countKeys(Counts counts, const Key* keys) {
  if (blockIdx.x == 1) {
    counts.add(keys[rank()], 1);
    return;
  }
  __shared__ CountCache::TempStorage storage;
  const CountCache cache(storage, counts);
  cache.add(keys[rank()], 1);
  cache.flush();
}

/// Only the elements from key `first` on exist, with one more on either side that must stay zero.
/// Returns the `size` counts, and then the number of rejected keys.
template <class Key>
std::vector<Word> countsOf(std::initializer_list<Key> keys, std::size_t size,
                           std::size_t first = 0) {
  const DeviceArray<unsigned> memory(size + 2);
  const DeviceArray<Word> rejected(1);
  const DeviceArray<Key> deviceKeys(keys);
  const auto address = reinterpret_cast<std::uintptr_t>(memory.data() + 1) - (first * 4);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a table of 2^32 elements without their memory
  const Span<unsigned> table(reinterpret_cast<unsigned*>(address), first + size);
  votive::launch({2, keys.size()}, countKeys<Key>, Counts(table, {}, 0, {}, rejected.data()),
                 deviceKeys.data());

  const auto counts = toHost(memory);
  EXPECT_EQ(counts.front() + counts.back(), 0U) << "written outside the table";
  std::vector<Word> result(counts.begin() + 1, counts.end() - 1);
  result.push_back(toHost(rejected)[0]);
  return result;
}

constexpr long long kTwoTo32 = 1LL << 32;

TEST_F(AccumulatorKeys, OutsideTheTableAreCountedAndSkipped) {
  const auto keys = {0LL, 2LL, 2LL, 3LL, 5LL, 6LL, -1LL, kTwoTo32 + 1, -kTwoTo32, LLONG_MIN};
  EXPECT_EQ(countsOf(keys, 3), (std::vector<Word>{2, 0, 4, 14}));
  EXPECT_EQ(countsOf(keys, 6), (std::vector<Word>{2, 0, 4, 2, 0, 2, 10}));
  EXPECT_EQ(countsOf(keys, 0), std::vector<Word>{20});
}

TEST_F(AccumulatorKeys, NegativeEnumerationsDoNotWrapIntoTheTable) {
  std::vector<Word> expected(301);
  expected[3] = 2;
  expected[300] = 4;
  EXPECT_EQ(countsOf({Suit::joker, Suit::hearts, static_cast<Suit>(-128)}, 300), expected);
}

TEST_F(AccumulatorKeys, WideOnesAreNotCutShort) {
  EXPECT_EQ(countsOf<Huge>({1, (Huge{1} << 64) + 1, -(Huge{1} << 64), -1}, 2),
            (std::vector<Word>{0, 2, 6}));
}

TEST_F(AccumulatorKeys, ReachBeyondTwoToThe32) {
  const auto keys = {kTwoTo32 - 2, kTwoTo32 - 1, kTwoTo32, kTwoTo32, kTwoTo32 + 1, kTwoTo32 + 2};
  EXPECT_EQ(countsOf(keys, 4, kTwoTo32 - 2), (std::vector<Word>{2, 2, 4, 2, 2}));
}

__global__ void countSmallKinds(Counts counts) {
  counts.add(rank() == 0, 1);
  counts.add(static_cast<unsigned char>(255 - rank()), 10);
}

TEST_F(AccumulatorKeys, BoolAndUnsignedByte) {
  const DeviceArray<unsigned> table(256);
  const Counts counts(table, {}, 0);
  EXPECT_EQ(counts.table().data(), table.data());
  EXPECT_EQ(counts.table().size(), 256U);
  votive::launch({1, 3}, countSmallKinds, counts);
  std::vector<unsigned> expected(256);
  expected[0] = 2;
  expected[1] = 1;
  expected[253] = expected[254] = expected[255] = 10;
  EXPECT_EQ(toHost(table), expected);
}

/// A GPU prints the numbers only with checks on.
std::string report(const std::string& fault, const std::string& numbers) {
  return votive::detail::kChecks ? fault + ".*\\(" + numbers + "\\)" : fault;
}

TEST_F(AccumulatorDeathTest, KeyOutsideTheTableWithoutACounter) {
  for (const long long key : {10, -1}) {
    expectKernelFailure(
        [key] {
          const DeviceArray<unsigned> table(10);
          const DeviceArray<long long> keys{3, key};
          votive::launch({1, 2}, countKeys<long long>, Counts(table, {}, 0), keys.data());
          votive::synchronize();
        },
        report("key outside the table; give it a `rejected` counter",
               "key " + std::to_string(key) + ", size 10"));
  }
}

using Sixteen = Words<16>;

__global__ void addWithoutLocks(unsigned* memory) {
  const Span<Sixteen> table(reinterpret_cast<Sixteen*>(memory), 1);
  const auto either = [](const Sixteen& a, const Sixteen& b) {
    return Sixteen::from([&](unsigned i) { return a.part(i) | b.part(i); });
  };
  votive::Accumulator(table, either, Sixteen{}).add(0, Sixteen{});
}

void expectMissingLocks(std::size_t offsetWords) {
  expectKernelFailure(
      [offsetWords] {
        const DeviceArray<unsigned> memory(8);
        votive::launch({1, 1}, addWithoutLocks, memory.data() + offsetWords);
        votive::synchronize();
      },
      report("this Accumulator needs locks", "bytes 16, widest [0-9]+"));
}

TEST_F(AccumulatorDeathTest, MisalignedTableWithoutLocks) { expectMissingLocks(1); }

#if defined(VOTIVE_SIM_ARCH) && VOTIVE_SIM_ARCH < 900
TEST_F(AccumulatorDeathTest, SixteenBytesOnAnOldChipWithoutLocks) { expectMissingLocks(0); }
#endif

#if VOTIVE_CHECKS

__global__ void leaveBeforeTheFlush(unsigned* table) {
  __shared__ CountCache::TempStorage storage;
  const CountCache cache(storage, {{table, 1}, Plus{}, 0});
  if (rank() >= 20) return;
  cache.flush();
}

TEST_F(AccumulatorDeathTest, ThreadsThatSkipTheFlush) {
  expectKernelFailure([] { resultOf({1, 64}, leaveBeforeTheFlush); },
                      report("every thread of the block must", "arrived 20, threads 64"));
}

#endif

}  // namespace
}  // namespace test
