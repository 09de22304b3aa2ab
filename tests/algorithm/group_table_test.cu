// GroupTable: adding from any code, its exact limit, finding, and growth.
#include <cmath>
#include <functional>
#include <limits>

#include "algorithm/group_support.cuh"

namespace grouping {
namespace {

using namespace test;

using GroupTables = DeviceTest;

const std::size_t kItems = kFindsRaces ? 500 : kLight ? 1'500 : 40'007;
const votive::LaunchConfig kGrid{kLight ? 3 : 300, 100};

/// Lanes come in two branches, which under the old scheduler run one after the other.
template <class Key, class T, class Target>
__device__ void addEach(const Target& target, votive::Span<const Key> keys, const T* values,
                        char* added) {
  for (const auto [i, active] : votive::gridStride(keys.size())) {
    if (!active) continue;
    if (i % 3 == 0) {
      added[i] = target.add(keys[i], values[i]) ? 1 : 0;
    } else if (target.add(keys[i], values[i])) {
      added[i] = 1;
    }
  }
}

template <class Key, class T, class Op>
__global__ void addItems(char* added, votive::GroupView<Key, T, Op> table,
                         votive::Span<const Key> keys, const T* values, bool cached) {
  if (!cached) return addEach(table, keys, values, added);
  using Cache = votive::BlockAccumulator<T, Op, 64, Key>;
  __shared__ typename Cache::TempStorage storage;
  const Cache cache(storage, table);
  addEach(cache, keys, values, added);
  cache.flush();
}

template <class Key, class T, class Op>
std::vector<char> add(const votive::GroupTable<Key, T, Op>& table, const std::vector<Key>& keys,
                      const std::vector<T>& values, bool cached = false) {
  const auto onDevice = std::pair(toDevice(keys), toDevice(values));
  return resultsOf(keys.size(), kGrid, addItems<Key, T, Op>, table.view(),
                   votive::Span<const Key>(onDevice.first), onDevice.second.data(), cached);
}

/// Fills a table that is too small, grows it, and adds what it refused.
template <class Key, class Op, class Serial, class Make>
void checkFillingAndGrowth(Op op, Serial serial, Make make) {
  const auto values = drawValues(kItems, make);
  using T = typename decltype(values)::value_type;
  for (unsigned seed = 0; seed < (kLight ? 3 : 6); ++seed) {
    SCOPED_TRACE(seed);
    const auto keys = drawKeys<Key>(kItems, kLight || seed % 4 == 0 ? 200 : 9'000, seed);
    const auto expected = serialGroups(keys, values, serial);
    const std::size_t most = seed == 0 ? expected.size() - 1 : expected.size() / (2 * seed);
    votive::GroupTable<Key, T, Op> table(most, op, T{});
    const auto added = add(table, keys, values, seed % 2 == 1);
    EXPECT_EQ(table.size(), most);

    std::vector<Key> keysOf[2];
    std::vector<T> valuesOf[2];
    for (std::size_t i = 0; i < kItems; ++i) {
      keysOf[added[i] != 0].push_back(keys[i]);
      valuesOf[added[i] != 0].push_back(values[i]);
    }
    const auto taken = serialGroups(keysOf[1], valuesOf[1], serial);
    for (const Key& key : keysOf[0]) ASSERT_EQ(taken.count(key), 0U) << "taken in part";

    table.grow(expected.size());
    EXPECT_TRUE(contains(errorOf([&] { table.groups(); }),
                         "refused " + std::to_string(keysOf[0].size()) + " adds"));
    EXPECT_EQ(table.acceptRefusals(), keysOf[0].size());
    EXPECT_TRUE(areGroups(table.groups(), taken));
    add(table, keysOf[0], valuesOf[0], seed % 2 == 0);
    EXPECT_TRUE(areGroups(table.groups(), expected));

    table.clear();
    add(table, keysOf[0], valuesOf[0]);
    EXPECT_TRUE(areGroups(table.groups(), serialGroups(keysOf[0], valuesOf[0], serial)));
  }
}

TEST_F(GroupTables, TakeExactlyTheirCapacityOfLongKeys) {
  checkFillingAndGrowth<Triple>(votive::Sum{}, std::plus<>(), smallOf);
}

TEST_F(GroupTables, TakeExactlyTheirCapacityOfTheUsersKeys) {
  checkFillingAndGrowth<Padded>(MergeTallies{}, MergeTallies{}, tallyOf);
}

using Counts = votive::GroupTable<int, int, votive::Sum>;

__global__ void countInEither(Counts::View few, Counts::View many) {
  (threadIdx.x % 8 == 0 ? few : many).add(static_cast<int>(threadIdx.x), 1);
}

TEST_F(GroupTables, KeepTheirOwnBooksWhenLanesAddToDifferentOnes) {
  for (const std::size_t capacity : {5U, 12U}) {
    Counts few(capacity);
    Counts many(84);
    votive::launch({1, 96}, countInEither, few.view(), many.view());
    EXPECT_EQ(few.size(), capacity);
    EXPECT_EQ(few.acceptRefusals(), 12 - capacity);
    EXPECT_EQ(many.size(), 84U);
    EXPECT_EQ(toHost(many.groups().totals), std::vector<int>(84, 1));
  }
}

template <class Key, class T, class Op>
__global__ void findEach(T* totals, votive::GroupView<Key, T, Op> table,
                         votive::Span<const Key> keys, T missing) {
  if (!table.find(keys[threadIdx.x], totals[threadIdx.x])) totals[threadIdx.x] = missing;
}

struct Point {
  float x;
  int level;
  double y;
};

struct Both {
  float exact, fixed;
};

using AddBoth = votive::Fields<votive::ExactSum, votive::FixedSum>;
using PointTable = votive::GroupTable<Point, Both, AddBoth>;
const AddBoth kAddBoth{votive::ExactSum{}, votive::FixedSum(0.5)};

TEST_F(GroupTables, JoinZerosAndNaNsAndGrowWithoutRounding) {
  const float nan = std::nanf("");
  const float infinity = std::numeric_limits<float>::infinity();
  PointTable table(3, kAddBoth);
  add(table, {{0.0F, 0, -0.0}, {-0.0F, 0, 0.0}, {nan, -1, std::nan("7")}, {infinity, -1, nan}},
      {{1e30F, 0x1p40F}, {1, 0.5}, {2, 2}, {3, 3}});
  table.grow(100);
  add(table, {{-0.0F, 0, -0.0}, {-std::nanf("9"), -1, -nan}}, {{-1e30F, -0x1p40F}, {5, 5}}, true);
  EXPECT_EQ(table.size(), 3U);

  const DeviceArray<Point> wanted{{0, 0, 0}, {nan, -1, nan}, {infinity, -1, nan}, {0, 1, 0}};
  const auto totals = resultsOf(4, {1, 4}, findEach<Point, Both, AddBoth>, table.view(),
                                votive::Span<const Point>(wanted), Both{-1, -1});
  const Both expected[] = {{1, 0.5}, {7, 7}, {3, 3}, {-1, -1}};
  for (std::size_t i = 0; i < totals.size(); ++i) {
    EXPECT_EQ(totals[i].exact, expected[i].exact) << i;
    EXPECT_EQ(totals[i].fixed, expected[i].fixed) << i;
  }
}

TEST_F(GroupTables, ReportAFixedSumOutOfRangeAlsoAfterGrowth) {
  PointTable table(1, kAddBoth);
  add(table, {{}}, {{0, 1e30F}});
  table.grow(2);
  EXPECT_TRUE(contains(errorOf([&] { table.groups(); }), "FixedSum"));
}

using SumView = votive::GroupView<Triple, Id, votive::Sum>;

__global__ void weighGroups(unsigned long long* weight, void* memory) {
  SumView(memory, 2).forEachGroup([&](Triple key, Id total) {
    atomicAdd(weight, static_cast<unsigned long long>(key.c * total));
  });
}

TEST_F(GroupTables, LieInTheUsersOwnMemory) {
  const DeviceArray<char> memory(SumView::bytesFor(2));
  const DeviceArray<Triple> keys{{0, 0, 10}, {0, 0, 1000}, {0, 0, 10}};
  const DeviceArray<Id> values{1, 2, 4};
  EXPECT_EQ(resultsOf(3, kGrid, addItems<Triple, Id, votive::Sum>, SumView(memory.data(), 2),
                      votive::Span<const Triple>(keys), values.data(), false),
            std::vector<char>(3, 1));
  EXPECT_EQ(resultOf({2, 5}, weighGroups, static_cast<void*>(memory.data())), 2050U);
  EXPECT_THROW(SumView(memory.data() + 8, 1), std::invalid_argument);
}

TEST_F(GroupTables, StateTheirLimits) {
  using Table = votive::GroupTable<Triple, Id, votive::Sum>;
  Table table(0);
  EXPECT_EQ(add(table, {{}}, {1}), std::vector<char>{0});
  EXPECT_EQ(table.acceptRefusals(), 1U);
  EXPECT_TRUE(table.groups().keys.empty());
  EXPECT_TRUE(contains(errorOf([&] { table.grow(~std::size_t{0}); }),
                       "at most 2000000000 groups, not 18446744073709551615"));
  const Table other = std::move(table);
  // NOLINTNEXTLINE(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  EXPECT_TRUE(contains(errorOf([&] { table.view(); }), "moved from"));
}

TEST_F(GroupTables, SurviveRunningOutOfMemory) {
  PointTable table(1, kAddBoth);
  add(table, {{}}, {{3, 3}});
#if defined(VOTIVE_SIMULATOR)
  votive::sim::failAllocation(1);
#endif
  const std::string error = errorOf([&] { table.grow(2'000'000'000); });
  EXPECT_TRUE(contains(error, "votive::GroupTable: cannot make room for 2000000000 groups"));
  EXPECT_TRUE(contains(error, "out of memory"));
  EXPECT_EQ(table.capacity(), 1U);
  EXPECT_EQ(toHost(table.groups().totals).at(0).exact, 3);
}

}  // namespace
}  // namespace grouping
