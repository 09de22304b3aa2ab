#include <numeric>
#include <votive/algorithm/stencil.cuh>

#include "tile/grids.cuh"

namespace test {
namespace {

namespace border = votive::border;
using votive::PitchedSpan;
using votive::radius;

using Stencil = DeviceTest;

template <int R>
struct BoxSum {
  template <class Window>
  __device__ auto operator()(Window window) const {
    typename Window::value_type sum = 0;
    for (int dy = -R; dy <= R; ++dy) {
      for (int dx = -R; dx <= R; ++dx) sum += window(dx, dy);
    }
    return sum;
  }
};

/// For a grid without gaps.
template <class Radius, class Border, class Functor, class T>
std::vector<T> applied(const std::vector<T>& cells, votive::Extents<2> extents, Radius reach,
                       Border border, Functor functor) {
  const DeviceArray<T> in = toDevice(cells);
  const DeviceArray<T> out(cells.size());
  votive::stencil(PitchedSpan<const T, 2>(in.data(), extents),
                  PitchedSpan<T, 2>(out.data(), extents), reach, border, functor);
  return toHost(out);
}

TEST_F(Stencil, SumsKnownNeighbourhoods) {
  std::vector<float> counting(16);
  std::iota(counting.begin(), counting.end(), 1.0F);
  const std::vector<float> sums =
      applied(counting, {4, 4}, radius<1>, border::constant(0), BoxSum<1>{});
  EXPECT_EQ(sums[5], 54);
  EXPECT_EQ(sums[0], 14);
  EXPECT_EQ(applied(std::vector{7}, {1, 1}, radius<2>, border::reflect, BoxSum<2>{})[0], 175);
  EXPECT_EQ(applied(std::vector{7}, {1, 1}, radius<2>, border::mirror, BoxSum<2>{})[0], 175);
}

TEST_F(Stencil, SumsAlignedRowsWithTilesFarFromEveryEdge) {
  constexpr std::size_t kWidth = 100;
  constexpr std::size_t kHeight = 50;
  std::vector<float> counting(kWidth * kHeight);
  std::iota(counting.begin(), counting.end(), 0.0F);
  const DeviceArray<float> in = toDevice(counting);
  const DeviceArray<float> out(counting.size());
  votive::stencil<votive::TileShape<32, 16>>(
      PitchedSpan<const float, 2>(in.data(), {kWidth, kHeight}),
      PitchedSpan<float, 2>(out.data(), {kWidth, kHeight}), radius<1>, border::constant(0),
      BoxSum<1>{});
  const std::vector<float> sums = toHost(out);
  for (std::size_t y = 1; y + 1 < kHeight; ++y) {
    for (std::size_t i = (y * kWidth) + 1; i + 1 < (y + 1) * kWidth; ++i) {
      ASSERT_EQ(sums[i], 9 * counting[i]) << i;
    }
  }
}

struct Digits {
  template <class Window>
  __device__ long long operator()(Window window) const {
    long long digits = 0;
    for (int dx = -5; dx <= 5; ++dx) digits = (10 * digits) + window(dx);
    return digits;
  }
};

TEST_F(Stencil, ReflectsFurtherThanTheGridIsLong) {
  const DeviceArray<char> in{1, 2, 3};
  const DeviceArray<long long> out(3);
  const auto seen = [&](auto border) {
    votive::stencil(PitchedSpan<char, 1>(in.data(), 3), PitchedSpan<long long, 1>(out.data(), 3),
                    radius<5>, border, Digits{});
    const std::vector<long long> windows = toHost(out);
    return std::to_string(windows[0]) + std::to_string(windows[2] % 100);
  };
  EXPECT_EQ(seen(border::reflect),
            "23321"
            "123"
            "32112");
  EXPECT_EQ(seen(border::mirror),
            "21232"
            "123"
            "21232");
}

TEST_F(Stencil, TakesRowsOfFiveFloatsOffAlignment) {
  std::vector<float> cells(17, 1);
  const DeviceArray<float> in = toDevice(cells);
  const DeviceArray<float> out = toDevice(cells);
  votive::stencil(PitchedSpan<float, 2>(in.data() + 1, {5, 3}, 20),
                  PitchedSpan<float, 2>(out.data() + 1, {5, 3}, 20), radius<1>, border::constant(0),
                  BoxSum<1>{});
  EXPECT_EQ(toHost(out), (std::vector<float>{1, 4, 6, 6, 6, 4, 6, 9, 9, 9, 6, 4, 6, 6, 6, 4, 1}));
}

/// A stencil that depends on the cell's place, and on every byte within `reach` of it.
template <class Out, int Rank>
struct Hash {
  Place reach;

