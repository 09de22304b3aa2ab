// Every way to add by key with Votive's operations, against serial loops that do not use them.
#include <cmath>
#include <limits>

#include "support/kernel_failure.cuh"
#include "support/scatter.cuh"

namespace test {
namespace {

using votive::Sum;
using Bits = std::vector<unsigned long long>;

int smallInteger(std::mt19937& random) { return static_cast<int>(random() % 7) - 3; }

/// With ties, both zeros, infinities and NaN of either sign.
template <class Float>
Float awkward(std::mt19937& random) {
  using Limits = std::numeric_limits<Float>;
  const Float values[] = {0, Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min(), 1, 2};
  const Float value =
      random() % 4 == 0 ? values[random() % 6] : static_cast<Float>(random() % 1000);
  return random() % 2 == 0 ? value : -value;
}

template <class Float>
bool below(Float a, Float b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b)) ||
         (std::isnan(b) && !std::isnan(a));
}

template <class Best>
void keepLeast(Best& best, const Best& item, int sign) {
  const auto factor = static_cast<decltype(best.first)>(sign);
  const bool tie = bitsOf(item.first) == bitsOf(best.first) && !std::isnan(item.first);
  if (below(factor * item.first, factor * best.first) || (tie && item.second < best.second))
    best = item;
}

template <class Float>
unsigned long long bitsOrNan(Float value) {
  return std::isnan(value) ? 1 : bitsOf(value);
}

/// Rows of an odd width start at every alignment.
template <class Number, std::size_t Width>
struct Numbers {
  using T = votive::Array<Number, Width>;
  using Op = Sum;

  static T draw(std::mt19937& random) {
    T value;
    for (Number& number : value) number = Number(static_cast<float>(smallInteger(random) % 2));
    return value;
  }

  static void merge(T& total, const T& item) {
    for (std::size_t i = 0; i < Width; ++i)
      total[i] = Number(static_cast<float>(total[i]) + static_cast<float>(item[i]));
  }

  static Bits bits(const T& value) {
    Bits all;
    for (const Number number : value) all.push_back(bitsOf(number));
    return all;
  }
};

struct Everything {
  struct T {
    double sum;
    float low;
    votive::Pair<float, int> nearest;  // which no atomic covers here
    unsigned count;
    double high;
    short narrow;
    signed char top;
    long long signedSum;
    long long least;
    votive::AlignedPair<float, unsigned> packed;
    votive::AlignedPair<double, long long> farthest;
  };

  using Op = votive::Fields<Sum, votive::Min, votive::ArgMin, Sum, votive::Max, Sum, votive::Max,
                            Sum, votive::Min, votive::ArgMax, votive::ArgMax>;

  static T draw(std::mt19937& random) {
    const auto any = [&] { return static_cast<int>(random()); };
    return {1.0 * smallInteger(random),
            awkward<float>(random),
            {awkward<float>(random), any() / 2},
            static_cast<unsigned>(any()),
            awkward<double>(random),
            static_cast<short>(any()),
            static_cast<signed char>(any()),
            any() * 1000LL,
            any() * 77LL,
            {static_cast<float>(smallInteger(random)), static_cast<unsigned>(any())},
            {awkward<double>(random), any()}};
  }

  static void merge(T& total, const T& item) {
    total.sum += item.sum;
    if (below(item.low, total.low)) total.low = item.low;
    keepLeast(total.nearest, item.nearest, 1);
    total.count += item.count;
    if (below(-item.high, -total.high)) total.high = item.high;
    total.narrow = static_cast<short>(total.narrow + item.narrow);
    total.top = std::max(total.top, item.top);
    total.signedSum += item.signedSum;
    total.least = std::min(total.least, item.least);
    keepLeast(total.packed, item.packed, -1);
    keepLeast(total.farthest, item.farthest, -1);
  }

