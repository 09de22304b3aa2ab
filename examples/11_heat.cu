// Heat flow on a tube with cold ends, unrolled into a plate that wraps in x. It runs once whole and
// once as two parts, as on two GPUs. The parts trade eight columns of ghost cells, and then take
// eight steps on their own. The results are equal, and are drawn to a PGM file.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/11_heat.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/11_heat.cu
#include <cmath>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>
#include <votive/algorithm/stencil.cuh>
#include <votive/algorithm/stencil_steps.cuh>
#include <votive/votive.cuh>

namespace {

namespace border = votive::border;

constexpr int kWidth = votive::kSimulated ? 120 : 1500;
constexpr int kHeight = votive::kSimulated ? 40 : 1000;
constexpr int kSeam = 2 * kWidth / 5;
constexpr int kRounds = votive::kSimulated ? 6 : 1000;
constexpr int kGhosts = 8;  // and so the steps in a round

using View = votive::PitchedSpan<float, 2>;
using Cells = votive::DeviceArray<float>;

/// Its weights are powers of two, so it rounds alike wherever the compiler fuses its operations.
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
  votive::stencil(from, to, votive::radius<0>, border::ghost, Identity{});
}

struct Change {
  template <class Window>
  __device__ float operator()(Window heat) const {
    return std::fabs(Diffuse{}(heat)-heat(0, 0));
  }
};

/// A part of the plate, with ghost cells at its left and right.
class Part {
 public:
  explicit Part(int width)
      : width_(width), now_(static_cast<std::size_t>(pitch()) * kHeight), spare_(now_.size()) {}

  View cells() const { return columns(now_, 0, width_); }

  /// Fills the ghost cells at both sides from the other part.
  void receiveFrom(const Part& other) const {
    copy(other.columns(other.now_, other.width_ - kGhosts, kGhosts),
         columns(now_, -kGhosts, kGhosts));
    copy(other.columns(other.now_, 0, kGhosts), columns(now_, width_, kGhosts));
  }

  void takeRound() const {
    votive::stencilSteps(cells(), columns(spare_, 0, width_), kGhosts, votive::radius<1>,
                         border::perAxis(border::ghost, border::constant(0.0F)), Diffuse{});
  }

 private:
  int pitch() const { return width_ + (2 * kGhosts); }

  View columns(const Cells& all, int x, int count) const {
    return View(all.data(), {pitch(), kHeight}).subspan({kGhosts + x, 0}, {count, kHeight});
  }

  int width_;
  Cells now_, spare_;
};

View viewOf(const Cells& plate) { return {plate.data(), {kWidth, kHeight}}; }

/// Hot and cold squares.
votive::HostArray<float> chequers() {
  votive::HostArray<float> plate(kWidth * kHeight);
  constexpr std::size_t kSide = kHeight / 4;
  for (std::size_t i = 0; i < plate.size(); ++i)
    plate[i] = ((i % kWidth / kSide) + (i / kWidth / kSide)) % 2 == 0 ? 255 : 0;
  return plate;
}

void draw(const votive::HostArray<float>& plate, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  file << "P5\n" << kWidth << ' ' << kHeight << "\n255\n";
  for (const float heat : plate) file.put(static_cast<char>(std::lround(heat)));
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string path = argc > 1 ? argv[1] : "heat.pgm";
  const Cells whole = chequers();
  const Cells spare(whole.size());
  const Part left(kSeam);
  const Part right(kWidth - kSeam);
  const auto leftOf = [](const Cells& plate) {
    return viewOf(plate).subspan({0, 0}, {kSeam, kHeight});
  };
  const auto rightOf = [](const Cells& plate) {
    return viewOf(plate).subspan({kSeam, 0}, {kWidth - kSeam, kHeight});
  };
  copy(leftOf(whole), left.cells());
  copy(rightOf(whole), right.cells());

  const auto tube = border::perAxis(border::wrap, border::constant(0.0F));
  votive::stencilSteps(viewOf(whole), viewOf(spare), kRounds * kGhosts, votive::radius<1>, tube,
                       Diffuse{});

  for (int round = 0; round < kRounds; ++round) {
    left.receiveFrom(right);
    right.receiveFrom(left);
    left.takeRound();
    right.takeRound();
  }
  copy(left.cells(), leftOf(spare));
  copy(right.cells(), rightOf(spare));

  const votive::ScatterTable<float, votive::Max> change(1);
  votive::stencil(viewOf(whole), votive::reduceInto(change.view()), votive::radius<1>, tube,
                  Change{});

  const votive::HostArray<float> undivided = whole;
  const votive::HostArray<float> joined = spare;
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < joined.size(); ++i) wrong += joined[i] == undivided[i] ? 0 : 1;
  draw(joined, path);
  std::printf("After %d steps, one more would change no cell by over %.3f.\n", kRounds * kGhosts,
              change.totals().getToHost(0));
  std::printf("Between the two, %zu of %zu cells differ. Wrote %s.\n", wrong, joined.size(),
              path.c_str());
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "heat: %s\n", error.what());
  return 1;
}
