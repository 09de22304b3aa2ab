// Sum, Min, Max, ArgMin, ArgMax and Fields as function objects, and the calls that take them.
#include <array>
#include <cmath>
#include <limits>
#include <votive/cuda.cuh>

#include "support/scatter.cuh"

namespace test {
namespace {

using votive::ArgMax;
using votive::ArgMin;
using votive::Fields;
using votive::identityOf;
using votive::Max;
using votive::Min;
using votive::Sum;

constexpr float kInf = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

TEST(Operations, IntegersWrap) {
  EXPECT_EQ(Sum{}(std::numeric_limits<int>::max(), 1), std::numeric_limits<int>::min());
  EXPECT_EQ(Sum{}(static_cast<signed char>(-128), -1), 127);
  EXPECT_EQ(Sum{}(~0ULL, 3), 2U);
}

TEST(Operations, ExtremesPassOverNanAndOrderZeros) {
  for (const float nan : {kNan, -kNan}) {
    EXPECT_EQ(Min{}(nan, 2), 2);
    EXPECT_EQ(Min{}(2.0F, nan), 2);
    EXPECT_EQ(Max{}(nan, -kInf), -kInf);
    EXPECT_EQ(Max{}(-kInf, nan), -kInf);
  }
  EXPECT_TRUE(std::signbit(Min{}(0.0, -0.0)) && std::signbit(Min{}(-0.0, 0.0)));
  EXPECT_FALSE(std::signbit(Max{}(0.0, -0.0)) || std::signbit(Max{}(-0.0, 0.0)));
  EXPECT_EQ(Min{}(static_cast<short>(-3), 2), -3);
  EXPECT_EQ(Max{}(1U, ~0U), ~0U);
}

TEST(Operations, TheLowestIndexWinsATie) {
  using Best = votive::Pair<float, int>;
  EXPECT_EQ(ArgMin{}(Best(1, 7), {1, -2}), Best(1, -2));
  EXPECT_EQ(ArgMax{}(Best(1, 2), {1, 7}), Best(1, 2));
  EXPECT_EQ(ArgMax{}(Best(1, 2), {3, 7}), Best(3, 7));
  EXPECT_EQ(ArgMin{}(Best(kNan, 0), {kInf, 7}), Best(kInf, 7));
  EXPECT_EQ(ArgMin{}(identityOf<Best>(ArgMin{}), {kNan, 0}),
            Best(kInf, std::numeric_limits<int>::max()));
  EXPECT_EQ(ArgMax{}(identityOf<Best>(ArgMax{}), {-kInf, 4}), Best(-kInf, 4));
}

TEST(Operations, GoElementByElement) {
  const int4 low = Min{}(int4{1, 5, -2, 0}, {3, 4, -7, 0});
  EXPECT_EQ((std::array{low.x, low.y, low.z, low.w}), (std::array{1, 4, -7, 0}));
  EXPECT_EQ(Sum{}(std::array{1.0, 2.0}, {3.0, 4.0}), (std::array{4.0, 6.0}));
  using Three = votive::Array<unsigned, 3>;
  EXPECT_EQ(Max{}(Three{1U, 8U, 3U}, {2U, 7U, 3U}), (Three{2U, 8U, 3U}));
  EXPECT_EQ((Fields<Sum, Min, Max>{}(Three{1U, 8U, 3U}, {2U, 7U, 4U})), (Three{3U, 7U, 4U}));

  const __half2 pair = Sum{}(__floats2half2_rn(1, 2048), __floats2half2_rn(0.5F, 1));
  EXPECT_EQ(__half2float(pair.x), 1.5);
  EXPECT_EQ(__half2float(pair.y), 2048);  // a tie, which goes to even
}

struct Range {
  float low, high;
};

struct Nested {
  char tag;
  alignas(4) char count;
  int grid[2][2];
  Range ranges[2];
};

TEST(Operations, FieldsNestAndKnowTheirIdentity) {
  const Fields<Max, Sum, Sum, Fields<Min, Max>> merge;
  const auto none = identityOf<Nested>(merge);
  EXPECT_EQ(none.tag, std::numeric_limits<char>::min());
  EXPECT_EQ(none.ranges[1].low, kInf);
  EXPECT_EQ(none.ranges[1].high, -kInf);

  const Nested both = merge(merge(none, {'a', 1, {{1, 2}, {3, 4}}, {{1, 1}, {5, 5}}}),
                            {'c', 2, {{1, 1}, {1, 1}}, {{0, 0}, {6, 6}}});
  EXPECT_EQ((std::array<int, 4>{both.tag, both.count, both.grid[0][1], both.grid[1][1]}),
            (std::array<int, 4>{'c', 3, 3, 5}));
  EXPECT_EQ((std::array{both.ranges[0].low, both.ranges[0].high, both.ranges[1].low,
                        both.ranges[1].high}),
            (std::array<float, 4>{0, 1, 5, 6}));
}

/// Against the definition: a sign, an exponent and a significand, and ties to even between them.
template <class Float16>
void expectConversions(int fractionBits, float (*widen)(Float16), Float16 (*narrow)(float)) {
  const int bias = (1 << (14 - fractionBits)) - 1;
  const auto valueOf = [&](unsigned bits) {
    const auto exponent = static_cast<int>(bits >> fractionBits);
    const unsigned significand =
        (bits % (1U << fractionBits)) + (exponent != 0 ? 1U << fractionBits : 0);
    return std::ldexp(significand, std::max(exponent, 1) - bias - fractionBits);
  };
  const unsigned infinity = 0x8000U - (1U << fractionBits);
  for (unsigned bits = 0; bits < infinity; ++bits) {
    ASSERT_EQ(widen(fromBits<Float16>(bits | 0x8000U)), -valueOf(bits));
    const auto middle = static_cast<float>((valueOf(bits) + valueOf(bits + 1)) / 2);
    ASSERT_EQ(bitsOf(narrow(middle)), bits + (bits % 2));
    ASSERT_EQ(bitsOf(narrow(std::nextafter(middle, 0.0F))), bits);
    ASSERT_EQ(bitsOf(narrow(-std::nextafter(middle, kInf))), (bits + 1) | 0x8000U);
    ASSERT_EQ(bitsOf(Sum{}(fromBits<Float16>(bits), fromBits<Float16>(bits))),
              bitsOf(narrow(2 * widen(fromBits<Float16>(bits)))));
  }
  EXPECT_EQ(widen(narrow(kInf)), kInf);
  EXPECT_TRUE(std::isnan(widen(narrow(kNan))));
}

TEST(Operations, SixteenBitFloatsRoundAsCudasDo) {
  expectConversions<__half>(
      10, [](__half x) { return __half2float(x); }, [](float x) { return __float2half(x); });
  expectConversions<__nv_bfloat16>(
      7, [](__nv_bfloat16 x) { return __bfloat162float(x); },
      [](float x) { return __float2bfloat16(x); });
  EXPECT_EQ(__half2float(__double2half(2049 + 1e-9)), 2050);  // by way of float it would be a tie
}

using OperationsInKernels = DeviceTest;

struct Counters {
  float total;
  double wide;
  int negative;
  short narrow;
  unsigned long long befores;
  Range range;
  votive::Mutex<> mutex;
};

__global__ void addToCounters(Counters* counters) {
  const float before = votive::AtomicRef<float>(counters->total).fetchAdd(1);
  votive::AtomicRef<unsigned long long>(counters->befores).fetchAdd(static_cast<unsigned>(before));
  votive::AtomicRef<double>(counters->wide).fetchAdd(0.5);
  votive::AtomicRef<int>(counters->negative).fetchAdd(-2);
  votive::AtomicRef<short>(counters->narrow).fetchAdd(3);
  votive::LockedRef<Range>(counters->range, counters->mutex).fetchAdd({1, 2});
}

TEST_F(OperationsInKernels, FetchAddReturnsEachOldValueOnce) {
  const Counters counters = resultOf({2, 50}, addToCounters);
  EXPECT_EQ(counters.total, 100);
  EXPECT_EQ(counters.befores, 99U * 100 / 2);
  EXPECT_EQ(counters.wide, 50);
  EXPECT_EQ(counters.negative, -200);
  EXPECT_EQ(counters.narrow, 300);
  EXPECT_EQ(counters.range.high, 200);
}

__global__ void combineInBlock(Range* range) {
  __shared__ votive::BlockAtomics<64>::TempStorage scratch;
  const auto x = static_cast<float>(threadIdx.x) - 10;
  votive::BlockAtomics<64>(scratch).combine(*range, {x, x}, Fields<Min, Max>{});
}

TEST_F(OperationsInKernels, ServeBlockAtomicsAsAnyFunctorDoes) {
  const Range range = resultOf({1, 64}, combineInBlock);
  EXPECT_EQ((std::array{range.low, range.high}), (std::array<float, 2>{-10, 53}));
}

/// Keys differ only in their high halves. Element 3 counts the leaders.
__global__ void combineInWarps(unsigned* totals) {
  if (threadIdx.x % 7 == 0) return;
  const auto [total, leads] =
      votive::warpCombineByKey(static_cast<long long>(threadIdx.x % 3) << 32, threadIdx.x, Sum{});
  if (!leads) return;
  atomicAdd(totals + (threadIdx.x % 3), total);
  atomicAdd(totals + 3, 1U);
}

TEST_F(OperationsInKernels, WarpsCombineByKeyInDivergentCode) {
  const std::vector<unsigned> found = resultsOf(4, {1, 90}, combineInWarps);
  std::vector<unsigned> expected(3);
  for (unsigned thread = 0; thread < 90; ++thread)
    expected[thread % 3] += thread % 7 != 0 ? thread : 0;
  expected.push_back(found[3]);
  EXPECT_EQ(found, expected);
  EXPECT_GE(found[3], 9U);
  EXPECT_LT(found[3], 77U);
}

/// Neighbouring lanes have equal keys, but different tables.
__global__ void addToTwoTables(int* tables) {
  const votive::Accumulator sums(votive::Span(tables + (2 * (threadIdx.x % 2)), 2), Sum{});
  sums.add(1, threadIdx.x % 2 == 0 ? 1 : 100);
}

TEST_F(OperationsInKernels, LanesMayHoldDifferentTables) {
  EXPECT_EQ(resultsOf(4, {1, 64}, addToTwoTables), (std::vector{0, 32, 0, 3200}));
}

struct Splat {
  float3 position;
  float colour[4];
  unsigned nearest;
};

using SplatMerge = Fields<Sum, Sum, Min>;
using Splats = votive::StructOfArrays<Splat>;

__global__ void addSplats(votive::Accumulator<Splats, SplatMerge> splats) {
  using Cache = votive::BlockAccumulator<Splats, SplatMerge, 4>;
  __shared__ Cache::TempStorage storage;
  const Cache cache(storage, splats);
  const Splat splat{{1, 2, 3}, {4, 5, 6, 7}, 500 - threadIdx.x};
  splats.add(threadIdx.x / 10, splat);
  cache.add(threadIdx.x % 9, splat);
  cache.flush();
}

TEST_F(OperationsInKernels, AddToAStructOfArrays) {
  const DeviceArray<float3> positions(9);
  const DeviceArray<float> colours(9 * 4);
  const DeviceArray<unsigned> nearest = toDevice(std::vector(9, 490U));
  const votive::Span<float[4]> rows(reinterpret_cast<float (*)[4]>(colours.data()), 9);
  votive::launch({2, 90}, addSplats,
                 votive::Accumulator(Splats(positions, rows, nearest), SplatMerge{}));
  for (unsigned key = 0; key < 9; ++key) {
    EXPECT_EQ(toHost(positions)[key].z, 40 * 3);
    EXPECT_EQ(toHost(colours)[(4 * key) + 1], 40 * 5);
    EXPECT_EQ(toHost(nearest)[key], 500 - 81 - key);
  }
  EXPECT_THROW(Splats(positions, rows.subspan(0, 8), nearest), std::invalid_argument);
}

}  // namespace
}  // namespace test