  static Bits bits(const T& x) {
    return {bitsOf(x.sum),
            bitsOrNan(x.low),
            bitsOrNan(x.nearest.first),
            bitsOf(x.nearest.second),
            x.count,
            bitsOrNan(x.high),
            bitsOf(x.narrow),
            bitsOf(x.top),
            bitsOf(x.signedSum),
            bitsOf(x.least),
            bitsOf(x.packed.first),
            x.packed.second,
            bitsOrNan(x.farthest.first),
            bitsOf(x.farthest.second)};
  }
};

template <class Case>
class ScatterOf : public DeviceTest {};

using ScatterCases =
    ::testing::Types<Numbers<float, 9>, Numbers<__half, 3>, Numbers<__nv_bfloat16, 8>, Everything>;
TYPED_TEST_SUITE(ScatterOf, ScatterCases, );

TYPED_TEST(ScatterOf, EveryWayEqualsASerialLoop) {
  using T = typename TypeParam::T;
  using Op = typename TypeParam::Op;
  // With few items, no sum outgrows the integers that 16 bits hold.
  const bool narrow = sizeof(T) <= 16;
  const std::size_t count = kLight || narrow ? 700 : 200'003;
  for (const std::size_t size : {std::size_t{1}, std::size_t{37}, std::size_t{9'001}}) {
    if (kFindsRaces && size != 37) continue;
    std::mt19937 random(static_cast<unsigned>(size));
    std::vector<T> start;
    while (start.size() < size) start.push_back(TypeParam::draw(random));
    std::vector<T> expected = start;
    Items<T> items;
    for (std::size_t i = 0; i < count; ++i) {
      items.add(mixedKey(random, i, size), TypeParam::draw(random));
      if (i % 11 != 10)
        TypeParam::merge(expected[static_cast<std::size_t>(items.keys[i])], items.values[i]);
    }

    for (const Way way : kWays) {
      if (!serves<T, Op>(way) ||
          (votive::kSimulated && size > 37 && way != Way::table && way != Way::hostCache))
        continue;
      const std::vector<T> found =
          scatter(way, items, start, Op{}, count / 11, {kLight ? 3 : 200, {25, 3}});
      for (std::size_t key = 0; key < size; ++key) {
        ASSERT_EQ(TypeParam::bits(found[key]), TypeParam::bits(expected[key]))
            << "way " << static_cast<int>(way) << ", key " << key << " of " << size;
      }
    }
  }
}

using Scatter = DeviceTest;

struct Constant {
  __device__ int operator()(std::size_t /*item*/) const { return 1; }
};

struct Remainder {
  std::size_t divisor;
  __device__ std::size_t operator()(std::size_t item) const { return item % divisor; }
};

TEST_F(Scatter, SumsASixteenBitTableInFloat) {
  const DeviceArray<__half> table(2);
  const DeviceArray<__half> ones =
      toDevice(std::vector(kFindsRaces ? 2'600U : 12'000U, __float2half(1)));
  votive::combineByKey(votive::generated(ones.size(), Remainder{1}), ones, table, Sum{});
  EXPECT_EQ(__half2float(toHost(table)[0]), kFindsRaces ? 2'600 : 12'000);
  EXPECT_EQ(bitsOf(toHost(table)[1]), 0U);
}

TEST_F(Scatter, WidensNarrowValues) {
  const DeviceArray<int> keys{0, 1, 0};
  const DeviceArray<float> floats{2048, 0};
  votive::combineByKey(keys, toDevice(std::vector(3, __float2half(0.25F))), floats, Sum{});
  EXPECT_EQ(toHost(floats), (std::vector{2048.5F, 0.25F}));

  using Wide = votive::Array<long long, 2>;
  const DeviceArray<Wide> integers(2);
  votive::combineByKey(keys, toDevice(std::vector(3, votive::Array<signed char, 2>(-100))),
                       integers, Sum{});
  EXPECT_EQ(toHost(integers), (std::vector{Wide(-200), Wide(-100)}));
}

template <class Float, class Count>
struct Located {
  votive::Array<Float, 2> at;
  Count count;
};

TEST_F(Scatter, WidensNestedStructs) {
  const DeviceArray<Located<double, int>> table(1);
  const std::vector values(2, Located<float, unsigned char>{{1.0F, 2.0F}, 200});
  votive::combineByKey(DeviceArray<int>(2), toDevice(values), table, Sum{});
  EXPECT_EQ(toHost(table)[0].at[1], 4);
  EXPECT_EQ(toHost(table)[0].count, 400);
}

struct Texel {
  __half2 uv;
  float weight;
};

TEST_F(Scatter, TakesAStructWithAPairOfHalves) {
  const votive::ScatterTable<Texel, Sum> table(3);
  EXPECT_EQ(table.totals().size(), 3U);
}

TEST_F(Scatter, PassesSortedKeysByTheCache) {
  if (kFindsRaces) GTEST_SKIP() << "too many items";
  Items<float> items;
  std::vector<float> expected(60'000);
  for (int i = 0; i < 9'000; ++i) {
    items.add(57'100 + (i / 3), static_cast<float>(i % 7));
    if (items.keys.back() < 60'000)
      expected[static_cast<std::size_t>(items.keys.back())] += items.values.back();
  }
  EXPECT_EQ(scatter(Way::hostCache, items, std::vector<float>(60'000), Sum{}, 300), expected);
}

struct Plus {
  __device__ long long operator()(long long a, long long b) const { return a + b; }
};

TEST_F(Scatter, TakesGeneratedKeysAndValues) {
  const std::size_t each = kFindsRaces ? 3 : kLight ? 40 : 30'000;
  const auto keys = votive::generated(211 * each, Remainder{211});
  const auto ones = votive::generated(keys.size(), Constant{});
  const DeviceArray<long long> counts(211);
  votive::combineByKey(keys, ones, counts, Sum{});
  votive::combineByKey(keys, ones, counts, Plus{}, 0);
  votive::combineByKey(keys, ones, counts, Plus{}, 0, {nullptr, true});
  EXPECT_EQ(toHost(counts), std::vector(211, 3 * static_cast<long long>(each)));
  EXPECT_TRUE(contains(
      errorOf([&] { votive::combineByKey(keys, votive::generated(5, Constant{}), counts, Sum{}); }),
      "keys and 5 values"));
}

TEST_F(Scatter, CountsMoreThanTwoToThe32Items) {
  if (kLight) GTEST_SKIP() << "too many items";
  constexpr std::size_t kEach = (std::size_t{1} << 32) + 5;
  const DeviceArray<long long> counts(3);
  votive::combineByKey(votive::generated(3 * kEach, Remainder{3}),
                       votive::generated(3 * kEach, Constant{}), counts, Sum{});
  EXPECT_EQ(toHost(counts), std::vector(3, static_cast<long long>(kEach)));
}

/// The values and the table have gaps, which hold NaN and must keep it.
template <class T, class Op>
void expectRowSums(std::size_t count, std::size_t size, std::size_t width, std::size_t gap,
                   Way way) {
  SCOPED_TRACE(std::to_string(count) + " rows of " + std::to_string(width) + ", way " +
               std::to_string(static_cast<int>(way)));
  namespace detail = votive::detail;
  const std::size_t pitch = width + gap;
  const auto filler = fromBits<T>(~0ULL);
  std::mt19937 random(static_cast<unsigned>(width));
  Items<T> items{{}, std::vector(count * pitch, filler)};
  std::vector<T> start(size * pitch, filler);
  std::vector<float> sums(size * pitch, 1);
  for (std::size_t i = 0; i < start.size(); ++i) start[i] = i % pitch < width ? T(1.0F) : filler;
  for (std::size_t row = 0; row < count; ++row) {
    items.keys.push_back(mixedKey(random, 3 * row, size));
    for (std::size_t x = 0; x < width; ++x) {
      const auto value = static_cast<float>(smallInteger(random));
      items.values[(row * pitch) + x] = T(value);
      if (3 * row % 11 != 10)
        sums[(static_cast<std::size_t>(items.keys[row]) * pitch) + x] += value;
    }
  }

  const DeviceArray<int> keys = toDevice(items.keys);
  const DeviceArray<T> values = toDevice(items.values);
  const DeviceArray<T> table = toDevice(start);
  const DeviceArray<unsigned long long> rejected(1);
  const votive::PitchedSpan<const T, 2> rows(values.data(), {width, count}, pitch * sizeof(T));
  const votive::PitchedSpan<T, 2> tableRows(table.data(), {width, size}, pitch * sizeof(T));
  const votive::CombineOptions options{nullptr, false, rejected.data()};
  if (way == Way::hostCall) {
    votive::combineByKey(keys, rows, tableRows, Op{}, options);
  } else {
    const auto [source, out] = detail::checkedRows(keys, rows, tableRows, options);
    detail::ScatterLimits limits;
    limits.alwaysCached = 0;
    limits.mostSorted = 0;
    if (way == Way::hostSort) {
      detail::reduceSorted(source, out, Op{}, limits, nullptr);
    } else {
      detail::combineKnown(source, out, Op{}, limits, nullptr);
    }
  }

  EXPECT_EQ(toHost(rejected)[0], (count + 3) / 11);
  const std::vector<T> found = toHost(table);
  for (std::size_t i = 0; i < found.size(); ++i)
    ASSERT_EQ(bitsOf(found[i]), bitsOf(i % pitch < width ? T(sums[i]) : filler)) << i;
}

template <class T, class Op>
void expectRowSums() {
  for (const Way way : {Way::hostCall, Way::hostCache, Way::hostSort}) {
    expectRowSums<T, Op>(kLight ? 230 : 50'000, 19, 3, 2, way);
    if (kFindsRaces) continue;
    expectRowSums<T, Op>(kLight ? 150 : 300'000, kLight ? 5 : 4'000, kLight ? 8 : 64, 4, way);
    if (!kLight) expectRowSums<T, Op>(9, 2, 20'001, 0, way);
  }
}

TEST_F(Scatter, SumsRowsOfFloats) { expectRowSums<float, Sum>(); }
TEST_F(Scatter, SumsRowsOfBfloat16InFloat) { expectRowSums<__nv_bfloat16, Sum>(); }
TEST_F(Scatter, SumsRowsExactly) { expectRowSums<float, votive::ExactSum>(); }

/// Each key has from none to 27 rows, and the chunks of so few rows have 8. The table is off a
/// vector's alignment for odd seeds.
TEST_F(Scatter, SumsSortedRunsThatEndAnywhereInAChunk) {
  constexpr std::size_t kWidth = 4;
  constexpr std::size_t kKeys = 9;
  for (unsigned seed = 0; seed < (kFindsRaces ? 4 : 60); ++seed) {
    std::mt19937 random(seed);
    Items<float> items;
    std::vector<float> expected((kKeys * kWidth) + (seed % 2), 1);
    const DeviceArray<float> table = toDevice(expected);
    for (std::size_t key = 0; key < kKeys; ++key) {
      const std::size_t rows = (random() % (random() % 3 == 0 ? 28 : 6)) + (key == 0 ? 1 : 0);
      items.keys.resize(items.keys.size() + rows, static_cast<int>(key));
      for (std::size_t i = 0; i < rows * kWidth; ++i) {
        items.values.push_back(static_cast<float>(smallInteger(random)));
        expected[(seed % 2) + (key * kWidth) + (i % kWidth)] += items.values.back();
      }
    }
    const DeviceArray<int> keys = toDevice(items.keys);
    const DeviceArray<float> values = toDevice(items.values);
    const auto [source, out] = votive::detail::checkedRows(
        keys, votive::PitchedSpan<const float, 2>(values.data(), {kWidth, keys.size()}),
        votive::PitchedSpan<float, 2>(table.data() + (seed % 2), {kWidth, kKeys}), {});
    votive::detail::reduceSorted(source, out, votive::ExactSum{}, {}, nullptr);
    ASSERT_EQ(toHost(table), expected) << "seed " << seed;
  }
}

TEST_F(Scatter, RefusesRowsThatDoNotMatch) {
  const DeviceArray<int> keys(4);
  const DeviceArray<float> memory(100);
  using Rows = votive::PitchedSpan<float, 2>;
  const auto errorFor = [&](Rows table) {
    return errorOf(
        [&] { votive::combineByKey(keys, Rows(memory.data(), {3, 4}, 24), table, Sum{}); });
  };
  EXPECT_TRUE(contains(errorFor({memory.data() + 50, {4, 2}}), "a width of 3 and the table of 4"));
  EXPECT_TRUE(contains(errorFor({memory.data() + 50, {3, -2}}), "no extent may be negative"));
  EXPECT_TRUE(contains(errorFor({memory.data() + 50, {3, 2}, 8}), "`table` has a pitch of 8"));
  EXPECT_TRUE(contains(errorFor({memory.data() + 2, {3, 2}, 24}), "`table` overlaps `values`"));
  EXPECT_EQ(errorFor({memory.data() + 3, {3, 2}, 24}), "no error");
  EXPECT_TRUE(contains(errorOf([&] {
                         votive::combineByKey(keys, Rows(memory.data(), {3, 5}),
                                              Rows(memory.data() + 50, {3, 1}), Sum{});
                       }),
                       "4 keys and 5 rows"));
}

/// Twelve bytes, so it takes locks, and its identity is not zero.
struct Product {
  using T = votive::Array<unsigned, 3>;
  __device__ T operator()(T a, T b) const { return {a[0] * b[0], a[1] * b[1], a[2] + b[2]}; }
};

TEST_F(Scatter, ATableOwnsTheLocksOfAnyFunctor) {
  using T = Product::T;
  const T identity{1U, 1U, 0U};
  for (const std::size_t size : {std::size_t{5}, std::size_t{kFindsRaces ? 70U : 40'000U}}) {
    std::mt19937 random(1);
    Items<T> items;
    std::vector<T> expected(size, identity);
    for (std::size_t i = 0; i < (kLight ? 700U : 100'000U); ++i) {
      items.add(mixedKey(random, i, size), {3U, static_cast<unsigned>(random()) | 1U, 1U});
      if (i % 11 == 10) continue;
      T& total = expected[static_cast<std::size_t>(items.keys[i])];
      total = {total[0] * 3, total[1] * items.values[i][1], total[2] + 1};
    }
    const DeviceArray<unsigned long long> rejected(1);
    const votive::ScatterTable<T, Product> table(size, {}, identity);
    for (const std::size_t cacheBytes : {std::size_t{0}, std::size_t{300}}) {
      votive::launch({3, 70, cacheBytes}, scatterItems<T, Product, decltype(table.view())>,
                     toDevice(items.keys), toDevice(items.values).data(),
                     table.view(rejected.data()), cacheBytes);
      ASSERT_EQ(toHost(table.totals()), expected);
      table.clear();
    }
  }
}

#if defined(VOTIVE_SIMULATOR)

/// The other tests give the simulator too few items to fill a tile.
TEST_F(Scatter, TheCacheTakesWholeTilesOfMixedAndOfRisingKeys) {
  using Shape =
      votive::detail::CachedShape<int, Sum, votive::detail::ItemSource<const int*, const int*>>;
  const std::size_t count = Shape::kTile + 70;
  for (const std::size_t size : {std::size_t{37}, std::size_t{20'000}}) {
    for (const bool rising : {false, true}) {
      std::mt19937 random(1);
      Items<int> items;
      const std::vector<int> start(size, 1);
      std::vector<int> expected = start;
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t key = rising ? i * size / count : (random() % size) >> (random() % 16);
        items.add(static_cast<int>(key), static_cast<int>(random() % 100));
        expected[key] += items.values[i];
      }
      ASSERT_EQ(scatter(Way::hostCache, items, start, Sum{}), expected) << size << ", " << rising;
    }
  }
}

#endif

using Counts = votive::ScatterTable<int, Sum>;

__global__ void countThreads(Counts::View counts) {
  using Cache = votive::BlockAccumulator<int, Sum, 4>;
  __shared__ Cache::TempStorage storage;
  const Cache cache(storage, counts);
  cache.add(threadIdx.x % 2, 1);
  cache.flush();
}

__global__ void readTotal(int* total, void* memory) { *total = Counts::View(memory, 3).total(1); }

TEST_F(Scatter, ATableGoesOnAfterASnapshot) {
  const votive::Stream stream = votive::Stream::nonBlocking();
  Counts first(3, stream);
  votive::launch({2, 33, 0, stream}, countThreads, first.view());
  const DeviceArray<int> snapshot = first.totals();
  const Counts counts = std::move(first);
  votive::launch({1, 2, 0, stream}, countThreads, counts.view());
  EXPECT_EQ(toHost(counts.totals()), (std::vector{35, 33, 0}));
  EXPECT_EQ(toHost(snapshot), (std::vector{34, 32, 0}));
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_TRUE(contains(errorOf([&] { first.view(); }), "moved from"));
  EXPECT_TRUE(contains(errorOf([&] { counts.combineInto(DeviceArray<int>(4)); }),
                       "`out` has 4 elements, and this table needs 3"));
  EXPECT_TRUE(contains(errorOf([] { Counts(static_cast<std::size_t>(-1)).size(); }), "negative"));
  EXPECT_TRUE(Counts(0).totals().empty());
}

__global__ void countKeys(Counts::View counts, votive::Span<const int> keys) {
  for (const auto [i, active] : votive::gridStride(keys.size())) {
    if (active) counts.add(keys[i], 1);
  }
}

// Only its hot keys have copies. The keys come in runs, from whole warps and from parts of one.
TEST_F(Scatter, ALargeTableEqualsASerialLoop) {
  constexpr int kSize = (1 << 17) + 259;
  std::mt19937 random(5);
  std::vector<int> keys(40, kSize - 1);
  while (keys.size() < 2000)
    keys.insert(keys.end(), 1 + (random() % 6), static_cast<int>(random() % kSize));
  std::vector<int> expected(kSize);
  for (const int key : keys) expected[static_cast<std::size_t>(key)] += 1;

  const Counts counts(kSize);
  votive::launch({3, 50}, countKeys, counts.view(), toDevice(keys));
  const DeviceArray<int> totals = counts.totals();
  EXPECT_EQ(toHost(totals), expected);
  if (kFindsRaces) return;
  counts.combineInto(totals);
  for (int& total : expected) total *= 2;
  EXPECT_EQ(toHost(totals), expected);
}

TEST_F(Scatter, AViewWorksOverZeroedMemory) {
  const DeviceArray<char> memory(Counts::View::bytesFor(3));
  votive::launch({3, 40}, countThreads, Counts::View(memory.data(), 3));
  EXPECT_EQ(resultOf({1, 1}, readTotal, static_cast<void*>(memory.data())), 60);
  EXPECT_THROW(Counts::View(memory.data() + 4, 3), std::invalid_argument);
}

using ScatterDeathTest = DeviceTest;

TEST_F(ScatterDeathTest, AKeyOutsideTheTableStopsTheKernel) {
  expectKernelFailure([] { votive::launch({1, 2}, countThreads, Counts(1).view()); },
                      "key outside the table");
  expectKernelFailure(
      [] {
        votive::combineByKey(DeviceArray<int>{2}, DeviceArray<float>{1}, DeviceArray<float>(2),
                             Sum{});
      },
      "key outside the table");
}

__global__ void offerIndex(votive::Pair<float, int>* best, int index) {
  votive::Accumulator(votive::Span(best, 1), votive::ArgMin{}).add(0, {-1, index});
}

TEST_F(ScatterDeathTest, TheReservedIndexIsRefused) {
  const auto offer = [] {
    const DeviceArray<int> memory(3);
    votive::launch({1, 1}, offerIndex,
                   reinterpret_cast<votive::Pair<float, int>*>(memory.data() + 1),
                   std::numeric_limits<int>::min());
  };
  expectKernelFailure(offer, "the one index that it reserves");
}

}  // namespace
}  // namespace test
