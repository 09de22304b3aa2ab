// groupBy against std::map, on each of its paths.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <votive/cuda.cuh>
#include <votive/half.cuh>

#include "algorithm/group_support.cuh"

namespace grouping {
namespace {

using namespace test;
using votive::detail::GroupLimits;

using GroupBy = DeviceTest;

/// Limits that lead few items down each path, with a first table that is mostly too small.
std::vector<GroupLimits> everyPath() {
  GroupLimits direct{1 << 20};
  direct.firstTableBytes = 4 << 10;
  GroupLimits cached = direct;
  cached.fewestCached = 0;
  cached.sharedBytes = 24 << 10;
  GroupLimits binned = cached;
  binned.cacheBytes = 4 << 10;
  binned.fewestSampled = 0;
  binned.batchBytes = kLight ? 40 << 10 : 200 << 10;
  binned.mostRepeats = ~0U;
  return {direct, cached, binned};
}

template <class Key, class T, class Op>
votive::Groups<Key, T> groupWithin(const GroupLimits& limits, const std::vector<Key>& keys,
                                   const std::vector<T>& values, Op op, T identity) {
  const auto onDevice = std::pair(toDevice(keys), toDevice(values));
  const votive::detail::GroupItems<Key, T, const Key*, const T*> items{
      onDevice.first.data(), onDevice.second.data(), keys.size()};
  return votive::detail::groupItems(items, op, identity, 0, limits, nullptr);
}

template <class Key, class Op, class Serial, class Make>
void checkEveryPath(Op op, Serial serial, Make make) {
  const std::size_t count = kFindsRaces ? 1'100 : kLight ? 2'500 : 40'003;
  const auto values = drawValues(count, make);
  unsigned seed = 0;
  for (const GroupLimits& limits : everyPath()) {
    for (const unsigned groups : {5U, kLight ? 900U : 9'000U}) {
      if (kLight && groups == 5 && limits.fewestSampled == 0) continue;
      for (unsigned round = 0; round < (kLight ? 1 : 3); ++round) {
        const auto keys = drawKeys<Key>(count, groups, ++seed);
        EXPECT_TRUE(areGroups(groupWithin(limits, keys, values, op, {}),
                              serialGroups(keys, values, serial)))
            << "seed " << seed;
      }
    }
  }
}

TEST_F(GroupBy, SumsByIntegers) { checkEveryPath<Id>(votive::Sum{}, std::plus<>(), smallOf); }

TEST_F(GroupBy, MergesTalliesByKeysOfThreeWords) {
  checkEveryPath<Triple>(MergeTallies{}, MergeTallies{}, tallyOf);
}

/// The large items span more digits than a cache keeps, and cancel. So the small ones decide.
TEST_F(GroupBy, SumsExactlyByTheUsersEquality) {
  const std::size_t third = kFindsRaces ? 400 : kLight ? 800 : 20'000;
  unsigned seed = 0;
  for (const GroupLimits& limits : everyPath()) {
    const auto some = drawKeys<Padded>(third, kLight ? 300 : 3'000, ++seed);
    const auto small = drawValues(third, [](unsigned n) { return static_cast<float>(n % 16); });
    std::vector<Padded> keys;
    std::vector<float> values;
    for (std::size_t i = 0; i < 3 * third; ++i) {
      const float large = std::ldexp(1.0F, static_cast<int>(i % third % 240) - 120);
      keys.push_back(some[i % third]);
      values.push_back(i < third ? large : i < 2 * third ? small[i - third] : -large);
    }
    EXPECT_TRUE(areGroups(groupWithin(limits, keys, values, votive::ExactSum{}, 0.0F),
                          serialGroups(some, small, std::plus<>())))
        << "seed " << seed;
  }
}

TEST_F(GroupBy, NeedsNoEstimateAndBearsAWrongOne) {
  const std::size_t count = kLight ? 700 : 1'000'000;
  const auto keys = drawKeys<Id>(count, kLight ? 300 : 400'000, 3);
  const auto values = drawValues(count, smallOf);
  const auto expected = serialGroups(keys, values, std::plus<>());
  const votive::Stream stream = votive::Stream::nonBlocking();
  for (const std::size_t estimate : {std::size_t{0}, std::size_t{1}, count / 10, ~std::size_t{0}}) {
    EXPECT_TRUE(areGroups(
        votive::groupBy(toDevice(keys), toDevice(values), votive::Sum{}, {stream, estimate}),
        expected));
  }
}

TEST_F(GroupBy, SortsSignedKeys) {
  constexpr Id kLeast = std::numeric_limits<Id>::min();
  constexpr Id kMost = std::numeric_limits<Id>::max();
  const DeviceArray<Id> keys{0, kMost, -1, 1LL << 31, kLeast, 0, 1LL << 32, -(1LL << 32), -1};
  const DeviceArray<Id> values{1, 2, 3, 4, 5, 6, 7, 8, 9};
  const auto [sorted, totals] = votive::groupBy(keys, values, votive::Sum{}).sorted();
  EXPECT_EQ(toHost(sorted),
            (std::vector<Id>{kLeast, -(1LL << 32), -1, 0, 1LL << 31, 1LL << 32, kMost}));
  EXPECT_EQ(toHost(totals), (std::vector<Id>{5, 8, 12, 7, 4, 7, 2}));

  const auto narrow = votive::Groups<signed char, int>{{3, -128, 127, -1}, {0, 1, 2, 3}}.sorted();
  EXPECT_EQ(toHost(narrow.totals), (std::vector<int>{1, 3, 0, 2}));
  const auto wide = votive::Groups<unsigned, int>{{~0U, 0, 1U << 31}, {0, 1, 2}}.sorted();
  EXPECT_EQ(toHost(wide.totals), (std::vector<int>{1, 2, 0}));
}

TEST_F(GroupBy, TellsAnIdentityInBracesFromOptions) {
  const DeviceArray<Triple> keys(2);
  const DeviceArray<Tally> tallies{{1, 2, 3}, {4, 5, 6}};
  EXPECT_TRUE(areGroups(votive::groupBy(keys, tallies, MergeTallies{}, {}), {{{}, {5, 5, 9}}}));
  const DeviceArray<Id> ids{7, 7};
  EXPECT_TRUE(areGroups(votive::groupBy(ids, ids, votive::Sum{}, {}), {{7, 14}}));
  EXPECT_TRUE(areGroups(votive::groupBy(ids, ids, votive::Sum{}, 0), {{7, 14}}));
}

TEST_F(GroupBy, GivesNoGroupsForNoItems) {
  const auto groups = votive::groupBy(DeviceArray<Id>(), DeviceArray<Id>(), votive::Sum{});
  EXPECT_TRUE(groups.keys.empty() && groups.totals.empty() && groups.sorted().keys.empty());
}

struct Residue {
  __device__ unsigned short operator()(std::size_t i) const {
    return static_cast<unsigned short>(i % 3);
  }
};

struct One {
  __device__ unsigned char operator()(std::size_t /*i*/) const { return 1; }
};

void countResidues(std::size_t count) {
  const auto groups = votive::groupBy<int, Id>(votive::generated(count, Residue{}),
                                               votive::generated(count, One{}), votive::Sum{});
  const auto third = static_cast<Id>(count / 3);
  EXPECT_TRUE(areGroups(groups, {{0, third + 1}, {1, third}, {2, third}}));
}

TEST_F(GroupBy, WidensGeneratedItems) { countResidues(1'000); }

TEST_F(GroupBy, TakesMoreThanTwoToThe32Items) {
  if (kLight) GTEST_SKIP() << "too slow";
  countResidues((std::size_t{3} << 32) + 1);
}

TEST_F(GroupBy, NamesWhatIsWrong) {
  const DeviceArray<Id> three(3);
  const DeviceArray<Id> four(4);
  EXPECT_TRUE(contains(errorOf([&] { votive::groupBy(three, four, votive::Sum{}); }),
                       "votive::groupBy: there are 3 keys and 4 values"));
  const votive::Span<const Id> null(static_cast<const Id*>(nullptr), 3);
  EXPECT_TRUE(contains(errorOf([&] { votive::groupBy(null, three, votive::Sum{}); }),
                       "`keys` is a null pointer"));
  EXPECT_TRUE(contains(errorOf([&] { (void)votive::Groups<Id, Id>{three, four}.sorted(); }),
                       "3 keys and 4 totals"));
}

#if defined(VOTIVE_SIMULATOR)

/// Only the memory for binning can be done without.
TEST_F(GroupBy, ReportsEachFailedAllocation) {
  const auto keys = drawKeys<Id>(200, 1'000, 3);
  const auto values = drawValues(keys.size(), smallOf);
  GroupLimits limits = everyPath().back();
  limits.fewestCached = ~std::size_t{0};
  limits.mostRepeats = ~0U;
  std::size_t failures = 0;
  for (std::size_t nth = 3; nth < 20; nth += kFindsRaces ? 9 : 1) {
    votive::sim::failAllocation(nth);
    const std::string error = errorOf([&] {
      const auto groups = groupWithin(limits, keys, values, votive::Sum{}, Id{0});
      votive::sim::failAllocation(0);
      EXPECT_TRUE(areGroups(groups, serialGroups(keys, values, std::plus<>()))) << nth;
    });
    if (error == "no error") continue;
    EXPECT_TRUE(contains(error, "out of memory"));
    ++failures;
  }
  EXPECT_GT(failures, 0U);
}

#else

TEST_F(GroupBy, RefusesToBeCaptured) {
  const DeviceArray<Id> items(3);
  const votive::Stream stream = votive::Stream::nonBlocking();
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_TRUE(contains(errorOf([&] { votive::groupBy(items, items, votive::Sum{}, {stream}); }),
                       "a graph cannot capture it"));
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  cudaGraphDestroy(graph);
}

#endif

// What counts as padding.

struct Fields16 {
  __half a;
  short b;
};
struct BitFields {
  unsigned low : 12, high : 20;
};
struct Derived : BitFields {
  int more;
};
struct Gap {
  float a;
  double b;
};
struct Nested {
  float2 a;
  votive::Array<float, 2> b;
  votive::Pair<int, float> c;
  short d[4];
};

template <class Key>
constexpr bool kIsWhole = votive::detail::valueBytes<Key>() == sizeof(Key);

static_assert(kIsWhole<Fields16> && kIsWhole<BitFields> && kIsWhole<Derived> && kIsWhole<Nested>);
static_assert(kIsWhole<int3> && kIsWhole<bool> && kIsWhole<const char*> && kIsWhole<__half2>);
static_assert(votive::detail::holdsFloats<Fields16>() && !votive::detail::holdsFloats<Derived>());
static_assert(!kIsWhole<Gap> && !kIsWhole<Padded> && !kIsWhole<votive::Pair<Id, int>>);

}  // namespace
}  // namespace grouping
