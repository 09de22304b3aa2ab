// A Jacobi step that also sums its squared changes, beside the step alone.
#include <cmath>

#include "trials.cuh"

namespace bench {
namespace {

using Clamp = votive::border::Clamp;

/// The cells span many binades and fill their significands, as an exact sum's items would.
template <class T>
struct Jacobi {
  using Cell = T;
  static constexpr int kRank = 2;
  static constexpr int kRadius = 1;

  VOTIVE_HOST_DEVICE static T cellOf(unsigned number) {
    return static_cast<T>(mix(number)) / static_cast<T>(3ULL << (24 + (mix(~number) % 8)));
  }

  template <class Window>
  __device__ T operator()(Window at) const {
    return T(0.25) * ((at(-1, 0) + at(1, 0)) + (at(0, -1) + at(0, 1)));
  }
};

template <class T>
struct WithChange {
  template <class Window>
  __device__ votive::Pair<T, T> operator()(Window at) const {
    const T next = Jacobi<T>{}(at);
    return {next, (next - at(0, 0)) * (next - at(0, 0))};
  }
};

template <class T, class Op>
__global__ void addChanges(votive::Span<const T> before, const T* after,
                           votive::ScatterView<T, Op> table) {
  for (const auto [i, active] : votive::gridStride(before.size())) {
    if (active) table.add(0, (after[i] - before[i]) * (after[i] - before[i]));
  }
}

template <class T, class Op>
struct Residual : GridTrial<Jacobi<T>, Clamp> {
  using Base = GridTrial<Jacobi<T>, Clamp>;
  using Base::Base;

  static std::string name() { return "reduceInto"; }

  votive::ScatterTable<T, Op> table{1};

  void run() const {
    votive::stencil(this->viewOf(this->in_),
                    votive::outputs(this->viewOf(this->out_), votive::reduceInto(table.view())),
                    votive::radius<1>, Clamp{}, WithChange<T>{});
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): never called through the base
  bool right() const {
    constexpr bool kSums = std::is_same_v<Op, votive::Sum>;
    using Exact = std::conditional_t<kSums, votive::ExactSum, Op>;
    const votive::ScatterTable<T, Exact> reference(1);
    votive::launch({4096, 256}, addChanges<T, Exact>,
                   votive::Span<const T>(this->in_, this->grid_.cells()), this->out_,
                   reference.view());
    const T wanted = reference.totals().getToHost(0);
    return Base::right() &&
           std::abs(table.totals().getToHost(0) - wanted) <= (kSums ? wanted / 10'000 : 0);
  }
};

template <class T, class Op>
void addResidual(const std::string& work, Grid grid = {8192, 8192}) {
  compare<Residual<T, Op>>("residual: " + work + ", " + grid.name(), grid,
                           BestOf<Stencil<Jacobi<T>, Clamp>>{}, 0.85);
}

}  // namespace

void addResidualBenchmarks() {
  addResidual<float, votive::Sum>("Sum of floats");
  addResidual<float, votive::Max>("Max of floats");
  addResidual<float, votive::ExactSum>("ExactSum of floats");
  addResidual<double, votive::ExactSum>("ExactSum of doubles");
  addResidual<float, votive::Sum>("Sum of floats", {2001, 2001});
  addResidual<float, votive::ExactSum>("ExactSum of floats", {2001, 2001});
}

}  // namespace bench
