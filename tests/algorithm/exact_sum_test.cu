// ExactSum and FixedSum. Every expected bit comes from the reference or stands here, so any two
// backends, schedulers or sets of compiler flags that pass agree with each other.
#include <cmath>
#include <limits>
#include <numeric>

#include "algorithm/exact_formats.cuh"

namespace test {
namespace {

using votive::ExactSum;
using votive::FixedSum;

template <class F>
class ExactSumOf : public DeviceTest {};

using Formats = ::testing::Types<Floats, Format<double, 53, 1023>, Format<__half, 11, 15>,
                                 Format<__nv_bfloat16, 8, 127>>;
TYPED_TEST_SUITE(ExactSumOf, Formats, );

TYPED_TEST(ExactSumOf, RoundsTheHardCasesOnce) { expectHardCases<TypeParam>(); }

TYPED_TEST(ExactSumOf, EqualsTheReferenceInAnyOrderAndGrid) {
  using T = typename TypeParam::T;
  const std::size_t size = kLight ? 23 : 301;
  std::mt19937_64 bits(7);
  std::mt19937 random(7);
  Items<T> items;
  for (std::size_t i = 0; items.keys.size() < (kLight ? 600U : 100'000U); ++i) {
    // Any finite bits. Most large items cancel, so that the small ones matter.
    const auto value = fromBits<T>(bits());
    if (!std::isfinite(TypeParam::widen(value))) continue;
    items.add(mixedKey(random, i, size), value);
    if (std::fabs(TypeParam::widen(value)) > 4 && items.keys.back() % 4 != 0)
      items.add(items.keys.back(), TypeParam::from(-TypeParam::widen(value)));
  }
  const std::vector<T> start(size, TypeParam::from(0.25));
  TypeParam::expectExact(items, start);
  if (kFindsRaces) return;
  items.shuffle(2);
  TypeParam::expectExact(items, start, {kLight ? 2 : 500, 33});
}

TYPED_TEST(ExactSumOf, CarriesWhenDigitsOverflow) {
  if (kFindsRaces) GTEST_SKIP() << "too many items";
  // A full significand at each place, often enough that one at the top of a digit overflows it.
  Items<typename TypeParam::T> items;
  const int places = kLight ? 2 : 48;
  for (int place = 0; place < places; ++place) {
    const int exponent = !kLight ? (place % 30) - 15 : sizeof(typename TypeParam::T) == 8 ? 33 : 1;
    const double value = std::ldexp(
        2 - TypeParam::unit(), kLight || sizeof(typename TypeParam::T) == 2 ? exponent : place);
    for (int i = 0; i < (kLight ? 2'100 : 9'000); ++i)
      items.add(place, TypeParam::from(place % 2 == 0 ? value : -value));
  }
  TypeParam::expectExact(items, std::vector(static_cast<std::size_t>(places), TypeParam::from(0)),
                         {1, 32});
}

using ReproducibleSums = DeviceTest;

template <class T, class Op>
void addTo(const votive::ScatterTable<T, Op>& table, const Items<T>& items) {
  const DeviceArray<T> values = toDevice(items.values);
  votive::launch({2, 64}, scatterItems<T, Op, votive::ScatterView<T, Op>>, toDevice(items.keys),
                 values.data(), table.view(), 0U);
}

TEST_F(ReproducibleSums, HoldTwoToTheSixtyOfTheLargestItems) {
  const votive::ScatterTable<float, ExactSum> table(2);
  const auto most = static_cast<float>(Floats::greatest());
  addTo(table, {{0, 1}, {most, -most}});
  for (int doubling = 0; doubling < 60; ++doubling) table.mergeState(table.exportState());
  EXPECT_EQ(toHost(table.totals()), (std::vector{HUGE_VALF, -HUGE_VALF}));

  // Each key gets the other's total too.
  std::vector<long long> state = toHost(table.exportState());
  std::rotate(state.begin(), state.begin() + static_cast<std::ptrdiff_t>(state.size() / 2),
              state.end());
  table.mergeState(toDevice(state));
  addTo(table, {{0}, {3}});
  EXPECT_EQ(toHost(table.totals()), (std::vector<float>{3, 0}));
  table.clear();
  addTo(table, {{1}, {most}});
  EXPECT_EQ(toHost(table.totals()), (std::vector<float>{0, most}));
}

TEST_F(ReproducibleSums, KeepTheLayoutOfTheirState) {
  const votive::ScatterTable<float, ExactSum> table(1);
  addTo(table, {{0, 0, 0}, {-1, 0x1p-149F, -HUGE_VALF}});
  constexpr long long kOnes = 0xffffffff;
  EXPECT_EQ(
      toHost(table.exportState()),
      (std::vector<long long>{1, 0, 0, 0, 0xffe00000, kOnes, kOnes, kOnes, kOnes, -1, 1 << 20}));
}

struct Mixed {
  votive::Array<float, 2> force;
  double energy;
  int count;
  float fixed;
};

using MixedSum = votive::Fields<ExactSum, ExactSum, votive::Sum, FixedSum>;

std::vector<unsigned long long> bitsOfAll(const std::vector<Mixed>& totals) {
  std::vector<unsigned long long> bits;
  for (const Mixed& total : totals)
    bits.insert(bits.end(), {bitsOf(total.force), bitsOf(total.energy), bitsOf(total.count),
                             bitsOf(total.fixed)});
  return bits;
}

TEST_F(ReproducibleSums, GiveTheSameBitsForAnySplitOverRanks) {
  const MixedSum merge({}, {}, {}, FixedSum(0.25));
  constexpr std::size_t kKeys = 9;
  std::mt19937 random(3);
  const auto draw = [&] {
    return std::ldexp(static_cast<int>(random()), static_cast<int>(random() % 90) - 80);
  };
  Items<Mixed> items;
  std::vector<std::vector<double>> forces(kKeys);
  std::vector<Mixed> expected(kKeys);
  for (std::size_t i = 0; i < 300; ++i) {
    const std::size_t key = random() % kKeys;
    const auto whole = static_cast<float>(static_cast<int>(random() % 100) - 70);
    items.add(static_cast<int>(key),
              {{static_cast<float>(draw()), i == 5 ? HUGE_VALF : 1}, draw(), -1, whole + 0.1F});
    forces[key].push_back(items.values[i].force[0]);
    expected[key].count -= 1;
    expected[key].fixed += whole;
  }

  const std::vector<Mixed> whole = scatter(Way::table, items, std::vector<Mixed>(kKeys), merge);
  for (std::size_t key = 0; key < kKeys; ++key) {
    EXPECT_EQ(whole[key].force[0], Floats::rounded(forces[key]));
    EXPECT_EQ(whole[key].count, expected[key].count);
    EXPECT_EQ(whole[key].fixed, expected[key].fixed);
  }
  for (const Way way : kWays) {
    if (!serves<Mixed, MixedSum>(way)) continue;
    EXPECT_EQ(bitsOfAll(scatter(way, items, std::vector<Mixed>(kKeys), merge)), bitsOfAll(whole));
  }

  for (const std::size_t ranks : {std::size_t{2}, std::size_t{5}}) {
    items.shuffle(static_cast<unsigned>(ranks));
    const votive::ScatterTable<Mixed, MixedSum> table(kKeys, merge);
    std::vector<long long> reduced(table.exportState().size());
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      Items<Mixed> part;
      for (std::size_t i = rank; i < items.keys.size(); i += ranks)
        part.add(items.keys[i], items.values[i]);
      addTo(table, part);
      const std::vector<long long> state = toHost(table.exportState());
      std::transform(state.begin(), state.end(), reduced.begin(), reduced.begin(), std::plus<>());
      table.clear();
    }
    table.mergeState(toDevice(reduced));
    EXPECT_EQ(bitsOfAll(toHost(table.totals())), bitsOfAll(whole));
    EXPECT_TRUE(contains(errorOf([&] { table.mergeState(DeviceArray<long long>(3)); }),
                         "`state` has 3 elements"));
  }
}

TEST_F(ReproducibleSums, AFixedSumRoundsEachItemToEven) {
  const Items<float> items{{0, 0, 0, 1, 1}, {0.25F, 0.75F, 0.3F, -1.25F, 0.2F}};
  for (const Way way : kWays) {
    if (!serves<float, FixedSum>(way)) continue;
    EXPECT_EQ(scatter(way, items, {1.1F, 0, 0.1F}, FixedSum(0.5)),
              (std::vector{2.5F, -1.0F, 0.1F}));
  }
  for (const double quantum : {0.0, -1.0, kInfinite, std::nan("")})
    EXPECT_THROW(FixedSum{quantum}, std::invalid_argument);
}

TEST_F(ReproducibleSums, AFixedSumRoundsItsTotalOnce) {
  const Items<float> floats{{0, 0, 0, 1, 1, 1}, {0x1p24F, 1, 0x1p-30F, -0x1p24F, -3, 0x1p-30F}};
  EXPECT_EQ(scatter(Way::table, floats, {0, 0}, FixedSum(0x1p-30)),
            (std::vector{0x1p24F + 2, -0x1p24F - 2}));

  const DeviceArray<__half> table(1);
  votive::combineByKey(
      DeviceArray<int>(3),
      toDevice(std::vector{__float2half(2048), __float2half(1), __float2half(0x1p-20F)}), table,
      FixedSum(0x1p-24));
  EXPECT_EQ(__half2float(toHost(table)[0]), 2050);
}

TEST_F(ReproducibleSums, LeaveTheBitsOfElementsWithoutItems) {
  const std::vector start{-0.0F, fromBits<float>(0x7f8007a2), -0.0F, 0x1p-149F, 1.0F};
  const Items<float> items{{4, 2, 2, -1}, {1, 3, -3, 5}};
  std::vector expected = start;
  expected[4] = 2;
  for (const Way way : kWays) {
    if (!serves<float, ExactSum>(way)) continue;
    const std::vector<float> totals = scatter(way, items, start, ExactSum{}, 1);
    for (std::size_t i = 0; i < totals.size(); ++i)
      EXPECT_EQ(bitsOf(totals[i]), bitsOf(expected[i]));
  }
}

TEST_F(ReproducibleSums, ExportAnIntegerSumWithItsSign) {
  const votive::ScatterTable<int, votive::Sum> table(1);
  table.mergeState(DeviceArray<std::int64_t>{-5});
  EXPECT_EQ(toHost(table.exportState())[0], -5);
}

TEST_F(ReproducibleSums, AFixedSumReportsWhatIsOutOfRange) {
  const std::vector<float> bad[] = {{0x1p62F},
                                    {-1e30F},
                                    {std::nanf("")},
                                    {0x1p61F, 0x1p61F},
                                    std::vector(8, 0x1p61F),
                                    std::vector(64, -0x1p58F)};
  for (const std::vector<float>& values : bad) {
    const Items<float> items{std::vector(values.size(), 6), values};
    for (const Way way : kWays) {
      if (!serves<float, FixedSum>(way) || (kFindsRaces && values.size() != 8)) continue;
      EXPECT_TRUE(
          contains(errorOf([&] { scatter(way, items, std::vector<float>(7), FixedSum(1)); }),
                   "2^62 quanta"));
    }
  }

  const DeviceArray<float> table{1, 0x1p61F};
  EXPECT_TRUE(contains(errorOf([&] {
                         votive::combineByKey(DeviceArray<int>{0, 1},
                                              DeviceArray<float>{1, 0x1p61F}, table, FixedSum(1));
                       }),
                       "2^62 quanta"));
  EXPECT_EQ(toHost(table), (std::vector{1.0F, 0x1p61F}));
}

TEST_F(ReproducibleSums, DeterministicMakesSumExact) {
  const DeviceArray<int> keys(3);
  const DeviceArray<float> table{0};
  votive::combineByKey(keys, DeviceArray<float>{1e30F, 1, -1e30F}, table, votive::Sum{},
                       {nullptr, true});
  EXPECT_EQ(toHost(table)[0], 1);
}

TEST(ReproducibleSumsMemory, IsAsStated) {
  const auto each = [](auto bytesFor) {
    return (bytesFor(std::size_t{2} << 20) - bytesFor(std::size_t{1} << 20)) >> 20;
  };
  EXPECT_EQ(each(votive::ScatterView<float, ExactSum>::bytesFor), 80U);
  EXPECT_EQ(each(votive::ScatterView<double, ExactSum>::bytesFor), 368U);
  EXPECT_EQ(each(votive::ScatterView<__half, ExactSum>::bytesFor), 24U);
  EXPECT_EQ(each(votive::ScatterView<__nv_bfloat16, ExactSum>::bytesFor), 80U);
  EXPECT_EQ(each(votive::ScatterView<double, FixedSum>::bytesFor), 8U);
}

#if defined(VOTIVE_SIMULATOR)

TEST_F(ReproducibleSums, RunningOutOfMemoryLeavesTheTable) {
  const DeviceArray<int> keys{0};
  const DeviceArray<float> values{1};
  const DeviceArray<float> table{5};
  votive::sim::failAllocation(1);
  EXPECT_TRUE(contains(errorOf([&] { votive::combineByKey(keys, values, table, ExactSum{}); }),
                       "out of memory"));
  EXPECT_EQ(toHost(table)[0], 5);
}

#else

TEST_F(ReproducibleSums, CanBeCapturedInAGraph) {
  const votive::Stream stream;
  const DeviceArray<int> keys(3);
  const DeviceArray<float> values{1e30F, 1, -1e30F};
  const DeviceArray<float> direct(1);
  const DeviceArray<float> sparse(std::size_t{1} << 23);
  const DeviceArray<float> fixed(1);
  const DeviceArray<float> throughTable(1);
  const votive::ScatterTable<float, ExactSum> table(1, stream);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  votive::combineByKey(keys, values, direct, ExactSum{}, {stream});
  votive::combineByKey(keys, values, sparse, ExactSum{}, {stream});
  votive::combineByKey(votive::Span(keys.data(), 1), votive::Span(values.data() + 1, 1), fixed,
                       FixedSum(0.5), {stream});
  table.clear();
  votive::launch({1, 32, 0, stream}, scatterItems<float, ExactSum, decltype(table.view())>, keys,
                 values.data(), table.view(), 0U);
  table.combineInto(throughTable);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiateWithFlags(&runnable, graph, 0), cudaSuccess);
  for (int replay = 0; replay < 3; ++replay)
    ASSERT_EQ(cudaGraphLaunch(runnable, stream), cudaSuccess);
  stream.synchronize();
  for (const DeviceArray<float>* each : {&direct, &sparse, &fixed, &throughTable})
    EXPECT_EQ(each->getToHost(0), 3);
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
}

#endif

}  // namespace
}  // namespace test
