// The inputs of a stencil, and the window through which its functor sees each.
#pragma once

#include <tuple>
#include <type_traits>
#include <votive/core/pitched_span.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/tile/layout.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, int GridRank, bool IsCentre>
struct Field {
  using Cell = T;
  static constexpr int kRank = GridRank;
  static constexpr bool kCentre = IsCentre;

  template <class Given>
  using Halo = std::conditional_t<IsCentre, Radius<0>, Given>;

  PitchedSpan<const T, GridRank> view;
};

template <class T, int Rank>
Field<std::remove_const_t<T>, Rank, false> fieldOf(PitchedSpan<T, Rank> view) {
  return {view};
}

template <class T, int Rank>
Field<T, Rank, true> fieldOf(Field<T, Rank, true> field) {
  return field;
}

template <class... Fields>
struct Inputs {
  std::tuple<Fields...> fields;
};

template <class... Fields>
std::tuple<Fields...> fieldsOf(const Inputs<Fields...>& several) {
  return several.fields;
}

template <class View>
auto fieldsOf(const View& one) {
  return std::make_tuple(detail::fieldOf(one));
}

/// The neighbourhood of one cell in one input.
template <class Layout>
class Window {
 public:
  using value_type = typename Layout::Cell;

  VOTIVE_DEVICE Window(char* window, Point<Layout::kRank> origin, Offset at)
      : centre_(Layout::cell(window, at)), origin_(origin), at_(at) {}

  /// The cell at one offset for each dimension, none beyond the radius.
  template <class... Integers>
  VOTIVE_DEVICE value_type operator()(Integers... offsets) const {
    const Offset by = detail::offsetOf<Layout::kRank>(offsets...);
    expectInReach("dx", by.x, Layout::R::kX);
    expectInReach("dy", by.y, Layout::R::kY);
    expectInReach("dz", by.z, Layout::R::kZ);
    return centre_[(((by.z * Layout::kRowsInPlane) + by.y) * Layout::kColumns) + by.x];
  }

  VOTIVE_DEVICE std::size_t x() const { return static_cast<std::size_t>(origin_.x + at_.x); }
  VOTIVE_DEVICE std::size_t y() const { return static_cast<std::size_t>(origin_.y + at_.y); }
  VOTIVE_DEVICE std::size_t z() const { return static_cast<std::size_t>(origin_.z + at_.z); }

 private:
  VOTIVE_DEVICE static void expectInReach(const char* axis, int offset, int reach) {
    expect(offset >= -reach && offset <= reach, "neighbour beyond the stencil's radius",
           {axis, offset}, {"radius", reach});
  }

  const value_type* centre_;
  Point<Layout::kRank> origin_;
  Offset at_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
