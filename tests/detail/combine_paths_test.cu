// The paths of combineByKey, each called directly with limits small enough to reach its corners.
#include <random>

#include "algorithm/serial_combine.cuh"

namespace test {
namespace {

template <class T>
class CombinePathsOf : public DeviceTest {};

TYPED_TEST_SUITE(CombinePathsOf, CombinedElements, );

TYPED_TEST(CombinePathsOf, BinsInBatches) {
  namespace detail = votive::detail;
  if (kFindsRaces && sizeof(TypeParam) != 16) GTEST_SKIP() << "one type shows every race";
  const std::size_t count = kFindsRaces ? 601 : kLight ? 5'001 : 3'000'017;
  std::size_t shared = ~std::size_t{0};
  const auto combine = [&](const auto& keys, const auto& values, auto table, auto identity,
                           auto* rejected) {
    const auto job = detail::checkedParams(keys, values, votive::Span<TypeParam>(table), Multiply{},
                                           identity, {nullptr, false, rejected});
    const std::size_t batch = kFindsRaces ? count : count * 9 / 20;
    EXPECT_TRUE(
        detail::tryCombineBinned(job, nullptr, {batch * (sizeof(TypeParam) + 2), 16 * 64, shared}));
  };
  // Bins have 64 keys. So here are bins of many shares, shares of many bins, and empty bins.
  expectSerialResult<TypeParam>(count, 200, Spread::withStrays, combine);
  if (kFindsRaces || (kLight && sizeof(TypeParam) != 16)) return;
  expectSerialResult<TypeParam>(count, kLight ? 500 : 65'536, Spread::skewed, combine);
  shared = 48 << 10;  // the least that any device has
  expectSerialResult<TypeParam>(count, 65, Spread::runs, combine);
  expectSerialResult<TypeParam>(3, 2'000, Spread::uniform, combine);
}

using CombinePaths = DeviceTest;

TEST_F(CombinePaths, GivesCommonKeysMoreSlots) {
  using Shape = votive::detail::PrivatizedShape<Frozen>;
  const std::size_t count = Shape::kSamples * votive::detail::multiprocessors("test");
  ASSERT_NE(Shape::plan(1'000, Shape::kSamples, 48 << 10).spare, 0U);
  expectSerialResult<Frozen>(count, 1'000, Spread::skewed, combineAnyhow<Frozen>);
}

TEST(PrivatizedShape, FitsWhatTheDeviceHas) {
  using Shape = votive::detail::PrivatizedShape<Bytes<3, 1>>;
  std::mt19937 random(1);
  for (int trial = 0; trial < 10'000; ++trial) {
    const std::size_t most = (48 + (random() % 180)) << 10;
    const auto keys = static_cast<unsigned>(1 + ((random() % 40'000) >> (random() % 12)));
    if (!Shape::fits(keys, most)) continue;
    const Shape shape = Shape::plan(keys, random() >> (random() % 32), most);
    ASSERT_LE(shape.bytes(), most) << keys << " keys";
    ASSERT_LE(shape.spare, Shape::kMostSpare);
  }
}

#if defined(VOTIVE_SIMULATOR)

TEST_F(CombinePaths, DoesNotBinWithoutMemoryForIt) {
  namespace detail = votive::detail;
  using T = Words<16>;
  const DeviceArray<int> keys{1};
  const DeviceArray<T> values{allParts<T>(3)};
  const DeviceArray<T> table{allParts<T>(1), allParts<T>(1)};
  const auto job =
      detail::checkedParams(keys, values, votive::Span<T>(table), Multiply{}, allParts<T>(1), {});
  const auto live = votive::sim::liveAllocations();
  for (std::size_t nth = 1; nth <= 4; ++nth) {
    votive::sim::failAllocation(nth);
    EXPECT_FALSE(detail::tryCombineBinned(job, nullptr));
    votive::synchronize();
    EXPECT_EQ(votive::sim::liveAllocations(), live);
  }
  EXPECT_EQ(toHost(table)[1].part(0), 1U);
}

#endif

TEST_F(CombinePaths, SortsInPassesOverItemsAndElements) {
  const auto combine = [](const auto& keys, const auto& values, auto table, auto identity,
                          auto* rejected) {
    namespace detail = votive::detail;
    detail::combineSorted(detail::checkedParams(keys, values, votive::Span<Frozen>(table),
                                                Multiply{}, identity, {nullptr, false, rejected}),
                          nullptr, {700, 64});
  };
  for (const Spread spread : {Spread::skewed, Spread::runs, Spread::withStrays}) {
    expectSerialResult<Frozen>(1'500, 150, spread, combine);
  }
}

}  // namespace
}  // namespace test
