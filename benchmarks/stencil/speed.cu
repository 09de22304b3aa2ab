// `stencil` and its peers, as fractions of the speed of a copy.
#include "trials.cuh"

namespace bench {
namespace {

template <class Functor, class Border = Zero>
void addWork(const std::string& work, Grid grid, double target) {
  const BestOf<Copy<Functor, Border>> copy;
  compare<Stencil<Functor, Border>>(work, grid, copy, target);
  compare<Direct<Functor, Border>>(work, grid, copy);
  compare<Textbook<Functor, Border>>(work, grid, copy);
}

/// The view lies inside a larger grid, with rows that still start on 16 bytes.
struct Ghost : GridTrial<Box<1>, Zero> {
  using GridTrial::GridTrial;
  static std::string name() { return "stencil"; }

  static constexpr int kMargin = 8;

  votive::PitchedSpan<float, 2> inner(float* cells) const {
    return votive::PitchedSpan<float, 2>(cells, {grid_.width, grid_.height})
        .subspan({kMargin, kMargin}, {grid_.width - (2 * kMargin), grid_.height - (2 * kMargin)});
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): never called through the base
  double updates() const { return static_cast<double>(inner(in_).width() * inner(in_).height()); }

  void run() const {
    votive::stencil(inner(in_), inner(out_), votive::radius<1>, votive::border::ghost, Box<1>{});
  }

  /// Lays the result over the right one, which must not change that.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  bool right() const {
    auto* const expected = static_cast<float*>(gridMemory(2));
    runDirect(expected);
    const auto result = inner(out_);
    check(cudaMemcpy2D(inner(expected).data(), result.pitchBytes(), result.data(),
                       result.pitchBytes(), result.width() * sizeof(float), result.height(),
                       cudaMemcpyDeviceToDevice));
    runDirect(out_);
    return outEquals(expected);
  }
};

}  // namespace

void addBenchmarks() {
  const Grid square{16384, 16384};
  addWork<Box<1>>("3x3", square, 0.90);
  addWork<Box<2>>("5x5", square, 0.87);
  addWork<Box<3>>("7x7", square, 0.76);
  addWork<Box<4>>("9x9", square, 0.58);
  addWork<Box<1>, votive::border::Clamp>("3x3, clamp", square, 0.88);
  addWork<Box<1>, votive::border::Wrap>("3x3, wrap", square, 0.88);
  addWork<Box<1>, votive::border::Reflect>("3x3, reflect", square, 0.88);
  addWork<Box<1>, votive::border::Mirror>("3x3, mirror", square, 0.88);
  compare<Ghost>("3x3, ghost", square, BestOf<Copy<Box<1>, Zero>>{}, 0.88);
  addWork<Box<1>>("3x3, width 16381", {16381, 16384}, 0.70);
  addWork<SevenPoints>("7 points", {512, 512, 512}, 0.75);
  addWork<Life, votive::border::Wrap>("Life", {65536 / 32, 65536}, 0.60);
  addPlannerBenchmarks();
  addShapeBenchmarks();
  addStepBenchmarks();
  addBlurBenchmarks();
  addResidualBenchmarks();
}

}  // namespace bench
