#include <votive/algorithm/stencil.cuh>
#include <votive/algorithm/stencil_steps.cuh>

#include "tile/grids.cuh"

namespace test {
namespace {

namespace border = votive::border;
using votive::PitchedSpan;
using votive::radius;

using StencilSteps = DeviceTest;

/// Depends on the cell's place, on each cell within the radius, and on those of a fixed input if
/// there is one.
template <class T, int Rank, int Rx, int Ry, int Rz>
struct Stir {
  static constexpr int kCells = ((2 * Rx) + 1) * ((2 * Ry) + 1) * ((2 * Rz) + 1);

  __host__ __device__ static int dx(int i) { return (i % ((2 * Rx) + 1)) - Rx; }
  __host__ __device__ static int dy(int i) { return (i / ((2 * Rx) + 1) % ((2 * Ry) + 1)) - Ry; }
  __host__ __device__ static int dz(int i) { return (i / ((2 * Rx) + 1) / ((2 * Ry) + 1)) - Rz; }

  __host__ __device__ static T finish(unsigned hash) { return static_cast<T>(hash ^ (hash >> 13)); }

  template <class Window>
  __device__ static unsigned around(Window at) {
    auto hash = static_cast<unsigned>(at.x() + (1009 * at.y()) + (1000003 * at.z()));
    VOTIVE_UNROLL(kCells)
    for (int i = 0; i < kCells; ++i)
      hash = (hash * 31) + static_cast<unsigned>(cellOf<Rank>(at, dx(i), dy(i), dz(i)));
    return hash;
  }

  template <class Grid, class Border>
  static unsigned around(const Grid& grid, Place at, Border border) {
    auto hash = static_cast<unsigned>(at.x + (1009 * at.y) + (1000003 * at.z));
    for (int i = 0; i < kCells; ++i) {
      const Place place(at.x + dx(i), at.y + dy(i), at.z + dz(i));
      hash = (hash * 31) + static_cast<unsigned>(grid.seen(place, border));
    }
    return hash;
  }

  template <class Window>
  __device__ T operator()(Window at) const {
    return finish(around(at));
  }

