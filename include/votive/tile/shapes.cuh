// The radius of a stencil and the shape of a tile, as types.
#pragma once

#include <votive/config.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

/// How far a stencil reaches: one number for all axes, or one for each, x first.
template <int... Reaches>
struct Radius {
  static_assert(sizeof...(Reaches) >= 1 && ((Reaches >= 0) && ...),
                "A radius is one number for all axes or one for each, and none is negative.");
};

template <int... Reaches>
inline constexpr Radius<Reaches...> radius{};

/// A radius that is known only at run time: one number for all axes, or one for each, x first.
template <int Count>
struct DynamicRadius {
  long long reaches[Count];
};

///     votive::stencil(in, out, votive::dynamicRadius(reach, 0), votive::border::clamp, across);
template <class... Integers>
VOTIVE_HOST_DEVICE constexpr DynamicRadius<sizeof...(Integers)> dynamicRadius(Integers... reaches) {
  static_assert((detail::stl::is_integral_v<Integers> && ...),
                "A radius is a whole number of cells.");
  return {{static_cast<long long>(reaches)...}};
}

/// The cells of a tile without its halo.
template <int Width, int Height = 1, int Depth = 1>
struct TileShape {
  static_assert(Width >= 1 && Height >= 1 && Depth >= 1,
                "A tile has at least one cell on each axis.");

  static constexpr int kX = Width;
  static constexpr int kY = Height;
  static constexpr int kZ = Depth;
};

/// In place of a TileShape: the one that the planner ranks first.
struct PlannedShape {};

VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