  template <class Window>
  __device__ Out operator()(Window window) const {
    unsigned hash = start(window.x(), window.y(), window.z());
    VOTIVE_UNROLL(1)
    for (int i = 0; i < cells(); ++i)
      hash = hashIn(hash, cellOf<Rank>(window, dx(i), dy(i), dz(i)));
    return cellFrom<Out>(hash);
  }

  template <class Grid, class Border>
  Out serial(const Grid& grid, Place at, Border border) const {
    unsigned hash = start(at.x, at.y, at.z);
    for (int i = 0; i < cells(); ++i)
      hash = hashIn(hash, grid.seen({at.x + dx(i), at.y + dy(i), at.z + dz(i)}, border));
    return cellFrom<Out>(hash);
  }

 private:
  template <class Integer>
  __host__ __device__ static unsigned start(Integer x, Integer y, Integer z) {
    return static_cast<unsigned>(x + (1009 * y) + (1000003 * z));
  }

  __host__ __device__ static int side(long long by) { return static_cast<int>((2 * by) + 1); }
  __host__ __device__ int cells() const { return side(reach.x) * side(reach.y) * side(reach.z); }
  __host__ __device__ static int offset(int i, long long by) {
    return (i % side(by)) - (side(by) / 2);
  }
  __host__ __device__ int dx(int i) const { return offset(i, reach.x); }
  __host__ __device__ int dy(int i) const { return offset(i / side(reach.x), reach.y); }
  __host__ __device__ int dz(int i) const {
    return offset(i / side(reach.x) / side(reach.y), reach.z);
  }
};

/// Whatever its shape, each grid goes through both tiles and direct loads.
template <class In, class Out, int Rank, class Radius, class Border>
void checkRandomGrids(Place most, Radius given, Place reach, Border border) {
  const Hash<Out, Rank> functor{reach};
  std::mt19937 random(11);
  for (int trial = 0; trial < (kFindsRaces ? 6 : kLight ? 12 : 100); ++trial) {
    const Place extents = randomExtents(most, random);
    const RandomGrid<In, Rank> in(extents, reach, random);
    RandomGrid<Out, Rank> tiled(extents, {0, 0, 0}, random);
    RandomGrid<Out, Rank> direct(extents, {0, 0, 0}, random);
    votive::stencil<votive::detail::PlannedTiles>(in.view(), tiled.view(), given, border, functor);
    votive::stencil<votive::detail::DirectLoads>(in.view(), direct.view(), given, border, functor);
    forEachPlace({0, 0, 0}, extents, [&](Place at) {
      const Out cell = functor.serial(in, at, border);
      tiled.expect(at, cell);
      direct.expect(at, cell);
    });
    ASSERT_TRUE(tiled.isAsExpected()) << "trial " << trial << ", from " << in.describe();
    ASSERT_TRUE(direct.isAsExpected()) << "trial " << trial << ", from " << in.describe();
  }
}

using Word = Bytes<4, 4>;

TEST_F(Stencil, EqualsASerialLoopIn1D) {
  checkRandomGrids<Bytes<16, 16>, Bytes<2, 2>, 1>({9000, 1, 1}, radius<3>, {3, 0, 0}, border::wrap);
}

TEST_F(Stencil, EqualsASerialLoopIn2D) {
  checkRandomGrids<Word, Word, 2>({700, 100, 1}, radius<2, 1>, {2, 1, 0}, border::ghost);
  checkRandomGrids<Bytes<3>, Bytes<3>, 2>({700, 100, 1}, radius<1>, {1, 1, 0},
                                          border::constant(cellFrom<Bytes<3>>(5)));
  checkRandomGrids<Bytes<1>, Bytes<1>, 2>({1100, 100, 1}, radius<0, 1>, {0, 1, 0}, border::clamp);
}

TEST_F(Stencil, EqualsASerialLoopIn3D) {
  checkRandomGrids<Word, Bytes<8, 8>, 3>({150, 20, 20}, radius<1>, {1, 1, 1}, border::mirror);
}

TEST_F(Stencil, TakesABorderForEachAxisAndARunTimeRadius) {
  for (const Place reach : {Place(5, 0, 0), Place(2, 3, 0)}) {
    checkRandomGrids<Bytes<2, 2>, Word, 2>({400, 70, 1}, votive::dynamicRadius(reach.x, reach.y),
                                           reach, border::perAxis(border::reflect, border::wrap));
  }
  checkRandomGrids<Word, Word, 3>(
      {90, 14, 14}, 1, {1, 1, 1},
      border::perAxis(border::ghost, border::constant(cellFrom<Word>(1)),
                      border::constant(cellFrom<Word>(2))));
}

struct HashIn {
  template <class... Offsets>
  __host__ __device__ unsigned operator()(unsigned hash, Bytes<2, 2> cell, Offsets... by) const {
    ((hash = (hash * 7) + static_cast<unsigned>(by)), ...);
    return hashIn(hash, cell);
  }
};

TEST_F(Stencil, FoldsEachWindowInOrder) {
  std::mt19937 random(29);
  for (int trial = 0; trial < (kFindsRaces ? 4 : kLight ? 16 : 100); ++trial) {
    const Place extents = randomExtents({50, 12, 6}, random);
    const Place reach(trial % 3 == 0 ? 0 : random() % 10, random() % 4, random() % 2);
    const RandomGrid<Bytes<2, 2>, 3> in(extents, {0, 0, 0}, random);
    RandomGrid<unsigned, 3> out(extents, {0, 0, 0}, random);
    votive::stencil<votive::TileShape<16, 4, 4>>(in.view(), out.view(),
                                                 votive::dynamicRadius(reach.x, reach.y, reach.z),
                                                 border::wrap, votive::WindowFold(5U, HashIn{}));
    forEachPlace({0, 0, 0}, extents, [&](Place at) {
      unsigned hash = 5;
      forEachPlace({-reach.x, -reach.y, -reach.z}, {reach.x + 1, reach.y + 1, reach.z + 1},
                   [&](Place by) {
                     const Place place(at.x + by.x, at.y + by.y, at.z + by.z);
                     hash = HashIn{}(hash, in.seen(place, border::wrap), by.x, by.y, by.z);
                   });
      out.expect(at, hash);
    });
    ASSERT_TRUE(out.isAsExpected()) << "trial " << trial;
  }
}

struct Reaching {
  int reach;

