// Each step of `stencilSteps`, beside a copy and beside single steps.
#include <votive/algorithm/stencil_steps.cuh>

#include "trials.cuh"

namespace bench {
namespace {

/// Heat flow over the nearest neighbours. No order of rounding is left to the compiler.
template <class T, int Rank>
struct Star {
  using Cell = T;
  static constexpr int kRank = Rank;
  static constexpr int kRadius = 1;

  VOTIVE_HOST_DEVICE static T cellOf(unsigned number) { return static_cast<T>(mix(number) >> 24); }

  template <class Window>
  __device__ T operator()(Window at) const {
    const auto mixed = [](T centre, T others) {
      return fma(T(0.125), others, T(1 - (Rank / 4.0)) * centre);
    };
    if constexpr (Rank == 1) {
      return mixed(at(0), at(-1) + at(1));
    } else if constexpr (Rank == 2) {
      return mixed(at(0, 0), (at(-1, 0) + at(1, 0)) + (at(0, -1) + at(0, 1)));
    } else {
      return mixed(at(0, 0, 0), at(-1, 0, 0) + at(1, 0, 0) + at(0, -1, 0) + at(0, 1, 0) +
                                    at(0, 0, -1) + at(0, 0, 1));
    }
  }
};

/// A weighted mean of the whole window, so that it stays finite.
template <int Rank, int R>
struct Smooth : Star<float, Rank> {
  static constexpr int kRadius = R;
  static constexpr int kSide = (2 * R) + 1;
  static constexpr int kCells = kSide * kSide * (Rank == 3 ? kSide : 1);

  float weights[kCells];

  Smooth() : weights() {
    for (int i = 0; i < kCells; ++i)
      weights[i] = (0.9F + (0.1F * static_cast<float>(i % 3))) / kCells;
  }

  template <class Window>
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): never called through the base
  __device__ float operator()(Window at) const {
    float sum = 0;
    VOTIVE_UNROLL(kCells)
    for (int i = 0; i < kCells; ++i) {
      const int dx = (i % kSide) - R;
      const int dy = (i / kSide % kSide) - R;
      if constexpr (Rank == 2) {
        sum = fmaf(weights[i], at(dx, dy), sum);
      } else {
        sum = fmaf(weights[i], at(dx, dy, (i / kSide / kSide) - R), sum);
      }
    }
    return sum;
  }
};

template <class Functor, class Border, int Count, bool Single>
struct Steps : GridTrial<Functor, Border> {
  using GridTrial<Functor, Border>::GridTrial;
  using T = typename Functor::Cell;

  static_assert(Count % 2 == 0, "so that single steps end where they began");

  static std::string name() { return Single ? "single steps" : "stencilSteps"; }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): never called through the base
  double updates() const { return static_cast<double>(this->grid_.cells()) * Count; }

  void run() const {
    auto from = this->viewOf(this->in_);
    auto to = this->viewOf(this->out_);
    constexpr votive::Radius<Functor::kRadius> kRadius;
    if constexpr (Single) {
      for (int step = 0; step < Count; ++step, std::swap(from, to))
        votive::stencil(from, to, kRadius, Border{}, Functor{});
    } else {
      votive::stencilSteps(from, to, Count, kRadius, Border{}, Functor{});
    }
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  bool right() const {
    T* from = this->out_;
    auto* to = static_cast<T*>(gridMemory(2));
    votive::launch({4096, 256}, fillCells<Functor>, votive::Span<T>(from, this->grid_.cells()), to);
    for (int step = 0; step < Count; ++step, std::swap(from, to)) this->runFlat(from, to);
    return this->outEquals(this->in_);
  }
};

template <class Functor, class Border, int Count = 48>
void addSteps(const std::string& work, Grid grid, std::optional<double> overCopy = {}) {
  using Ours = Steps<Functor, Border, Count, false>;
  const std::string scenario = "steps: " + work + ", " + grid.name();
  compare<Ours>(scenario, grid, BestOf<Copy<Functor, Border>>{}, overCopy);
  compare<Ours>(scenario, grid, BestOf<Steps<Functor, Border, Count, true>>{}, 1);
}

}  // namespace

void addStepBenchmarks() {
  using votive::border::Clamp;
  using votive::border::Wrap;
  using FivePoints = Star<float, 2>;
  const Grid square{8192, 8192};
  const Grid cube{512, 512, 512};
  addSteps<FivePoints, Wrap>("5 points (wrap)", square, 5);
  addSteps<FivePoints, Clamp>("5 points (clamp)", square, 5);
  addSteps<Smooth<2, 1>, Zero>("3x3", square, 3.5);
  addSteps<Star<float, 3>, Zero, 24>("7 points", cube, 1.5);

  for (const Grid grid : {Grid{8191, 8192}, Grid{2048, 2048}, Grid{256, 256}, Grid{20, 1 << 19}})
    addSteps<FivePoints, Clamp>("5 points (clamp)", grid);
  addSteps<FivePoints, Clamp, 6>("5 points (6 steps)", square);
  addSteps<Star<double, 2>, Clamp>("5 points (doubles)", square);
  addSteps<Smooth<2, 2>, Zero, 24>("5x5", square);
  addSteps<Life, Wrap>("Life", square);
  addSteps<Life, Wrap, 10>("Life (10 steps)", square);
  addSteps<ByteBox, Clamp>("3x3 bytes", square);
  addSteps<Star<float, 1>, Clamp>("3 points", {1 << 26, 1});
  for (const int side : {256, 200, 160, 130, 100})
    addSteps<Star<float, 3>, Zero, 24>("7 points", {side, side, side});
  addSteps<Smooth<3, 1>, Zero, 12>("27 points", cube);
}

}  // namespace bench
