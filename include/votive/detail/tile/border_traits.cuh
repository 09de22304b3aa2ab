// What a border means along each axis.
#pragma once

#include <votive/detail/arch/target.cuh>
#include <votive/detail/tile/reach.cuh>
#include <votive/tile/border.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Border>
inline constexpr bool kIsConstantBorder = false;

template <class T>
inline constexpr bool kIsConstantBorder<border::Constant<T>> = true;

template <class Border>
inline constexpr bool kIsBorder =
    kIsConstantBorder<Border> || stl::is_same_v<Border, border::Clamp> ||
    stl::is_same_v<Border, border::Wrap> || stl::is_same_v<Border, border::Reflect> ||
    stl::is_same_v<Border, border::Mirror> || stl::is_same_v<Border, border::Ghost>;

template <class Border, int Rank>
inline constexpr bool kIsBorderOfRank = kIsBorder<Border>;

template <class... Borders, int Rank>
inline constexpr bool kIsBorderOfRank<border::PerAxis<Borders...>, Rank> =
    sizeof...(Borders) == Rank && (kIsBorder<Borders> && ...);

template <class Border, int Rank>
VOTIVE_HOST_DEVICE constexpr bool requireBorder() {
  static_assert(kIsBorderOfRank<Border, Rank>,
                "A border is votive::border::constant(value), clamp, wrap, reflect, mirror or "
                "ghost, or perAxis(...) with one of those for each dimension.");
  return kIsBorderOfRank<Border, Rank>;
}

template <int Axis, class Border>
VOTIVE_HOST_DEVICE constexpr Border borderAlong(const Border& border) {
  return border;
}

/// Nothing reaches along an axis beyond the rank, so any border will do there.
template <int Axis, class... Borders>
VOTIVE_HOST_DEVICE constexpr auto borderAlong(
    [[maybe_unused]] const border::PerAxis<Borders...>& borders) {
  if constexpr (Axis < sizeof...(Borders)) {
    return borders.template along<Axis>();
  } else {
    return border::Ghost{};
  }
}

template <int Axis, class Border>
using BorderAlong = decltype(detail::borderAlong<Axis>(stl::declval<Border>()));

template <int Axis, class Border>
inline constexpr bool kHasGhosts = stl::is_same_v<BorderAlong<Axis, Border>, border::Ghost>;

template <int Axis, class Border>
inline constexpr bool kHasConstant = kIsConstantBorder<BorderAlong<Axis, Border>>;

template <class Border>
inline constexpr bool kHasAnyConstant =
    kHasConstant<0, Border> || kHasConstant<1, Border> || kHasConstant<2, Border>;

/// The part of `reach` that is real memory outside a view.
template <class Border>
VOTIVE_HOST_DEVICE constexpr Offset ghostsWithin(Offset reach) {
  return {kHasGhosts<0, Border> ? reach.x : 0, kHasGhosts<1, Border> ? reach.y : 0,
          kHasGhosts<2, Border> ? reach.z : 0};
}

/// Moves an index to the cell that the border takes for it. False if that is the constant.
template <int Axis, class Border>
VOTIVE_DEVICE bool findIndex(long long& index, long long extent) {
  if (static_cast<std::size_t>(index) < static_cast<std::size_t>(extent)) return true;
  if constexpr (!kHasConstant<Axis, Border>)
    index = BorderAlong<Axis, Border>::inside(index, extent);
  return !kHasConstant<Axis, Border>;
}

/// The value of a cell that lies beyond a constant border: that of the last axis for which
/// `isOutside(axis)`.
template <class T, int Axis = 2, class Border, class IsOutside>
VOTIVE_DEVICE T constantOf(const Border& border, [[maybe_unused]] IsOutside isOutside) {
  constexpr bool kEarlier =
      (Axis > 0 && kHasConstant<0, Border>) || (Axis > 1 && kHasConstant<1, Border>);
  if constexpr (!kHasConstant<Axis, Border>) {
    return detail::constantOf<T, Axis - 1>(border, isOutside);
  } else if constexpr (!kEarlier || kIsConstantBorder<Border>) {
    return static_cast<T>(detail::borderAlong<Axis>(border).value);
  } else {
    return isOutside(Axis) ? static_cast<T>(detail::borderAlong<Axis>(border).value)
                           : detail::constantOf<T, Axis - 1>(border, isOutside);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
