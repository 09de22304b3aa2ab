// Heat flow on a plate with cold edges, once whole and once as a left and a right part that trade a
// column of ghost cells before each step, as they would between two GPUs. The results are equal.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/11_heat.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/11_heat.cu
#include <cstdio>
#include <votive/algorithm/stencil.cuh>
#include <votive/votive.cuh>

namespace {

constexpr int kWidth = votive::kSimulated ? 90 : 1500;
constexpr int kHeight = votive::kSimulated ? 40 : 1000;
constexpr int kSeam = 2 * kWidth / 5;
constexpr int kSteps = 50;

using View = votive::PitchedSpan<float, 2>;
using Cells = votive::DeviceArray<float>;

struct Diffuse {
  template <class Window>
  __device__ float operator()(Window heat) const {
    return (0.5F * heat(0, 0)) + (0.125F * (heat(-1, 0) + heat(1, 0) + heat(0, -1) + heat(0, 1)));
  }
};

struct Identity {
  template <class Window>
  __device__ float operator()(Window heat) const {
    return heat(0, 0);
  }
};

void copy(View from, View to) {
  votive::stencil(from, to, votive::radius<0>, votive::border::ghost, Identity{});
}

/// A part of the plate within a frame of ghost cells, which start cold.
class Part {
 public:
  explicit Part(int width)
      : width_(width),
        pitch_(static_cast<std::size_t>(width + (2 * kMargin) + 3) / 4 * 4),
        now_(pitch_ * (kHeight + 2)),
        next_(now_.size()) {}

  View cells() const { return inside(now_); }

  /// From -1 to the width.
  View column(int x) const {
    return {cells().address({x, 0}), {1, kHeight}, pitch_ * sizeof(float)};
  }

  void step() {
    votive::stencil(cells(), inside(next_), votive::radius<1>, votive::border::ghost, Diffuse{});
    now_.swap(next_);
  }

 private:
  // One ghost cell would do at each end of a row, but with four the rows start on 16 bytes.
  static constexpr int kMargin = 4;

  View inside(const Cells& all) const {
    return View(all.data(), {pitch_, kHeight + 2}).subspan({kMargin, 1}, {width_, kHeight});
  }

  int width_;
  std::size_t pitch_;  // in cells
  Cells now_, next_;
};

View viewOf(const Cells& plate) { return {plate.data(), {kWidth, kHeight}}; }

}  // namespace

int main() try {
  votive::HostArray<float> start(kWidth * kHeight);
  for (std::size_t i = 0; i < start.size(); ++i) start[i] = i % 37 == 0 ? 1000 : 0;

  Cells whole = start;
  Cells spare(whole.size());
  Part left(kSeam);
  Part right(kWidth - kSeam);
  const auto leftOf = [](const Cells& plate) {
    return viewOf(plate).subspan({0, 0}, {kSeam, kHeight});
  };
  const auto rightOf = [](const Cells& plate) {
    return viewOf(plate).subspan({kSeam, 0}, {kWidth - kSeam, kHeight});
  };
  copy(leftOf(whole), left.cells());
  copy(rightOf(whole), right.cells());

  for (int step = 0; step < kSteps; ++step) {
    votive::stencil(viewOf(whole), viewOf(spare), votive::radius<1>, votive::border::constant(0.0F),
                    Diffuse{});
    whole.swap(spare);

    copy(left.column(kSeam - 1), right.column(-1));
    copy(right.column(0), left.column(kSeam));
    left.step();
    right.step();
  }

  copy(left.cells(), leftOf(spare));
  copy(right.cells(), rightOf(spare));
  const votive::HostArray<float> undivided = whole;
  const votive::HostArray<float> joined = spare;
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < joined.size(); ++i) wrong += joined[i] == undivided[i] ? 0 : 1;
  std::printf(
      "After %d steps the middle is at %.1f, and %zu of %zu cells differ between the two.\n",
      kSteps, joined[(kHeight / 2 * kWidth) + (kWidth / 2)], wrong, joined.size());
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "heat: %s\n", error.what());
  return 1;
}
