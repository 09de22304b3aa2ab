#include "support/blocks.cuh"
#include "tile/grids.cuh"

namespace test {
namespace {

namespace border = votive::border;

template <class CellType, int GridRank, int Rx, int Ry, int Rz, class Radius, class Shape>
struct Case {
  using T = CellType;
  using Loader = votive::TileLoader<T, GridRank, Radius, Shape>;
  static constexpr int kRank = GridRank;
  static constexpr int kX = Rx, kY = Ry, kZ = Rz;
  static constexpr int kColumns = Loader::kWidth + (2 * Rx);
  static constexpr int kRows = Loader::kHeight + (2 * Ry);
  static constexpr int kCells = kColumns * kRows * (Loader::kDepth + (2 * Rz));
};

/// Copies out the whole window, then stores the tile at `origin` of `out`.
template <class C, class Border, class T = typename C::T>
__global__ void loadAndStore(T* window, votive::PitchedSpan<const T, C::kRank> in,
                             votive::PitchedSpan<T, C::kRank> out, votive::Point<C::kRank> origin,
                             Border border) {
  __shared__ typename C::Loader::TempStorage storage;
  const typename C::Loader tile(storage);
  tile.load(in, origin, border);
  for (auto i = static_cast<int>(rank()); i < C::kCells; i += static_cast<int>(threads())) {
    window[i] =
        cellOf<C::kRank>(tile, (i % C::kColumns) - C::kX, (i / C::kColumns % C::kRows) - C::kY,
                         (i / C::kColumns / C::kRows) - C::kZ);
  }
  tile.store(out, origin);
}

template <class C, class Border>
void checkRandomTiles(Border border) {
  using T = typename C::T;
  const Place tile(C::Loader::kWidth, C::Loader::kHeight, C::Loader::kDepth);
  const Place reach(C::kX, C::kY, C::kZ);
  const std::vector<dim3> blocks = blockShapes(kLight ? 130 : 1024);
  std::mt19937 random(7);
  for (unsigned trial = 0; trial < (kLight ? 60 : 400); ++trial) {
    const Place extents = randomExtents(
        {3 * tile.x, C::kRank < 2 ? 1 : 3 * tile.y, C::kRank < 3 ? 1 : 3 * tile.z}, random);
    RandomGrid<T, C::kRank> in(extents, reach, random);
    RandomGrid<T, C::kRank> out(extents, {0, 0, 0}, random);

    // From wholly before the view to wholly after it, and often on a vector.
    const auto draw = [&](long long side, long long extent) {
      return (static_cast<long long>(random() >> 1) % (extent + side + 8)) - side - 4;
    };
    const Place origin(draw(tile.x, extents.x) & (trial % 2 == 0 ? -16 : -1),
                       C::kRank < 2 ? 0 : draw(tile.y, extents.y),
                       C::kRank < 3 ? 0 : draw(tile.z, extents.z));
    SCOPED_TRACE("trial " + std::to_string(trial) + ", " + in.describe());
    const std::vector<T> window =
        resultsOf(C::kCells, {1, blocks[trial % blocks.size()]}, loadAndStore<C, Border>, in.view(),
                  out.view(), votive::Point<C::kRank>::of(origin.x, origin.y, origin.z), border);

    std::size_t index = 0;
    int wrong = 0;
    forEachPlace({-reach.x, -reach.y, -reach.z},
                 {tile.x + reach.x, tile.y + reach.y, tile.z + reach.z}, [&](Place offset) {
                   const Place at(origin.x + offset.x, origin.y + offset.y, origin.z + offset.z);
                   const auto near = [](Place p, Place end, Place by) {
                     return p.x >= -by.x && p.x < end.x + by.x && p.y >= -by.y &&
                            p.y < end.y + by.y && p.z >= -by.z && p.z < end.z + by.z;
                   };
                   const T found = window[index++];
                   if (near(at, extents, reach) && partsOf(found) != partsOf(in.seen(at, border)))
                     ++wrong;
                   if (near(at, extents, {0, 0, 0}) && near(offset, tile, {0, 0, 0}))
                     out.expect(at, in.get(at));
                 });
    ASSERT_EQ(wrong, 0);
    ASSERT_TRUE(out.isAsExpected());
  }
}

using TileLoader = DeviceTest;
using votive::Radius;
using votive::TileShape;

using Rgb = Case<Bytes<3>, 2, 2, 2, 0, Radius<2>, TileShape<32, 5>>;
using Volume = Case<Bytes<4, 4>, 3, 1, 0, 2, Radius<1, 0, 2>, TileShape<12, 3, 2>>;
using Line = Case<Bytes<1>, 1, 21, 0, 0, Radius<21>, TileShape<50>>;

TEST_F(TileLoader, ConstantBorder) {
  checkRandomTiles<Rgb>(border::constant(cellFrom<Rgb::T>(1)));
  checkRandomTiles<Volume>(border::constant(cellFrom<Volume::T>(2)));
}

TEST_F(TileLoader, ClampedBorder) {
  checkRandomTiles<Case<Bytes<16, 16>, 2, 0, 3, 0, Radius<0, 3>, TileShape<7, 4>>>(border::clamp);
}

TEST_F(TileLoader, WrappedBorder) {
  checkRandomTiles<Line>(border::wrap);
  checkRandomTiles<Case<Bytes<8, 8>, 3, 1, 1, 1, Radius<1>, TileShape<6, 2, 3>>>(border::wrap);
}

TEST_F(TileLoader, ReflectedBorder) {
  checkRandomTiles<Case<Bytes<6, 2>, 2, 5, 5, 0, Radius<5>, TileShape<9, 3>>>(border::reflect);
}

TEST_F(TileLoader, MirroredBorder) { checkRandomTiles<Rgb>(border::mirror); }

TEST_F(TileLoader, GhostCells) {
  checkRandomTiles<Rgb>(border::ghost);
  checkRandomTiles<Volume>(border::ghost);
}

using Planned = votive::TileLoader<int, 1, Radius<1>>;

/// One block sums each cell's two neighbours, while the next tile loads.
template <int Later>
__global__ void doubleBuffer(int* sums, votive::PitchedSpan<const int, 1> in) {
  __shared__ Planned::TempStorage storage[2];
  const auto size = static_cast<int>(in.width());
  Planned(storage[0]).start(in, 0, border::wrap);
  for (int first = 0, turn = 0; first < size; first += Planned::kWidth, turn ^= 1) {
    const Planned tile(storage[turn]);
    if (Later == 0) tile.wait();
    Planned(storage[turn ^ 1]).start(in, first + Planned::kWidth, border::wrap);
    if (Later != 0) tile.wait<Later>();
    for (auto x = static_cast<int>(rank()); x < Planned::kWidth && first + x < size;
         x += static_cast<int>(threads())) {
      sums[first + x] = tile(x - 1) + tile(x + 1);
    }
  }
  Planned(storage[0]).wait();
}

TEST_F(TileLoader, LoadsTheNextTileWhileTheLastIsInUse) {
  const std::size_t size = (5 * Planned::kWidth) + 3;
  std::vector<int> cells(size);
  std::vector<int> expected(size);
  for (unsigned i = 0; i < size; ++i) cells[i] = static_cast<int>(scramble(i) >> 4);
  for (std::size_t i = 0; i < size; ++i)
    expected[i] = cells[(i + size - 1) % size] + cells[(i + 1) % size];
  const DeviceArray<int> in = toDevice(cells);
  const votive::PitchedSpan<const int, 1> view(in.data(), size);
  EXPECT_EQ(resultsOf(size, {1, 96}, doubleBuffer<0>, view), expected);
  EXPECT_EQ(resultsOf(size, {1, 96}, doubleBuffer<1>, view), expected);
}

TEST(PitchedSpan, FindsItsCells) {
  int cells[60] = {};
  const votive::PitchedSpan<int, 3> grid(cells, {3U, 2LL, short{4}}, 5 * sizeof(int),
                                         15 * sizeof(int));
  EXPECT_EQ(&grid(2, 1, 3), cells + 52);
  const votive::PitchedSpan<const int, 3> part = grid.subspan({1, 1, 2}, {2, 1, 2});
  EXPECT_EQ(&part(1, 0, 1), cells + 52);
  EXPECT_EQ(part.address({-1, -1, 0}), cells + 30);
  EXPECT_EQ(part.width() * part.height() * part.depth(), 4U);

  const votive::PitchedSpan<int, 3> dense(cells, {3, 2, 4});
  EXPECT_EQ(&dense(2, 1, 3), cells + 23);
  EXPECT_TRUE(dense.subspan({3, 0, 0}, {0, 2, 4}).empty());
  EXPECT_TRUE((votive::PitchedSpan<int, 2>().empty()));
  EXPECT_TRUE((votive::PitchedSpan<int, 2>(cells, {3, -1}).empty()));
}

#if defined(VOTIVE_SIMULATOR)

__global__ void readPastTheHalo(int* cell) {
  __shared__ Planned::TempStorage storage;
  *cell = Planned(storage)(-2);
}

TEST_F(TileLoader, ReportsACellOutsideItsWindow) {
  EXPECT_TRUE(contains(errorOf([] { resultOf({1, 1}, readPastTheHalo); }),
                       "cell outside the tile and its halo (x -2, limit -1)"));
}

__global__ void loadLine(int* cell, long long size) {
  __shared__ Planned::TempStorage storage;
  Planned(storage).load({cell, size}, 0, border::wrap);
}

TEST_F(TileLoader, ReportsANegativeExtent) {
  EXPECT_TRUE(contains(errorOf([] { resultOf({1, 1}, loadLine, -1LL); }),
                       "a view's extents must not be negative (extent -1, least 0)"));
}

#endif

}  // namespace
}  // namespace test
