// A separable blur whose radius is known only at run time, beside one compiled for its radius.
#include "trials.cuh"

namespace bench {
namespace {

using votive::border::clamp;

/// One pass's weights, which are small integers so that every result is exact.
template <bool Down>
struct Taps {
  int reach;
  float weights[65];

  explicit Taps(int radius) : reach(radius), weights() {
    for (int i = 0; i < 65; ++i) weights[i] = static_cast<float>((i % 5) + 1);
  }

  __device__ float operator()(float sum, float cell, int dx, int dy) const {
    return sum + (weights[reach + (Down ? dy : dx)] * cell);
  }
};

/// `R` is 0 for a radius that is known only at run time.
template <bool Down, int R>
struct Loop {
  Taps<Down> taps;

  template <class Window>
  __device__ float operator()(Window at) const {
    float sum = 0;
    if constexpr (R == 0) {
      for (int d = -taps.reach; d <= taps.reach; ++d)
        sum += taps.weights[taps.reach + d] * at(Down ? 0 : d, Down ? d : 0);
    } else {
      VOTIVE_UNROLL((2 * R) + 1)
      for (int d = -R; d <= R; ++d) sum += taps.weights[R + d] * at(Down ? 0 : d, Down ? d : 0);
    }
    return sum;
  }
};

template <bool Down>
__global__ void blurPlainly(Reader<float, votive::border::Clamp> read, float* out,
                            Loop<Down, 0> loop) {
  const auto x = static_cast<int>((blockIdx.x * 256) + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.y);
  if (x < read.width) out[(y * read.width) + x] = loop(Neighbours<decltype(read)>{read, x, y, 0});
}

enum class Way { compiled, fold, loop };

template <int R, Way How>
struct Blur : GridTrial<Box<1>, votive::border::Clamp> {
  using GridTrial::GridTrial;

  static std::string name() {
    return How == Way::compiled ? "compiled radius" : How == Way::fold ? "WindowFold" : "own loop";
  }

  template <bool Down>
  void pass(float* from, float* to) const {
    const auto radius = votive::dynamicRadius(Down ? 0 : R, Down ? R : 0);
    const Taps<Down> taps(R);
    if constexpr (How == Way::compiled) {
      votive::stencil(viewOf(from), viewOf(to), votive::Radius<(Down ? 0 : R), (Down ? R : 0)>{},
                      clamp, Loop<Down, R>{taps});
    } else if constexpr (How == Way::fold) {
      votive::stencil(viewOf(from), viewOf(to), radius, clamp, votive::WindowFold(0.0F, taps));
    } else {
      votive::stencil(viewOf(from), viewOf(to), radius, clamp, Loop<Down, 0>{taps});
    }
  }

  /// The grid takes less than half of its memory.
  float* between() const { return out_ + grid_.cells(); }

  void run() const {
    pass<false>(in_, between());
    pass<true>(between(), out_);
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): never called through the base
  bool right() const {
    auto* const expected = static_cast<float*>(gridMemory(2));
    const votive::LaunchConfig config{{(grid_.width + 255) / 256, grid_.height}, 256};
    votive::launch(config, blurPlainly<false>, reader(), between(), Loop<false, 0>{Taps<false>(R)});
    votive::launch(config, blurPlainly<true>, Read{between(), grid_.width, grid_.height, 1},
                   expected, Loop<true, 0>{Taps<true>(R)});
    return outEquals(expected);
  }
};

template <int R>
void addBlur() {
  const std::string scenario = "blur: " + std::to_string(R);
  const BestOf<Blur<R, Way::compiled>> compiled;
  compare<Blur<R, Way::fold>>(scenario, {8192, 8192}, compiled, 0.7);
  compare<Blur<R, Way::loop>>(scenario, {8192, 8192}, compiled);
}

}  // namespace

void addBlurBenchmarks() {
  addBlur<2>();
  addBlur<5>();
  addBlur<9>();
  addBlur<16>();
}

}  // namespace bench
