// Stencils with several inputs.
#pragma once

#include <type_traits>
#include <votive/detail/stencil/fields.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Marks an input of which only the cell itself is read. It has no halo, and may be the output.
template <class T, int Rank>
detail::Field<std::remove_const_t<T>, Rank, true> centre(PitchedSpan<T, Rank> view) {
  return {view};
}

/// Several inputs for `stencil`, whose functor then takes a window for each.
///
///     votive::stencil(votive::inputs(now, votive::centre(before)), before, radius, border, step);
template <class... Views>
auto inputs(Views... views) {
  static_assert(sizeof...(Views) >= 1, "A stencil has at least one input.");
  return detail::Inputs<decltype(detail::fieldOf(views))...>{{detail::fieldOf(views)...}};
}

VOTIVE_END_NAMESPACE
