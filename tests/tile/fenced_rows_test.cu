// Every row lies against pages that cannot be touched, so a stray read is a segmentation fault.
#include <sys/mman.h>
#include <unistd.h>

#include <votive/algorithm/stencil.cuh>
#include <votive/algorithm/stencil_steps.cuh>

#include "tile/grids.cuh"

namespace test {
namespace {

namespace border = votive::border;
using votive::PitchedSpan;

enum class Fence { before, after };

/// A grid with a page for each row, and no access to the pages between and around those. With a
/// `skew` the pitch is that much off alignment, and the rows drift from the first's or last's
/// fence.
template <class T, int Rank>
class FencedGrid {
 public:
  FencedGrid(Place extents, Fence fence, std::size_t skew) {
    const auto height = static_cast<std::size_t>(extents.y);
    const std::size_t rowBytes = static_cast<std::size_t>(extents.x) * sizeof(T);
    const std::size_t pitch = (2 * page_) + skew;
    const std::size_t planePitch = 2 * page_ * (height + kSpare);
    bytes_ = planePitch * (static_cast<std::size_t>(extents.z) + (2 * kSpare));
    base_ =
        static_cast<char*>(mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    const std::size_t inPage =
        fence == Fence::before ? 0 : page_ - rowBytes - ((height - 1) * skew);
    view_ = {reinterpret_cast<T*>(base_ + (kSpare * planePitch) + inPage),
             votive::Extents<Rank>::of(extents.x, extents.y, extents.z), pitch, planePitch};
    forEachPlace({0, 0, 0}, {1, extents.y, extents.z}, [&](Place row) {
      char* const start = reinterpret_cast<char*>(&(*this)[row]);
      pages_.push_back(start - (static_cast<std::size_t>(start - base_) % page_));
      EXPECT_EQ(mprotect(pages_.back(), page_, PROT_READ | PROT_WRITE), 0);
    });
  }

  FencedGrid(const FencedGrid&) = delete;
  FencedGrid& operator=(const FencedGrid&) = delete;
  ~FencedGrid() { munmap(base_, bytes_); }

  PitchedSpan<T, Rank> view() const { return view_; }
  T& operator[](Place at) const {
    return *view_.address(votive::Point<Rank>::of(at.x, at.y, at.z));
  }

  /// All that can be touched.
  std::string contents() const {
    std::string all;
    for (const char* page : pages_) all.append(page, page_);
    return all;
  }

 private:
  static constexpr std::size_t kSpare = 8;  // rows and planes; more than a window overhangs

  std::size_t page_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::size_t bytes_;
  char* base_;
  std::vector<char*> pages_;
  PitchedSpan<T, Rank> view_;
};

constexpr int kReach = 2;

template <int Rank>
using Shape = votive::TileShape<16, (Rank < 2 ? 1 : 4), (Rank < 3 ? 1 : 2)>;

/// The tiles start off the view's corner, so that they overhang on every side.
template <class T, int Rank, class Border>
__global__ void copyByTiles(PitchedSpan<const T, Rank> in, PitchedSpan<T, Rank> out, int shift,
                            Border border) {
  using Tile = votive::TileLoader<T, Rank, votive::Radius<kReach>, Shape<Rank>>;
  __shared__ typename Tile::TempStorage storage;
  const Tile tile(storage);
  const auto first = [&](unsigned block, int side) {
    return (1LL * block * side) - (shift % side);
  };
  const auto origin =
      votive::Point<Rank>::of(first(blockIdx.x, Tile::kWidth), first(blockIdx.y, Tile::kHeight),
                              first(blockIdx.z, Tile::kDepth));
  tile.load(in, origin, border);
  tile.store(out, origin);
}

template <int Rank>
struct Centre {
  template <class Window>
  __device__ auto operator()(Window window) const {
    return cellOf<Rank>(window, 0, 0, 0);
  }
};

/// `copy(in, out)` must copy the cells, and change no other byte.
template <class T, int Rank, class Copy>
void checkCopy(Place extents, int ghosts, Fence fence, std::size_t skew, Copy copy) {
  const Place margin(ghosts, Rank < 2 ? 0 : ghosts, Rank < 3 ? 0 : ghosts);
  const FencedGrid<T, Rank> in(
      {extents.x + (2 * margin.x), extents.y + (2 * margin.y), extents.z + (2 * margin.z)}, fence,
      skew);
  const FencedGrid<T, Rank> out(extents, fence, skew);
  const FencedGrid<T, Rank> expected(extents, fence, skew);
  unsigned count = 0;
  forEachPlace({0, 0, 0}, extents, [&](Place at) {
    expected[at] = in[{at.x + margin.x, at.y + margin.y, at.z + margin.z}] = cellFrom<T>(++count);
  });
  copy(in.view().subspan(votive::Point<Rank>::of(margin.x, margin.y, margin.z),
                         out.view().extents()),
       out.view());
  EXPECT_TRUE(out.contents() == expected.contents())
      << "width " << extents.x << ", skew " << skew << ", fence " << static_cast<int>(fence);
}

template <class T, int Rank, class Border>
void checkFences(Border border) {
  using Tile = Shape<Rank>;
  using View = PitchedSpan<T, Rank>;
  const int ghosts = std::is_same_v<Border, border::Ghost> ? kReach : 0;
  const long long height = Rank < 2 ? 1 : 10;
  const long long depth = Rank < 3 ? 1 : 6;

  // With ghost cells, 46 puts the view on a vector. From 46 on, some tiles are inner ones.
  for (const int width : {1, 5, 46, 48}) {
    for (const Fence fence : {Fence::before, Fence::after}) {
      for (const std::size_t skew : {std::size_t{0}, alignof(T)}) {
        const Place extents(width, height, depth);
        checkCopy<T, Rank>(extents, ghosts, fence, skew, [&](View in, View out) {
          votive::stencil<Tile>(in, out, votive::radius<kReach>, border, Centre<Rank>{});
        });
        for (const int shift : {0, 3}) {
          checkCopy<T, Rank>(extents, ghosts, fence, skew, [&](View in, View out) {
            const votive::LaunchShape tiles((width / Tile::kX) + 2, Rank < 2 ? 1 : 4,
                                            Rank < 3 ? 1 : 4);
            votive::launch({tiles, 3}, copyByTiles<T, Rank, Border>, in, out, shift, border);
          });
        }
      }
    }
  }
}

TEST(FencedRows, AreFenced) {
  const FencedGrid<char, 2> before({5, 3, 1}, Fence::before, 0);
  const FencedGrid<char, 2> after({5, 3, 1}, Fence::after, 0);
  const auto read = [](const volatile char& cell) { return cell; };
  EXPECT_DEATH(read(before[{-1, 1, 0}]), "");
  EXPECT_DEATH(read(after[{5, 1, 0}]), "");
  EXPECT_DEATH(read(after[{0, 3, 0}]), "");
}

TEST(FencedRows, In1D) { checkFences<Bytes<1>, 1>(border::wrap); }

TEST(FencedRows, In2D) {
  checkFences<Bytes<3>, 2>(border::constant(cellFrom<Bytes<3>>(1)));
  checkFences<Bytes<4, 4>, 2>(border::mirror);
}

TEST(FencedRows, In3D) { checkFences<Bytes<6, 2>, 3>(border::clamp); }

TEST(FencedRows, WithGhostCells) {
  checkFences<Bytes<5>, 2>(border::ghost);
  checkFences<Bytes<8, 8>, 2>(border::ghost);
}

struct Corners {
  template <class Window, class Source>
  __device__ int operator()(Window at, Source source) const {
    return at(-1, -1) + at(1, 1) + source(0, 0) + 1;
  }
};

TEST(FencedRows, InTripsAndDirectLoads) {
  constexpr int kSteps = 5;  // a trip, and a single step
  const Place extents(23, 9, 1);
  auto border = border::perAxis(border::ghost, border::mirror);
  for (const Fence fence : {Fence::before, Fence::after}) {
    const auto inside = [&](const FencedGrid<int, 2>& all, int ghosts) {
      return all.view().subspan({ghosts, 0}, {extents.x, extents.y});
    };
    const FencedGrid<int, 2> grid({extents.x + (2LL * kSteps), extents.y, 1}, fence, 0);
    const FencedGrid<int, 2> spare({extents.x + (2LL * (kSteps - 1)), extents.y, 1}, fence, 0);
    const FencedGrid<int, 2> source({extents.x + (2LL * (kSteps - 1)), extents.y, 1}, fence, 0);
    auto fixed = votive::centre(inside(source, kSteps - 1));
    const Corners functor;
    votive::detail::StepRunner<4, int, 2, votive::Radius<1>, decltype(border), Corners,
                               decltype(fixed)>
        runner(inside(grid, kSteps), inside(spare, kSteps - 1), kSteps, {}, border, functor,
               nullptr);
    votive::detail::StepTimes times = runner.plan();
    times.single = times.shortTrip.time = 1e15;
    runner.run(times, fixed);
    votive::synchronize();
    forEachPlace({kSteps, 0, 0}, {kSteps + extents.x, extents.y, 1},
                 [&](Place at) { EXPECT_EQ(grid[at], (1 << kSteps) - 1); });
  }
}

}  // namespace
}  // namespace test