  template <class Window, class Weights, class Source>
  __device__ T operator()(Window at, Weights weights, Source source) const {
    return finish(around(at) + (3 * around(weights)) + cellOf<Rank>(source, 0, 0, 0));
  }
};

/// Random grids, steps and lengths of trip, against a serial loop. Nothing may change but the cells
/// of both grids and their ghost cells.
template <class T, int Rank, int Rx, int Ry, int Rz, bool WithFixed, class Radius, class Border>
void checkRandomTrips(Place most, Radius reach, Border border) {
  namespace detail = votive::detail;
  using Functor = Stir<T, Rank, Rx, Ry, Rz>;
  std::mt19937 random(17);
  long long trips = 0;
  for (int trial = 0; trial < (kFindsRaces ? 1 : kLight ? 6 : 60); ++trial) {
    // Every other grid is large enough for several tiles.
    const Place drawn = randomExtents(most, random);
    const Place extents =
        trial % 2 == 1 ? drawn : Place(most.x - (drawn.x / 3), most.y - (drawn.y / 3), most.z);
    const auto ghostsOf = [&](long long steps) {
      const auto depth = [&](auto along, int by) {
        return std::is_same_v<decltype(along), border::Ghost> ? std::max(steps, 0LL) * by : 0;
      };
      return Place(depth(borderOf<0>(border), Rx), depth(borderOf<1 % Rank>(border), Ry),
                   depth(borderOf<2 % Rank>(border), Rz));
    };
    const auto steps = (Rank == 3   ? 7
                        : Rank == 2 ? 15
                                    : 40) -
                       static_cast<long long>(trial == 0 ? 3 : random() % 8);
    RandomGrid<T, Rank> grid(extents, ghostsOf(steps), random);
    RandomGrid<T, Rank> spare(extents, ghostsOf(steps), random);
    const RandomGrid<T, Rank> weights(extents, ghostsOf(steps), random);
    const RandomGrid<unsigned char, Rank> source(extents, ghostsOf(steps), random);

    const auto run = [&](const auto&... fixed) {
      const Functor functor;
      detail::StepRunner<(Rank == 1 ? 16 : 4), T, Rank, Radius, Border, Functor,
                         std::decay_t<decltype(fixed)>...>
          runner(grid.view(), spare.view(), steps, reach, border, functor, nullptr);
      detail::StepTimes times = runner.plan();
      times.single = 1e15;  // so that it takes every trip that it can
      times.shortTrip.time += 1e12;
      if (trial % 3 == 2) times.longTrip.time = detail::kNever;
      trips += detail::scheduleOf(steps, times).longTrips;
      runner.run(times, fixed...);
    };
    if constexpr (WithFixed) {
      run(detail::fieldOf(weights.view()), votive::centre(source.view()));
    } else {
      run();
    }

    for (long long later = steps - 1; later >= 0; --later) {
      const Place by = ghostsOf(later);
      std::vector<std::pair<Place, T>> next;
      forEachPlace(
          {-by.x, -by.y, -by.z}, {extents.x + by.x, extents.y + by.y, extents.z + by.z},
          [&](Place at) {
            const unsigned fixed =
                WithFixed ? (3 * Functor::around(weights, at, border)) + source.get(at) : 0;
            next.emplace_back(at, Functor::finish(Functor::around(grid, at, border) + fixed));
          });
      for (const auto& [at, cell] : next) grid.expect(at, cell);
    }
    grid.accept(ghostsOf(steps), false);
    spare.accept(ghostsOf(steps - 1), true);
    ASSERT_TRUE(grid.isAsExpected()) << "trial " << trial << " of " << steps << " steps";
    ASSERT_TRUE(spare.isAsExpected()) << "trial " << trial << " of " << steps << " steps";
  }
  EXPECT_GT(trips, 0);
}

TEST_F(StencilSteps, EqualsASerialLoopIn1D) {
  checkRandomTrips<unsigned short, 1, 3, 0, 0, false>({1500, 1, 1}, radius<3>, border::reflect);
}

TEST_F(StencilSteps, EqualsASerialLoopIn2D) {
  checkRandomTrips<unsigned, 2, 1, 1, 0, false>(
      {300, 40, 1}, radius<1>, border::perAxis(border::wrap, border::constant(7U)));
  checkRandomTrips<unsigned char, 2, 2, 2, 0, false>({200, 20, 1}, radius<2>, border::mirror);
}

TEST_F(StencilSteps, TakesFixedInputsAndDeepGhostCells) {
  checkRandomTrips<unsigned, 2, 1, 1, 0, true>({150, 12, 1}, radius<1>, border::ghost);
}

TEST_F(StencilSteps, EqualsASerialLoopIn3D) {
  checkRandomTrips<unsigned, 3, 1, 1, 1, false>(
      {76, 40, 6}, radius<1>, border::perAxis(border::constant(3U), border::clamp, border::wrap));
}

struct Diffuse {
  template <class Window>
  __device__ float operator()(Window at) const {
    return fmaf(0.1F, (at(-1, 0) + at(1, 0)) + (at(0, -1) + at(0, 1)), 0.6F * at(0, 0));
  }
};

using Plate = PitchedSpan<float, 2>;

TEST_F(StencilSteps, GivesTheBitsOfSingleSteps) {
  const votive::Extents<2> extents(kLight ? 131 : 3001, kLight ? 20 : 2000);
  std::vector<float> start(static_cast<std::size_t>(extents.x * extents.y));
  for (unsigned i = 0; i < start.size(); ++i) start[i] = static_cast<float>(scramble(i) % 1000);
  DeviceArray<float> single = toDevice(start);
  DeviceArray<float> next(start.size());
  const DeviceArray<float> grid = toDevice(start);
  const DeviceArray<float> spare(start.size());
  const votive::Stream stream;
  for (const int steps : {0, 1, 2, 3, 17, 32}) {
    if (kFindsRaces && steps > 3) break;
    for (int step = 0; step < steps; ++step, single.swap(next)) {
      votive::stencil(Plate::over(single, extents), Plate::over(next, extents), radius<1>,
                      border::clamp, Diffuse{});
    }
    votive::stencilSteps(Plate::over(grid, extents), Plate::over(spare, extents), steps, radius<1>,
                         border::clamp, Diffuse{}, stream);
    stream.synchronize();
    ASSERT_EQ(toHost(grid), toHost(single)) << steps;
  }
}

struct Shift {
  template <class Window, class... Sources>
  __device__ int operator()(Window at, Sources... sources) const {
    return (at(-2) + ... + sources(0));
  }
};

TEST_F(StencilSteps, TakesArraysAndARunTimeRadius) {
  const DeviceArray<int> cells{1, 2, 3, 4, 5};
  const DeviceArray<int> spare(5);
  votive::stencilSteps(cells, spare, 3, 2, border::wrap, Shift{});
  EXPECT_EQ(toHost(cells), (std::vector{5, 1, 2, 3, 4}));
}

TEST_F(StencilSteps, RefusesGhostCellsAroundAWholeArray) {
  const DeviceArray<int> cells{1, 2, 3, 4, 5};
  const DeviceArray<int> spare(5);
  EXPECT_TRUE(contains(
      errorOf([&] { votive::stencilSteps<1>(cells, spare, 2, radius<2>, border::ghost, Shift{}); }),
      "is a whole array, so it has no ghost cells"));
  EXPECT_TRUE(
      contains(errorOf([&] { votive::stencil(cells, spare, radius<2>, border::ghost, Shift{}); }),
               "`in` is a whole array, so it has no ghost cells"));
  EXPECT_EQ(toHost(spare), std::vector(5, 0));
}

TEST_F(StencilSteps, NamesWhatIsWrongAndWritesNothing) {
  const DeviceArray<int> memory = toDevice(std::vector(100, 1));
  using Line = PitchedSpan<int, 1>;
  const auto at = [&](int first, int size = 10) { return Line(memory.data() + first, size); };
  const auto errorWith = [](Line grid, Line spare, Line source, long long steps) {
    return errorOf([&] {
      votive::stencilSteps<1>(votive::inputs(grid, votive::centre(source)), spare, steps, radius<2>,
                              border::ghost, Shift{});
    });
  };
  EXPECT_TRUE(contains(errorWith(at(10), at(40), at(70), -1),
                       "votive::stencilSteps: `steps` is -1; it must not be negative"));
  EXPECT_TRUE(contains(errorWith(at(10), at(40), at(70), 1LL << 40), "at most 2^28"));
  EXPECT_TRUE(contains(errorWith(at(10), at(40, 9), at(70), 1), "`spare` is 9 and `grid` is 10"));
  EXPECT_TRUE(contains(errorWith(at(10), at(40), at(70, 9), 1), "`input 2` is 9 and `grid` is 10"));
  EXPECT_TRUE(contains(errorWith(at(10), at(10), at(70), 0), "`spare` overlaps `grid`"));
  EXPECT_TRUE(
      contains(errorWith(at(10), at(29), at(70), 3), "`spare` overlaps `grid`. Ghost cells count"));
  EXPECT_TRUE(contains(errorWith(at(10), at(40), at(10), 1), "`input 2` overlaps `grid`"));
  EXPECT_TRUE(contains(errorWith(at(10), at(40), at(49), 1), "`input 2` overlaps `spare`"));
  EXPECT_TRUE(
      contains(errorWith(at(10), Line(nullptr, 10), at(70), 1), "`spare` is a null pointer"));
  EXPECT_EQ(errorWith({}, {}, {}, 5), "no error");

  const Plate plate(reinterpret_cast<float*>(memory.data()), {10, 10});
  EXPECT_TRUE(contains(errorOf([&] {
                         votive::stencilSteps<1>(plate.subspan({2, 2}, {7, 1}),
                                                 plate.subspan({2, 7}, {7, 1}), 2, radius<1>,
                                                 border::ghost, Diffuse{});
                       }),
                       "`grid` has no room for ghost cells 2 deep"));
  EXPECT_EQ(toHost(memory), std::vector(100, 1));

  EXPECT_EQ(errorWith(at(10), at(30), at(70), 3), "no error");
  EXPECT_EQ(toHost(memory)[10], 4);
}

#if !defined(VOTIVE_SIMULATOR)

TEST_F(StencilSteps, ReplaysInAGraph) {
  const votive::Extents<2> extents(512, 300);
  std::vector<float> start(std::size_t{512} * 300);
  for (unsigned i = 0; i < start.size(); ++i) start[i] = static_cast<float>(scramble(i) % 1000);
  const DeviceArray<float> replayed = toDevice(start);
  const DeviceArray<float> direct = toDevice(start);
  const DeviceArray<float> spare(start.size());
  const votive::Stream stream;
  const auto run = [&](const DeviceArray<float>& grid) {
    for (const int steps : {19, 1}) {
      votive::stencilSteps(Plate::over(grid, extents), Plate::over(spare, extents), steps,
                           radius<1>, border::clamp, Diffuse{}, stream);
    }
  };
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  run(replayed);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
  EXPECT_EQ(toHost(replayed), start);
  for (int replay = 0; replay < 2; ++replay) {
    ASSERT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
    run(direct);
  }
  stream.synchronize();
  EXPECT_EQ(toHost(replayed), toHost(direct));
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

#endif

}  // namespace
}  // namespace test
