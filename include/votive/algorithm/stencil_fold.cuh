#pragma once

#include <votive/detail/core/values.cuh>
#include <votive/detail/tile/reach.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A stencil's functor that goes through its whole window: `total = step(total, cell, dx, ...)`,
/// with one offset for each dimension, x fastest and each rising. Since `stencil` then owns the
/// loop, neighbouring cells share their loads even if the radius is known only at run time. It
/// takes one input.
///
///     const votive::WindowFold across(0.0F, [=] __device__(float sum, float cell, int dx, int dy)
///     {
///       return sum + weights[reach + dx] * cell;
///     });
///     votive::stencil(in, out, votive::dynamicRadius(reach, 0), votive::border::clamp, across);
template <class Total, class Step>
class WindowFold {
 public:
  using total_type = Total;

  VOTIVE_HOST_DEVICE WindowFold(Total initial, Step step) : initial_(initial), step_(step) {}

  template <class Window>
  VOTIVE_DEVICE Total operator()(Window at) const {
    Total total = initial_;
    for (int dz = -at.radiusZ(); dz <= at.radiusZ(); ++dz) {
      for (int dy = -at.radiusY(); dy <= at.radiusY(); ++dy) {
        for (int dx = -at.radiusX(); dx <= at.radiusX(); ++dx) {
          const auto cell = detail::callWithOffsets<Window::kRank>(at, {dx, dy, dz});
          detail::overwrite(total, next<Window::kRank>(total, cell, dx, dy, dz));
        }
      }
    }
    return total;
  }

  VOTIVE_DEVICE Total initial() const { return initial_; }

  /// The total after one more cell of a grid of `Rank` dimensions.
  template <int Rank, class Cell>
  VOTIVE_DEVICE Total next(const Total& total, const Cell& cell, int dx, int dy, int dz) const {
    return static_cast<Total>(detail::callWithOffsets<Rank>(step_, {dx, dy, dz}, total, cell));
  }

 private:
  Total initial_;
  Step step_;
};

VOTIVE_END_NAMESPACE
