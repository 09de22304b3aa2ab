// Stencils with several outputs, and with reductions.
#include <cmath>
#include <limits>
#include <votive/algorithm/stencil.cuh>

#include "support/exact_reference.cuh"
#include "tile/grids.cuh"

namespace test {
namespace {

namespace border = votive::border;
using votive::PitchedSpan;
using votive::radius;
using votive::reduceInto;
using votive::ScatterTable;

using StencilOutputs = DeviceTest;

struct Summary {
  unsigned sum;
  votive::Pair<unsigned, int> highest;
};

struct Xor {
  __host__ __device__ unsigned operator()(unsigned a, unsigned b) const { return a ^ b; }
};

struct Everything {
  struct Result {
    unsigned slope;  // into bytes
    Summary summary;
    unsigned same;
    unsigned parity;
  };

  __host__ __device__ static Result of(unsigned left, unsigned below, unsigned own, int place) {
    return {below - left, {left, {below, place}}, own + left, own};
  }

  template <class Window, class Own>
  __device__ Result operator()(Window at, Own own) const {
    return of(at(-1, 0), at(0, 1), own(0, 0), static_cast<int>(at.x() + (1000 * at.y())));
  }
};

template <class Shape>
void checkOutputs() {
  using Merge = votive::Fields<votive::Sum, votive::ArgMax>;
  std::mt19937 random(19);
  for (int trial = 0; trial < (kFindsRaces ? 3 : kLight ? 10 : 50); ++trial) {
    const Place extents = randomExtents({300, 50, 1}, random);
    const RandomGrid<unsigned, 2> in(extents, {0, 0, 0}, random);
    RandomGrid<unsigned char, 2> slopes(extents, {0, 0, 0}, random);
    RandomGrid<unsigned, 2> own(extents, {0, 0, 0}, random);
    const ScatterTable<Summary, Merge> summaries(3);
    const ScatterTable<unsigned, Xor> parity(1, Xor{}, 0);
    votive::stencil<Shape>(votive::inputs(in.view(), votive::centre(own.view())),
                           votive::outputs(slopes.view(), reduceInto(summaries.view(), 2),
                                           own.view(), reduceInto(parity.view())),
                           radius<1>, border::wrap, Everything{});

    auto summary = votive::identityOf<Summary>(Merge{});
    unsigned bits = 0;
    forEachPlace({0, 0, 0}, extents, [&](Place at) {
      const auto result = Everything::of(in.seen({at.x - 1, at.y, 0}, border::wrap),
                                         in.seen({at.x, at.y + 1, 0}, border::wrap), own.get(at),
                                         static_cast<int>(at.x + (1000 * at.y)));
      slopes.expect(at, static_cast<unsigned char>(result.slope));
      own.expect(at, result.same);
      summary = Merge{}(summary, result.summary);
      bits ^= result.parity;
    });
    ASSERT_TRUE(slopes.isAsExpected()) << "trial " << trial;
    ASSERT_TRUE(own.isAsExpected()) << "trial " << trial;
    const std::vector<Summary> totals = toHost(summaries.totals());
    EXPECT_EQ(totals[0].sum, 0U);
    EXPECT_EQ(totals[2].sum, summary.sum);
    EXPECT_EQ(totals[2].highest.first, summary.highest.first);
    EXPECT_EQ(totals[2].highest.second, summary.highest.second);
    EXPECT_EQ(toHost(parity.totals())[0], bits);
  }
}

TEST_F(StencilOutputs, EqualASerialLoopThroughTiles) { checkOutputs<votive::TileShape<64, 16>>(); }

TEST_F(StencilOutputs, EqualASerialLoopThroughDirectLoads) {
  checkOutputs<votive::detail::DirectLoads>();
}

/// The product is rounded before it is added, though the GPU could fuse the two.
template <class Float>
struct Tripled {
  template <class Window>
  __device__ Float operator()(Window at) const {
    return 3 * at(0);
  }
};

template <class Float, class Op>
Float totalOfTriples(const std::vector<Float>& cells, Op op) {
  const DeviceArray<Float> in = toDevice(cells);
  const ScatterTable<Float, Op> table(1, op);
  votive::stencil<votive::detail::DirectLoads>(PitchedSpan<Float, 1>(in.data(), in.size()),
                                               reduceInto(table.view()), radius<0>, border::clamp,
                                               Tripled<Float>{});
  return toHost(table.totals())[0];
}

template <class Float>
void checkExactSums() {
  using Limits = std::numeric_limits<Float>;
  std::mt19937_64 random(23);
  const int lowest = Limits::min_exponent - Limits::digits;
  const int highest = Limits::max_exponent - 2;
  for (const auto& [low, high] :
       {std::pair(0, 3), std::pair(-60, 60), std::pair(lowest, highest),
        std::pair(lowest, lowest + 30), std::pair(highest - 1, highest)}) {
    // All but the first few cancel, so that any lost bit shows.
    std::vector<Float> cells(kLight ? 1500 : 200'000);
    for (Float& cell : cells) {
      cell = std::ldexp(std::uniform_real_distribution<Float>(-1, 1)(random),
                        std::uniform_int_distribution(low, high)(random));
    }
    for (std::size_t i = cells.size(); i-- > 1;) cells.push_back(-cells[i]);
    std::shuffle(cells.begin(), cells.end(), random);
    ExactReference reference;
    for (const Float cell : cells) reference.add(3 * cell);
    EXPECT_EQ(totalOfTriples(cells, votive::ExactSum{}),
              reference.rounded(Limits::digits, Limits::max_exponent - 1))
        << low << " to " << high;
  }

  std::vector<Float> cells(2000, 1);
  cells[700] = -Limits::infinity();
  EXPECT_EQ(totalOfTriples(cells, votive::ExactSum{}), -Limits::infinity());
  cells[956] = Limits::infinity();
  EXPECT_TRUE(std::isnan(totalOfTriples(cells, votive::ExactSum{})));
}

TEST_F(StencilOutputs, SumFloatsExactly) { checkExactSums<float>(); }
TEST_F(StencilOutputs, SumDoublesExactly) { checkExactSums<double>(); }

TEST_F(StencilOutputs, ReportAFixedSumOutOfRange) {
  std::vector<float> cells(1500, 0.3F);
  EXPECT_EQ(totalOfTriples(cells, votive::FixedSum(0.25)), 1500);
  cells[1400] = 1e30F;
  EXPECT_TRUE(
      contains(errorOf([&] { totalOfTriples(cells, votive::FixedSum(0.25)); }), "2^62 quanta"));
}

struct Thrice {
  template <class Window>
  __device__ votive::Array<int, 3> operator()(Window at) const {
    return {at(0) + 1, at(0) + 2, at(0)};
  }
};

TEST_F(StencilOutputs, NameWhatIsWrongAndWriteNothing) {
  const DeviceArray<int> memory{1, 2, 0, 0, 0, 0};
  const ScatterTable<int, votive::Sum> table(2);
  const auto errorWith = [&](int first, int second, int size, std::size_t key) {
    using Line = PitchedSpan<int, 1>;
    return errorOf([&] {
      votive::stencil(
          Line(memory.data(), 2),
          votive::outputs(Line(memory.data() + first, 2), Line(memory.data() + second, size),
                          reduceInto(table.view(), key)),
          radius<0>, border::clamp, Thrice{});
    });
  };
  EXPECT_TRUE(contains(errorWith(2, 4, 1, 0), "`output 2` is 1 and `output 1` is 2"));
  EXPECT_TRUE(contains(errorWith(2, 3, 2, 0), "`output 2` overlaps `output 1`"));
  EXPECT_TRUE(contains(errorWith(4, 1, 2, 0), "`in` overlaps `output 2`"));
  EXPECT_TRUE(contains(errorWith(2, 4, 2, 2), "a reduction's key is 2, and its table has 2 keys"));
  EXPECT_EQ(toHost(memory), (std::vector{1, 2, 0, 0, 0, 0}));

  EXPECT_EQ(errorWith(2, 4, 2, 1), "no error");
  EXPECT_EQ(toHost(memory), (std::vector{1, 2, 2, 3, 3, 4}));
  EXPECT_EQ(toHost(table.totals()), (std::vector{0, 3}));
}

}  // namespace
}  // namespace test
