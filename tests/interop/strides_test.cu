// PitchedSpan::fromStrides and PitchedSpan::over.

#include <climits>
#include <cstdint>
#include <random>

#include "interop/common.cuh"

namespace test {
namespace {

using Volume = votive::PitchedSpan<int, 3>;

TEST(FromStrides, TakesBracesArraysAndContainersOutermostFirst) {
  int cells[40];
  const std::size_t height = 3;
  const unsigned sizes[] = {3, 5};
  const std::vector<std::int64_t> strides{8, 1};
  for (const Grid grid :
       {Grid::fromStrides(cells, {height, 5}, {8, 1}), Grid::fromStrides(cells, sizes, strides)}) {
    EXPECT_EQ(grid.width(), 5U);
    EXPECT_EQ(grid.height(), 3U);
    EXPECT_EQ(&grid(4, 2), &cells[20]);
  }
  EXPECT_EQ((votive::PitchedSpan<int, 1>::fromStrides(cells, {7}, {1}).width()), 7U);
}

TEST(FromStrides, AcceptsExactlyTheTensorsWhoseRowsAreWholeAndInOrder) {
  std::mt19937 random(8);
  const auto from = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  int cells[100];
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const int sizes[] = {from(0, 3), from(1, 3), from(1, 3)};
    const int strides[] = {from(-1, 20), from(-1, 6), from(-1, 2)};
    Volume volume;
    const bool taken =
        refusalOf([&] { volume = Volume::fromStrides(cells, sizes, strides); }) == "no refusal";

    bool sound = true;
    for (int i = 0, before = -1; i < sizes[0] * sizes[1] * sizes[2]; ++i) {
      const int x = i % sizes[2];
      const int y = i / sizes[2] % sizes[1];
      const int z = i / sizes[2] / sizes[1];
      const int offset = (z * strides[0]) + (y * strides[1]) + (x * strides[2]);
      sound = sound && (x == 0 ? offset > before : offset == before + 1);
      before = offset;
      ASSERT_TRUE(!taken || &volume(x, y, z) - cells == offset) << "trial " << trial;
    }
    ASSERT_EQ(taken, sound) << "trial " << trial;
    ASSERT_TRUE(!taken || volume.empty() == (sizes[0] == 0)) << "trial " << trial;
    accepted += taken && !volume.empty() ? 1 : 0;
  }
  EXPECT_GT(accepted, 500);
}

TEST(FromStrides, KeepsTheStrideOfASingleRowOnlyIfItIsSound) {
  const auto pitchWith = [](long long stride) {
    return Grid::fromStrides(nullptr, {1, 5}, {stride, 1}).pitchBytes() / sizeof(int);
  };
  EXPECT_EQ(pitchWith(9), 9U);
  for (const long long stride : {LLONG_MIN, 0LL, 4LL, LLONG_MAX}) EXPECT_EQ(pitchWith(stride), 5U);
}

TEST(FromStrides, NamesWhatAPitchedSpanCannotExpress) {
  using List = std::vector<long long>;
  const auto refusal = [](const List& sizes, const List& strides) {
    return refusalOf([&] { Grid::fromStrides(nullptr, sizes, strides); });
  };
  EXPECT_TRUE(contains(refusal({1, 1, 3, 5}, {15, 15, 5, 1}), "(sizes 4, dimensions 2)"));
  EXPECT_TRUE(contains(refusal({3, 5}, {}), "(strides 0, dimensions 2)"));
  EXPECT_TRUE(contains(refusal({0, -5}, {5, 1}), "negative (dimension 1, size -5)"));
  EXPECT_TRUE(contains(refusal({3, 5}, {1, 3}), "must be adjacent: make a contiguous copy"));
  EXPECT_TRUE(contains(refusal({3, 5}, {0, 1}), "(stride 0, least 5)"));
  EXPECT_TRUE(contains(refusal({3, 5}, {-5, 1}), "(stride -5, least 5)"));
  EXPECT_TRUE(contains(refusal({3, 5}, {LLONG_MAX, 1}), "more than 2^56 bytes"));
  EXPECT_TRUE(contains(refusal({1, LLONG_MAX}, {1, 1}), "more than 2^56 bytes"));
}

TEST(PitchedSpanOver, NeedsExactlyTheCellsOfItsExtents) {
  int cells[6];
  EXPECT_EQ(&Grid::over(cells, {3, 2})(1, 1), &cells[4]);
  EXPECT_TRUE(Grid::over({}, {0, 2}).empty());
  EXPECT_TRUE(contains(refusalOf([&] { Grid::over(cells, {4, 2}); }),
                       "(cells 6, product of the extents 8)"));
  constexpr long long kWraps = 0x6666666666666667;  // ten times this is 6 modulo 2^64
  for (const votive::Extents<2> extents :
       {votive::Extents<2>{2, 2}, {-3, -2}, {0, 6}, {10, kWraps}}) {
    EXPECT_TRUE(contains(refusalOf([&] { Grid::over(cells, extents); }), "do not match"));
  }
}

}  // namespace
}  // namespace test
