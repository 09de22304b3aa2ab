#pragma once

#include <climits>
#include <tuple>
#include <type_traits>
#include <votive/algorithm/stencil_fields.cuh>
#include <votive/algorithm/stencil_fold.cuh>
#include <votive/detail/stencil/steps.cuh>

VOTIVE_BEGIN_NAMESPACE

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// Leaves in `grid` what `steps` calls of `stencil` would, and anything in `spare`. Where that
/// pays, it takes several steps for each trip to memory, on tiles that overlap. So `functor` must
/// be pure: it may run more than once for a cell, and on windows whose result is dropped. Each
/// value that it sees is an input's, a border's or one that it returned. `window.x()` is always a
/// cell of the grid or a ghost cell.
///
///     votive::stencilSteps(grid, spare, 1000, votive::radius<1>, votive::border::wrap, Diffuse{});
///
/// Under `border::ghost`, every grid has ghost cells `steps` times the radius deep. Those of `grid`
/// and `spare` hold anything afterwards. The depth is at most 2^28. Before the view, `window.x()`
/// is negative once it is cast to `long long`.
///
/// Returns once the work is queued on `stream`. Throws Error as `stencil` does, with nothing
/// written. It also throws if `steps` is negative, or if a fixed input overlaps `grid` or `spare`.
/// A grid with a side above 2^30 takes single steps. An odd number of launches ends with a copy
/// into `grid`.
///
/// @tparam MostStepsPerTrip  1 for single steps, as suit a functor whose arithmetic is the limit.
/// @param grid  A PitchedSpan, or `inputs(grid, ...)` with further inputs that stay fixed.
template <int MostStepsPerTrip = INT_MAX, class Grid, class T, int Rank, class Radius, class Border,
          class Functor>
void stencilSteps(const Grid& grid, PitchedSpan<T, Rank> spare, long long steps, Radius radius,
                  Border border, Functor functor, AnyStream stream = {}) {
  static_assert(MostStepsPerTrip >= 1, "A trip takes at least one step.");
  stream = detail::streamOfThisFile(stream.handle);
  const auto run = [&](const auto& first, const auto&... others) {
    constexpr bool kAlike = !std::is_const_v<T> &&
                            std::is_convertible_v<decltype(first), PitchedSpan<T, Rank>> &&
                            ((decltype(detail::fieldOf(others))::kRank == Rank) && ...);
    static_assert(kAlike,
                  "stencilSteps writes to both `grid` and `spare`, so they are PitchedSpans of one "
                  "type that is not const. Further inputs have their dimensions.");
    if constexpr (kAlike && detail::requireRadius<Radius>() &&
                  detail::requireBorder<Border, Rank>()) {
      auto reach = detail::checkedRadius(detail::kStencilSteps, radius);
      const PitchedSpan<T, Rank> cells = first;
      detail::checkSteps(cells, spare, steps,
                         detail::ghostsWithin<Border>(detail::reachOf<Rank>(reach)), stream.handle,
                         detail::fieldOf(others)...);
      if (cells.empty() || steps == 0) return;
      detail::StepRunner<MostStepsPerTrip, T, Rank, decltype(reach), Border, Functor,
                         decltype(detail::fieldOf(others))...>
          runner(cells, spare, steps, reach, border, functor, stream.handle);
      runner.run(runner.plan(), detail::fieldOf(others)...);
    }
  };
  std::apply(run, detail::viewsOf(grid));
}

/// The same in one dimension, for Spans, Thrust vectors or anything else with data() and size().
template <int MostStepsPerTrip = INT_MAX, class Grid, class Spare, class Radius, class Border,
          class Functor, class = detail::IfRow<Grid>, class = detail::IfRow<Spare>>
void stencilSteps(Grid&& grid, Spare&& spare, long long steps, Radius radius, Border border,
                  Functor functor, AnyStream stream = {}) {
  votive::stencilSteps<MostStepsPerTrip>(
      detail::inputRowOf<Border>(detail::kStencilSteps, grid, radius, "grid"),
      detail::inputRowOf<Border>(detail::kStencilSteps, spare, radius, "spare"), steps, radius,
      border, functor, stream);
}

/// @cond
template <int MostStepsPerTrip = INT_MAX, class Grid, class T, class... Rest>
void stencilSteps(const Grid& /*grid*/, T* spare, const Rest&... /*rest*/) {
  detail::refusePointer<std::is_pointer_v<decltype(spare)>>();
}
/// @endcond

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