  template <class Window>
  __device__ int operator()(Window at) const {
    return (100 * at(-reach, -reach)) + (10 * at(reach, 0)) + at(0, reach);
  }
};

TEST_F(Stencil, GivesCornersTheLaterConstantAndRunsAnyRunTimeRadius) {
  const auto walls = border::perAxis(border::constant(7), border::constant(8));
  const std::vector cells{1, 2, 3, 4};
  EXPECT_EQ(applied(cells, {2, 2}, 1, walls, Reaching{1}), (std::vector{823, 874, 748, 178}));
  EXPECT_EQ(applied(cells, {2, 2}, 1 << 28, walls, Reaching{1 << 28}), std::vector(4, 878));
  for (const int reach : {-1, (1 << 28) + 1}) {
    EXPECT_TRUE(contains(
        errorOf([&] { applied(cells, {2, 2}, reach, walls, Reaching{0}); }),
        "votive::stencil: the radius is " + std::to_string(reach) + "; it must be from 0 to 2^28"));
  }
}

struct Leap {
  template <class Now, class Speed, class Before>
  __device__ float operator()(Now now, Speed speed, Before before) const {
    return (static_cast<float>(speed(0, 1)) * (now(-1, 0) + now(1, 0))) - before(0, 0);
  }
};

TEST_F(Stencil, TakesSeveralInputsAndWritesOverACentre) {
  constexpr std::size_t kWidth = 301;
  constexpr std::size_t kHeight = 70;
  std::vector<float> now(kWidth * kHeight);
  std::vector<float> before(now.size());
  std::vector<unsigned char> speed(now.size());
  for (unsigned i = 0; i < now.size(); ++i) {
    now[i] = static_cast<float>(scramble(i) % 100);
    before[i] = static_cast<float>(i);
    speed[i] = static_cast<unsigned char>(scramble(~i));
  }
  const auto a = toDevice(now);
  const auto b = toDevice(before);
  const auto c = toDevice(speed);
  const PitchedSpan<float, 2> next(b.data(), {kWidth, kHeight});
  votive::stencil<votive::TileShape<128, 16>>(
      votive::inputs(PitchedSpan<const float, 2>(a.data(), {kWidth, kHeight}),
                     PitchedSpan<unsigned char, 2>(c.data(), {kWidth, kHeight}),
                     votive::centre(next)),
      next, radius<1>, border::constant(2), Leap{});

  for (std::size_t i = 0; i < now.size(); ++i) {
    const float sides =
        (i % kWidth == 0 ? 2 : now[i - 1]) + (i % kWidth == kWidth - 1 ? 2 : now[i + 1]);
    before[i] =
        (static_cast<float>(i + kWidth < now.size() ? speed[i + kWidth] : 2) * sides) - before[i];
  }
  EXPECT_EQ(toHost(b), before);
}

/// Has no default constructor, and cannot be assigned.
struct Frozen {
  __host__ __device__ explicit Frozen(unsigned hash) : bytes(cellFrom<Bytes<12>>(hash)) {}

