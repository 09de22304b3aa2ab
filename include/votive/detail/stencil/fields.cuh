// The inputs of a stencil, and the window through which its functor sees each.
#pragma once

#include <tuple>
#include <type_traits>
#include <votive/core/pitched_span.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/tile/border_traits.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, int GridRank, bool IsCentre>
struct Field {
  using Cell = T;
  static constexpr int kRank = GridRank;
  static constexpr bool kCentre = IsCentre;

  PitchedSpan<const T, GridRank> view;

  VOTIVE_HOST_DEVICE static constexpr Offset reachWithin(Offset reach) {
    return IsCentre ? Offset{} : reach;
  }

  /// A centre has no use for a constant, which may not convert to its cells.
  template <class Border>
  VOTIVE_HOST_DEVICE static constexpr auto borderFrom([[maybe_unused]] const Border& given) {
    if constexpr (IsCentre) {
      return border::Ghost{};
    } else {
      return given;
    }
  }
};

template <class T, int Rank>
Field<std::remove_const_t<T>, Rank, false> fieldOf(PitchedSpan<T, Rank> view) {
  return {view};
}

template <class T, int Rank>
Field<T, Rank, true> fieldOf(Field<T, Rank, true> field) {
  return field;
}

template <class View, class = void>
inline constexpr bool kIsInput = false;

template <class View>
inline constexpr bool kIsInput<View, std::void_t<decltype(detail::fieldOf(std::declval<View>()))>> =
    true;

/// It depends on the answer alone, so that several arrays give one error.
template <bool AreGrids>
constexpr void requireGrids() {
  static_assert(AreGrids,
                "inputs(...) and outputs(...) take grids. For an array, pass "
                "votive::PitchedSpan<T, 1>(pointer, count).");
}

/// Each is a PitchedSpan or a centre.
template <class... Views>
struct Inputs {
  std::tuple<Views...> views;
};

template <class... Views>
std::tuple<Views...> viewsOf(const Inputs<Views...>& several) {
  return several.views;
}

template <class View>
std::tuple<View> viewsOf(const View& one) {
  return {one};
}

/// The neighbourhood of one cell in one input. `read(by)` gives the cell at an offset from it.
template <class T, int Rank, class Read>
class Window {
 public:
  using value_type = T;

  static constexpr int kRank = Rank;

  VOTIVE_DEVICE Window(Point<Rank> place, Offset reach, Read read)
      : place_(place), reach_(reach), read_(read) {}

  /// The cell at one offset for each dimension, none beyond the radius.
  template <class... Integers>
  VOTIVE_DEVICE value_type operator()(Integers... offsets) const {
    const Offset by = detail::offsetOf<Rank>(offsets...);
    expectInReach("dx", by.x, reach_.x);
    expectInReach("dy", by.y, reach_.y);
    expectInReach("dz", by.z, reach_.z);
    return read_(by);
  }

  VOTIVE_DEVICE std::size_t x() const { return static_cast<std::size_t>(place_.x); }
  VOTIVE_DEVICE std::size_t y() const { return static_cast<std::size_t>(place_.y); }
  VOTIVE_DEVICE std::size_t z() const { return static_cast<std::size_t>(place_.z); }

  VOTIVE_DEVICE int radiusX() const { return reach_.x; }
  VOTIVE_DEVICE int radiusY() const { return reach_.y; }
  VOTIVE_DEVICE int radiusZ() const { return reach_.z; }

 private:
  VOTIVE_DEVICE static void expectInReach(const char* axis, int offset, int reach) {
    if (kChecks && (offset < -reach || offset > reach))
      fail("neighbour beyond the stencil's radius", {axis, offset}, {"radius", reach});
  }

  Point<Rank> place_;
  Offset reach_;
  Read read_;
};

template <class AnyField, class Read>
VOTIVE_DEVICE Window<typename AnyField::Cell, AnyField::kRank, Read> windowAt(
    Point<AnyField::kRank> place, Offset reach, Read read) {
  return {place, AnyField::reachWithin(reach), read};
}

/// Stands for the result of a functor that was refused, so that the compiler says no more.
template <bool Valid>
struct NoResult {
  static_assert(Valid,
                "A stencil's functor takes one window for each input, as a template parameter or "
                "auto, and returns the cell's new value.");

  template <class T>
  VOTIVE_DEVICE explicit operator T() const {
    return detail::zeroBytes<T>();
  }
};

template <class Functor, class... Windows>
VOTIVE_DEVICE auto callStencil(Functor& functor, Windows... windows) {
  if constexpr (!stl::is_invocable_v<Functor&, Windows...>) {
    return NoResult<sizeof(Functor) == 0>{};
  } else if constexpr (stl::is_void_v<decltype(functor(static_cast<Windows&&>(windows)...))>) {
    return NoResult<sizeof(Functor) == 0>{};
  } else {
    return functor(static_cast<Windows&&>(windows)...);
  }
}

template <int Rank, class By>
VOTIVE_HOST_DEVICE constexpr Point<Rank> moved(Point<Rank> place, By by) {
  return Point<Rank>::of(place.x + by.x, Rank < 2 ? 0 : place.y + by.y,
                         Rank < 3 ? 0 : place.z + by.z);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
