// Stencils with several inputs or outputs.
#pragma once

#include <type_traits>
#include <votive/detail/stencil/fields.cuh>
#include <votive/detail/stencil/outputs.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Marks an input of which only the cell itself is read. It has no halo, and may be the output.
template <class T, int Rank>
detail::Field<std::remove_const_t<T>, Rank, true> centre(PitchedSpan<T, Rank> view) {
  return {view};
}

/// Several inputs for `stencil`, whose functor then takes a window for each. Their types may
/// differ.
///
///     votive::stencil(votive::inputs(now, votive::centre(before)), before, radius, border, step);
template <class... Views>
auto inputs(Views... views) {
  static_assert(sizeof...(Views) >= 1, "A stencil has at least one input.");
  detail::requireGrids<(detail::kIsInput<Views> && ...)>();
  return detail::Inputs<Views...>{{views...}};
}

/// Several outputs for `stencil`: PitchedSpans and `reduceInto(...)`. The functor returns a Pair,
/// an Array or a struct, whose members go to them in order.
///
///     votive::stencil(in, votive::outputs(slopeX, slopeY), radius, border, Gradient{});
template <class... Targets>
auto outputs(const Targets&... targets) {
  static_assert(sizeof...(Targets) >= 1, "A stencil has at least one output.");
  detail::requireGrids<(detail::kIsOutput<Targets> && ...)>();
  return detail::Outputs<decltype(detail::targetOf(targets))...>{
      detail::Tuple<decltype(detail::targetOf(targets))...>(detail::targetOf(targets)...)};
}

/// An output that adds each cell's value to one key of a ScatterTable, under the table's operation.
/// The table keeps what it held. A call may have several reductions, and needs no other output.
///
///     votive::ScatterTable<float, votive::ExactSum> residual(1);
///     votive::stencil(now, votive::outputs(next, votive::reduceInto(residual.view())), ...);
template <class T, class Op>
auto reduceInto(const ScatterView<T, Op>& table, std::size_t key = 0) {
  return detail::Reduction<T, Op>{table, key};
}

VOTIVE_END_NAMESPACE