  Bytes<12> bytes;
  const char mark = 1;
};

struct Mix {
  template <class Small, class Large>
  __device__ unsigned operator()(Small small, Large large) const {
    return hashIn(hashIn(hashIn(hashIn(0, small(-1, 0, 2)), small(1, 0, -2)), large(1, 0, 2)),
                  large(-1, 0, -2));
  }
};

// The tile is small, so that many are inner ones whenever both inputs are aligned.
TEST_F(Stencil, TakesGhostCellsOfSeveralOddInputsIn3D) {
  std::mt19937 random(13);
  for (int trial = 0; trial < (kLight ? 16 : 100); ++trial) {
    const Place extents = randomExtents({80, 10, 8}, random);
    const RandomGrid<Bytes<5>, 3> small(extents, {1, 0, 2}, random);
    const RandomGrid<Bytes<24, 8>, 3> large(extents, {1, 0, 2}, random);
    RandomGrid<Frozen, 3> out(extents, {0, 0, 0}, random);
    votive::stencil<votive::TileShape<16, 4, 2>>(votive::inputs(small.view(), large.view()),
                                                 out.view(), radius<1, 0, 2>, border::ghost, Mix{});
    forEachPlace({0, 0, 0}, extents, [&](Place at) {
      const auto with = [&](unsigned hash, const auto& grid, int dx, int dz) {
        return hashIn(hash, grid.get({at.x + dx, at.y, at.z + dz}));
      };
      const unsigned half = with(with(0, small, -1, 2), small, 1, -2);
      out.expect(at, Frozen(with(with(half, large, 1, 2), large, -1, -2)));
    });
    ASSERT_TRUE(out.isAsExpected()) << "trial " << trial;
  }
}

TEST_F(Stencil, NamesWhatIsWrongWithItsGrids) {
  const DeviceArray<float> memory = toDevice(std::vector<float>(200, 1));
  using View = PitchedSpan<float, 2>;
  const View whole(memory.data(), {20, 10});
  const View left = whole.subspan({1, 1}, {9, 8});
  const View right = whole.subspan({10, 1}, {9, 8});
  const auto errorWith = [](auto in, View out) {
    return errorOf([&] { votive::stencil(in, out, radius<1>, border::constant(0), BoxSum<1>{}); });
  };
  const auto ghostErrorWith = [](View in, View out) {
    return errorOf([&] { votive::stencil(in, out, radius<1>, border::ghost, BoxSum<1>{}); });
  };
  EXPECT_TRUE(
      contains(errorWith(whole, right), "votive::stencil: `in` is 20 x 10 and `out` is 9 x 8"));
  EXPECT_TRUE(contains(errorWith(left, left), "`in` overlaps `out`"));
  EXPECT_TRUE(contains(errorWith(left, whole.subspan({9, 2}, {9, 8})), "`in` overlaps `out`"));
  EXPECT_TRUE(contains(errorWith(View(memory.data(), {9, 8}, 20), right),
                       "`in` has a pitch of 20; it is in bytes, at least 36"));
  EXPECT_TRUE(contains(errorWith(left, View(memory.data(), {9, 8}, 38)), "a multiple of 4"));
  EXPECT_TRUE(contains(errorWith(View(nullptr, {9, 8}), right), "`in` is a null pointer"));
  EXPECT_TRUE(contains(errorWith(left, View(memory.data(), {-9, 8})),
                       "`out` is -9 x 8; no extent may be negative"));
  EXPECT_TRUE(contains(ghostErrorWith(left, right), "`in` overlaps `out`"));
  EXPECT_TRUE(
      contains(ghostErrorWith(View(memory.data() + 50, {3, 2}), View(memory.data(), {3, 2})),
               "no room for ghost cells"));
  EXPECT_EQ(errorWith(View(nullptr, {0, 8}), View(nullptr, {0, 8})), "no error");
  EXPECT_EQ(toHost(memory), std::vector<float>(200, 1));

  EXPECT_EQ(errorWith(left, right), "no error");  // their rows interleave
  EXPECT_EQ(toHost(memory)[(2 * 20) + 11], 9);
}

TEST_F(Stencil, RefusesAGridWhoseSizeOverflows) {
  const DeviceArray<float> memory(2);
  const auto errorWith = [&](votive::Extents<2> extents, std::size_t pitch) {
    return errorOf([&] {
      votive::stencil(PitchedSpan<float, 2>(memory.data(), extents, pitch),
                      PitchedSpan<float, 2>(memory.data() + 1, extents, pitch), radius<1>,
                      border::constant(0), BoxSum<1>{});
    });
  };
  EXPECT_TRUE(contains(errorWith({1, (1LL << 32) + 1}, 0),
                       "`out` is 1 x 4294967297, which with its pitches is too large"));
  EXPECT_TRUE(contains(errorWith({1LL << 62, 1}, 0), "too large"));  // rows of 2^64 bytes
  EXPECT_TRUE(contains(errorWith({1, 257}, std::size_t{1} << 56), "too large"));
  EXPECT_TRUE(contains(errorWith({1, 2}, std::size_t{1} << 60), "too large"));
  EXPECT_TRUE(contains(errorWith({1, 2}, ~std::size_t{15}), "`out` has a pitch of -16"));
}

struct Itself {
  template <class Window>
  __device__ auto operator()(Window window) const {
    return window(0, 0) + 1;
  }
};

TEST_F(Stencil, LetsOnlyTheSameCellsBeACentreAndTheOutput) {
  const DeviceArray<int> memory{1, 2, 3};
  const PitchedSpan<int, 2> first(memory.data(), {2, 1});
  const auto errorWith = [&](PitchedSpan<int, 2> out) {
    return errorOf(
        [&] { votive::stencil(votive::centre(first), out, radius<0>, border::clamp, Itself{}); });
  };
  EXPECT_TRUE(contains(errorWith({memory.data() + 1, {2, 1}}), "`in` overlaps `out`"));
  EXPECT_EQ(errorWith(first), "no error");
  EXPECT_EQ(toHost(memory), (std::vector{2, 3, 3}));
}

TEST_F(Stencil, RefusesATileTooLargeForSharedMemory) {
  const std::string error =
      errorOf([] { applied(std::vector{1}, {1, 1}, radius<200>, border::clamp, Itself{}); });
  EXPECT_TRUE(contains(error,
                       "a tile of 4 x 4 x 1 needs 653008 bytes of shared memory with its halo, and "
                       "a block has at most "));
}

#if defined(VOTIVE_SIMULATOR)

TEST_F(Stencil, ReportsANeighbourBeyondTheRadius) {
  const std::string error =
      errorOf([] { applied(std::vector{1}, {1, 1}, radius<1, 0>, border::clamp, BoxSum<1>{}); });
  EXPECT_TRUE(contains(error, "neighbour beyond the stencil's radius (dy -1, radius 0)"));
}

#else

using ByteGrid = PitchedSpan<unsigned char, 2>;

__device__ unsigned char pattern(std::size_t x, std::size_t y) {
  return static_cast<unsigned char>(scramble(static_cast<unsigned>((y * 77'777) + x)));
}

/// Fills `in`, or counts the cells of `out` that are not its wrapped 3 x 3 sums.
__global__ void fillOrCheck(unsigned* wrong, ByteGrid in, ByteGrid out) {
  const std::size_t width = in.width();
  const std::size_t height = in.height();
  for (const auto [i, active] : votive::gridStride(width * height)) {
    if (!active) return;
    if (out.empty()) {
      in(i % width, i / width) = pattern(i % width, i / width);
      continue;
    }
    unsigned sum = 0;
    for (unsigned n = 0; n < 9; ++n) {
      sum +=
          pattern((i + width - 1 + (n % 3)) % width, ((i / width) + height - 1 + (n / 3)) % height);
    }
    if (out(i % width, i / width) != sum % 256) atomicAdd(wrong, 1U);
  }
}

TEST_F(Stencil, TakesMoreThanTwoToThe31CellsAndMoreTilesThanOneLaunch) {
  for (const auto extents :
       {votive::Extents<2>(46341, 46341), votive::Extents<2>(3, 20'000'000),
        votive::Extents<2>(3, 720'000'000), votive::Extents<2>(2'200'000'000LL, 1)}) {
    const DeviceArray<unsigned char> a(static_cast<std::size_t>(extents.x * extents.y));
    const DeviceArray<unsigned char> b(a.size());
    const ByteGrid in(a.data(), extents);
    const ByteGrid out(b.data(), extents);
    resultOf({4096, 256}, fillOrCheck, in, ByteGrid());
    if (extents.y == 20'000'000) {
      votive::stencil<votive::detail::PlannedTiles>(in, out, radius<1>, border::wrap, BoxSum<1>{});
    } else {
      votive::stencil(in, out, radius<1>, border::wrap, BoxSum<1>{});
    }
    EXPECT_EQ(resultOf({4096, 256}, fillOrCheck, in, out), 0U) << extents.x;
  }
}

#endif

}  // namespace
}  // namespace test
