#pragma once

#include <tuple>
#include <type_traits>
#include <votive/algorithm/stencil_fields.cuh>
#include <votive/detail/stencil/dispatch.cuh>

VOTIVE_BEGIN_NAMESPACE

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// `out(x, y) = functor(window)` for every cell of a grid of 1 to 3 dimensions in device memory.
/// `window(dx, dy)` reads a neighbour within `radius`, and `window.x()`, `.y()` and `.z()` give the
/// cell. `functor` has a templated call or is a device lambda, and runs once for each cell.
///
///     votive::stencil(in, out, votive::radius<1>, votive::border::clamp, Laplacian{});
///
/// Returns once the work is queued on `stream`. Throws Error for grids that differ in their
/// extents, that overlap or that kernels cannot reach, and for a tile too large for shared memory.
///
/// @tparam Shape  A TileShape, in place of the planner's choice.
/// @param in      A PitchedSpan, or `inputs(...)` for a functor that takes several windows.
template <class Shape = PlannedShape, class In, class Out, int Rank, class Radius, class Border,
          class Functor>
void stencil(const In& in, PitchedSpan<Out, Rank> out, Radius /*radius*/, Border border,
             Functor functor, AnyStream stream = {}) {
  static_assert(!std::is_const_v<Out>, "A stencil's output is not const.");
  stream = detail::streamOfThisFile(stream.handle);
  const auto run = [&](const auto&... fields) {
    detail::checkStencil<Radius, Border>(out, stream.handle, fields...);
    if (out.empty()) return;
    using Kernel = detail::StencilPlan<Shape, Out, Rank, Radius, std::decay_t<decltype(fields)>...>;
    detail::launchStencil<Kernel>(out, border, functor, stream.handle, fields...);
  };
  std::apply(run, detail::fieldsOf(in));
}

/// The same in one dimension, for Spans, Thrust vectors or anything else with data() and size().
template <class Shape = PlannedShape, class In, class Out, class Radius, class Border,
          class Functor, class = detail::IfRow<const In>, class = detail::IfRow<Out>>
void stencil(const In& in, Out&& out, Radius radius, Border border, Functor functor,
             AnyStream stream = {}) {
  votive::stencil<Shape>(detail::rowOf(detail::kStencil, in), detail::rowOf(detail::kStencil, out),
                         radius, border, functor, stream);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
