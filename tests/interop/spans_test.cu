// The standard's spans and mdspan. All but the last test run without a GPU.

#include <cuda/std/span>
#include <type_traits>
#include <votive/core/mdspan.cuh>

#include "interop/common.cuh"

#if __cplusplus >= 202002L
#include <span>
#endif

namespace test {
namespace {

using cuda::std::layout_left;
using cuda::std::layout_right;
using cuda::std::layout_stride;
using votive::IndexOrder;

template <class Layout>
using Matrix = cuda::std::mdspan<int, cuda::std::dextents<int, 2>, Layout>;

template <class Mutable, class Constant, class Fixed>
void expectSpansToConvert() {
  int cells[3] = {};
  const auto isWhole = [&](auto span) { return span.data() == cells && span.size() == 3; };
  const auto ours = [&](votive::Span<int> span) { return isWhole(span); };
  const auto oursConstant = [&](votive::Span<const int> span) { return isWhole(span); };
  EXPECT_TRUE(ours(Mutable(cells)) && ours(Fixed(cells)));
  EXPECT_TRUE(oursConstant(Mutable(cells)) && oursConstant(Constant(cells)));

  const auto theirs = [&](Mutable span) { return isWhole(span); };
  const auto theirsConstant = [&](Constant span) { return isWhole(span); };
  votive::Span<int> named(cells);
  const votive::Span<int> fixed(cells);
  EXPECT_TRUE(theirs(named) && theirs(fixed) && theirs(named.subspan(0, 3)));
  EXPECT_TRUE(theirsConstant(named) && theirsConstant(fixed) &&
              theirsConstant(named.subspan(0, 3)));
  EXPECT_TRUE(theirsConstant(votive::Span<const int>(cells)));
  EXPECT_TRUE(isWhole(Mutable(named.subspan(0, 3))));

  static_assert(!std::is_convertible_v<Constant, votive::Span<int>>);
  static_assert(!std::is_convertible_v<Mutable, votive::Span<unsigned>>);
  static_assert(!std::is_convertible_v<votive::Span<const int>, Mutable>);
  static_assert(!std::is_convertible_v<votive::Span<int>, Fixed>);
}

TEST(Spans, ConvertBothWays) {
  expectSpansToConvert<cuda::std::span<int>, cuda::std::span<const int>, cuda::std::span<int, 3>>();
#if __cplusplus >= 202002L
  expectSpansToConvert<std::span<int>, std::span<const int>, std::span<int, 3>>();
#endif
  static_assert(!std::is_convertible_v<Ints&, votive::Span<int>>, "Kernels cannot reach it.");
}

TEST(Mdspans, KeepEachCellInEachLayout) {
  int cells[15];
  const Grid grid = Grid::over(cells, {5, 3});
  const Grid box = grid.subspan({1, 1}, {3, 2});

  const Matrix<layout_right> right(votive::toMdspan<layout_right>(grid));
  const Matrix<layout_left> left(votive::toMdspan<layout_left>(grid));
  const auto strided = votive::toMdspan(box);
  const auto stridedLeft = votive::toMdspan(box, IndexOrder::xFirst);
  EXPECT_EQ(&right(2, 1), &grid(1, 2));
  EXPECT_EQ(&left(1, 2), &grid(1, 2));
  EXPECT_EQ(&strided(1, 2), &box(2, 1));
  EXPECT_EQ(&stridedLeft(2, 1), &box(2, 1));

  const auto same = [](Grid a, Grid b) {
    return a.data() == b.data() && a.width() == b.width() && a.height() == b.height() &&
           a.pitchBytes() == b.pitchBytes();
  };
  EXPECT_TRUE(same(votive::toPitchedSpan(right), grid));
  EXPECT_TRUE(same(votive::toPitchedSpan(left), grid));
  EXPECT_TRUE(same(votive::toPitchedSpan(strided), box));
  EXPECT_TRUE(same(votive::toPitchedSpan(stridedLeft, IndexOrder::xFirst), box));
}

TEST(Mdspans, MayHaveOneOrThreeDimensionsOrNoCells) {
  static const int cells[24] = {};  // without static, nvcc 12.9 crashes on the mdspan
  const cuda::std::mdspan<const int, cuda::std::extents<int, 2, 3, 4>> block(cells);
  const auto box = votive::toPitchedSpan(block).subspan({1, 1, 0}, {2, 2, 2});
  EXPECT_EQ(&box(1, 0, 1), &block(1, 1, 2));
  EXPECT_EQ(&votive::toMdspan(box)(1, 0, 1), &block(1, 1, 2));

  const votive::Span<const int> flat = votive::toSpan(block);
  EXPECT_EQ(flat.size(), 24U);
  EXPECT_EQ(&votive::toMdspan(flat)(23), &cells[23]);
  EXPECT_EQ(votive::toSpan(box.subspan({0, 1, 1}, {2, 1, 1})).end(), &cells[23]);

  EXPECT_TRUE(votive::toPitchedSpan(votive::toMdspan(Grid())).empty());
  EXPECT_TRUE(votive::toSpan(Grid()).empty());
  EXPECT_EQ(votive::toMdspan<layout_right>(Grid(nullptr, {4, 0}, 64)).extent(1), 4U);
}

TEST(Mdspans, NameWhatTheOtherSideCannotExpress) {
  int cells[15];
  const Grid box = Grid::over(cells, {5, 3}).subspan({1, 1}, {3, 2});
  EXPECT_TRUE(contains(refusalOf([&] { votive::toMdspan<layout_right>(box); }),
                       "take layout_stride (stride 5, needed 3)"));
  EXPECT_TRUE(contains(refusalOf([&] { votive::toSpan(box); }), "(elements 6, spread over 8)"));
  EXPECT_TRUE(
      contains(refusalOf([&] { votive::toPitchedSpan(votive::toMdspan(box), IndexOrder::xFirst); }),
               "must be adjacent"));
  EXPECT_TRUE(contains(refusalOf([&] { votive::toMdspan(Grid(cells, {1, 2}, 6)); }),
                       "(pitch 6, cell bytes 4)"));
  EXPECT_TRUE(contains(refusalOf([&] { votive::toMdspan(Grid(cells, {-1, 2})); }), "negative"));
}

static __global__ void markCorner(cuda::std::span<int> cells) {
  const auto matrix = votive::toMdspan(Grid::over(cells, {3, 2}));
  matrix(1, 0) = 7;
  const cuda::std::span<int> row = votive::toSpan(votive::toPitchedSpan(matrix)).subspan(0, 3);
  row.back() = 9;
}

using SpansInKernels = DeviceTest;

TEST_F(SpansInKernels, ConvertThereToo) {
  const DeviceArray<int> cells(6);
  votive::launch({1, 1}, markCorner, votive::Span<int>(cells));
  EXPECT_EQ(toHost(cells), (Ints{0, 0, 9, 7, 0, 0}));
}

}  // namespace
}  // namespace test
