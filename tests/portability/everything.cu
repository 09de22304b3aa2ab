// Instantiates every part of the library, for other architectures, compilers and standards.
#include <exception>
#include <vector>
#include <votive/algorithm.cuh>
#include <votive/votive.cuh>

#include "soak/soak.cuh"

#if defined(VOTIVE_SIMULATOR)
// Without <votive/cuda.cuh>, a program may have CUDA's names of its own.
// NOLINTBEGIN(readability-identifier-naming)
struct float4 {};
enum cudaError_t { cudaSuccess };
inline int min(int a, int b) { return b < a ? b : a; }
// NOLINTEND(readability-identifier-naming)
#endif

namespace {

constexpr int kWidth = 36;
constexpr int kHeight = 5;
using Grid = votive::PitchedSpan<int, 2>;

struct Left {
  template <class Window>
  __device__ int operator()(Window at) const {
    return at(-1, 0);
  }
};

/// Undoes `Left`, and adds up the cells.
__global__ void shiftBack(votive::PitchedSpan<const int, 2> in, Grid out, votive::Span<int> total) {
  using namespace votive;
  using Tile = TileLoader<int, 2, Radius<1>, TileShape<64, 8>>;
  __shared__ Tile::TempStorage storage;
  const Tile tile(storage);
  tile.load(in, {0, 0}, border::wrap);
  for (auto [i, active] : gridStride(kWidth * kHeight)) {
    if (!active) continue;
    const int x = static_cast<int>(i % kWidth);
    const int y = static_cast<int>(i / kWidth);
    scoped::storeWeak(&out(x, y), tile(x + 1, y), cache::l2EvictFirst);
    scoped::fence<Order::acqRel>();
    scoped::reduceAdd<Order::release>(total.data(),
                                      scoped::load<Order::acquire>(&out(x, y), cache::l1EvictLast));
  }
}

bool tilesWork() {
  std::vector<int> cells;
  for (int i = 0; i < kWidth * kHeight; ++i) cells.push_back(i);  // NOLINT(performance-*)
  const votive::ArrayView<const int> start(cells);
  votive::ArrayView<int> shifted(cells.size());
  votive::ArrayView<int> end(cells.size());
  votive::ArrayView<int> total(1);

  const votive::PitchedSpan<const int, 2> in(start.deviceRead().data(), {kWidth, kHeight});
  const Grid between(shifted.deviceWrite().data(), {kWidth, kHeight});
  votive::stencil(in, between, votive::radius<1>, votive::border::wrap, Left());
  votive::launch({1, 64}, shiftBack, between, Grid(end.deviceWrite().data(), {kWidth, kHeight}),
                 total.deviceReadWrite());
  return shifted.hostRead()[1] == 0 &&
         std::equal(cells.begin(), cells.end(), end.hostRead().begin()) &&
         total.hostRead()[0] == kWidth * kHeight * (kWidth * kHeight - 1) / 2;
}

}  // namespace

int main() {
  try {
    if (!tilesWork()) throw votive::Error("the tiles", "a cell is wrong");
    return soak::run(20'000, 2) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
