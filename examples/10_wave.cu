// The wave equation on a periodic grid. A step needs two fields, the present and the past, and
// writes the future over the past. A standing wave has an exact solution to check against.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/10_wave.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/10_wave.cu
#include <cmath>
#include <cstdio>
#include <votive/algorithm/stencil.cuh>
#include <votive/votive.cuh>

namespace {

constexpr int kWidth = votive::kSimulated ? 96 : 1024;
constexpr int kHeight = votive::kSimulated ? 64 : 768;
constexpr int kSteps = 100;
constexpr double kCourantSquared = 0.25;

using Field = votive::DeviceArray<double>;

struct Leapfrog {
  template <class Now, class Before>
  __device__ double operator()(Now now, Before before) const {
    const double laplacian = now(-1, 0) + now(1, 0) + now(0, -1) + now(0, 1) - (4 * now(0, 0));
    return (2 * now(0, 0)) - before(0, 0) + (kCourantSquared * laplacian);
  }
};

/// Five waves across and three down, at the frequency that the scheme gives them.
votive::HostArray<double> exactAt(int step) {
  const double turn = 2 * std::acos(-1.0);
  const double kx = 5 * turn / kWidth;
  const double ky = 3 * turn / kHeight;
  const double frequency = std::acos(1 + (kCourantSquared * (std::cos(kx) + std::cos(ky) - 2)));
  votive::HostArray<double> cells(kWidth * kHeight);
  const votive::PitchedSpan<double, 2> grid(cells.data(), {kWidth, kHeight});
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x)
      grid(x, y) = std::sin(kx * x) * std::cos(ky * y) * std::cos(frequency * step);
  }
  return cells;
}

votive::PitchedSpan<double, 2> viewOf(const Field& field) {
  return {field.data(), {kWidth, kHeight}};
}

}  // namespace

int main() try {
  Field before = exactAt(-1);
  Field now = exactAt(0);
  for (int step = 0; step < kSteps; ++step) {
    votive::stencil(votive::inputs(viewOf(now), votive::centre(viewOf(before))), viewOf(before),
                    votive::radius<1>, votive::border::wrap, Leapfrog{});
    now.swap(before);
  }

  const votive::HostArray<double> found = now;
  const votive::HostArray<double> exact = exactAt(kSteps);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < found.size(); ++i)
    wrong += std::abs(found[i] - exact[i]) < 1e-9 ? 0 : 1;
  std::printf("After %d steps, %zu of %zu cells differ from the exact solution.\n", kSteps, wrong,
              found.size());
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "wave: %s\n", error.what());
  return 1;
}
