#pragma once

#include <tuple>
#include <utility>
#include <votive/algorithm/stencil_fields.cuh>
#include <votive/algorithm/stencil_fold.cuh>
#include <votive/detail/stencil/dispatch.cuh>

VOTIVE_BEGIN_NAMESPACE

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// `out(x, y) = functor(window)` for every cell of a grid of 1 to 3 dimensions in device memory.
/// `window(dx, dy)` reads a neighbour within `radius`, and `window.x()`, `.y()` and `.z()` give the
/// cell. `functor` has a templated call or is a device lambda, and runs once for each cell. Its
/// result converts to the output's type. `window.radiusX()`, `.radiusY()` and `.radiusZ()` give the
/// radius, which may exceed the grid. Cells are trivially copyable, and aligned to at most 16
/// bytes. Outside the views, nothing is written and only ghost cells are read.
///
///     votive::stencil(in, out, votive::radius<1>, votive::border::clamp, Laplacian{});
///
/// Returns once the work is queued on `stream`. An empty grid does nothing. Throws Error, with
/// nothing written, if:
/// - extents differ or are negative, a pitch is too small or misaligned, or kernels cannot reach a
///   grid;
/// - a grid spans more than 2^56 bytes, or its height or depth is above 2^32;
/// - an output overlaps another, an input or its ghost cells (rows that only interleave are fine);
/// - a run-time radius is outside 0 to 2^28, or a reduction's key is outside its table;
/// - `Shape`, or the smallest tile for a `radius<...>`, does not fit in shared memory.
///
/// @tparam Shape  A TileShape, to use whatever the grid's shape. It spares compiling the kernel
///                without tiles. Multiples of 16 in x and of 4 in y and z always compile.
/// @param in      A PitchedSpan, or `inputs(...)` for a functor that takes several windows.
/// @param out     A PitchedSpan, `reduceInto(...)`, or `outputs(...)` for several of either.
/// @param radius  `radius<2>`; or at run time an integer or `dynamicRadius(...)`, which may exceed
///                shared memory.
/// @param border  One of `border::`, or `border::perAxis(...)`.
template <class Shape = PlannedShape, class In, class Out, class Radius, class Border,
          class Functor, class = decltype(detail::outputsOf(std::declval<const Out&>()))>
void stencil(const In& in, const Out& out, Radius radius, Border border, Functor functor,
             AnyStream stream = {}) {
  stream = detail::streamOfThisFile(stream.handle);
  const auto run = [&](const auto& first, const auto&... others) {
    constexpr int kRank = decltype(detail::fieldOf(first))::kRank;
    if constexpr (detail::requireRadius<Radius>() && detail::requireBorder<Border, kRank>()) {
      const auto view = detail::fieldOf(first).view;
      const auto task = detail::taskOf(view.extents(), Point<kRank>::of(0, 0, 0),
                                       detail::checkedRadius(detail::kStencil, radius), border,
                                       detail::outputsOf(out));
      detail::checkStencil(task, stream.handle, detail::fieldOf(first), detail::fieldOf(others)...);
      if (view.empty()) return;
      detail::launchStencil<Shape>(detail::kStencil, task, functor, stream.handle,
                                   detail::fieldOf(first), detail::fieldOf(others)...);
    }
  };
  if constexpr (detail::refusePointer<std::is_pointer_v<In>>())
    std::apply(run, detail::viewsOf(in));
}

/// The same in one dimension, for Spans, Thrust vectors or anything else with data() and size().
/// Under `border::ghost` it throws for a SmartArray or a Thrust vector, which has no cells around
/// it.
template <class Shape = PlannedShape, class In, class Out, class Radius, class Border,
          class Functor, class = detail::IfRow<const In>, class = detail::IfRow<Out>>
void stencil(const In& in, Out&& out, Radius radius, Border border, Functor functor,
             AnyStream stream = {}) {
  votive::stencil<Shape>(detail::inputRowOf<Border>(detail::kStencil, in, radius, "in"),
                         detail::rowOf(detail::kStencil, out), radius, border, functor, stream);
}

/// @cond
template <class Shape = PlannedShape, class In, class T, class... Rest>
void stencil(const In& /*in*/, T* out, const Rest&... /*rest*/) {
  detail::refusePointer<std::is_pointer_v<decltype(out)>>();
}
/// @endcond

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
