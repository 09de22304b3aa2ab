#pragma once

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

}  // namespace detail
VOTIVE_END_NAMESPACE
