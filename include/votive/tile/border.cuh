// What a stencil sees beyond the edges of its grid.
#pragma once

#include <votive/config.cuh>
#include <votive/detail/util/tuple.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace border {

// `inside(index, extent)` gives the cell that stands in for one outside. Those that loop do so at
// most once for each cell of the radius, which is cheaper than a 64-bit division.

template <class T>
struct Constant {
  T value;
};

struct Clamp {
  VOTIVE_HOST_DEVICE static constexpr long long inside(long long index, long long extent) {
    return detail::maxOf(detail::minOf(index, extent - 1), 0);
  }
};

struct Wrap {
  VOTIVE_HOST_DEVICE static constexpr long long inside(long long index, long long extent) {
    VOTIVE_UNROLL(1)
    while (index < 0 || index >= extent) index += index < 0 ? extent : -extent;
    return index;
  }
};

struct Reflect {
  VOTIVE_HOST_DEVICE static constexpr long long inside(long long index, long long extent) {
    VOTIVE_UNROLL(1)
    while (index < 0 || index >= extent) index = (index < 0 ? 0 : 2 * extent) - 1 - index;
    return index;
  }
};

struct Mirror {
  VOTIVE_HOST_DEVICE static constexpr long long inside(long long index, long long extent) {
    if (extent == 1) return 0;
    VOTIVE_UNROLL(1)
    while (index < 0 || index >= extent) index = (index < 0 ? 0 : 2 * (extent - 1)) - index;
    return index;
  }
};

struct Ghost {
  VOTIVE_HOST_DEVICE static constexpr long long inside(long long index, long long /*extent*/) {
    return index;
  }
};

/// One of the borders above for each dimension, x first.
template <class... Borders>
class PerAxis {
 public:
  PerAxis() = default;
  VOTIVE_HOST_DEVICE constexpr explicit PerAxis(Borders... borders) : borders_(borders...) {}

  template <int Axis>
  VOTIVE_HOST_DEVICE constexpr auto along() const {
    return detail::tupleAt<Axis>(borders_);
  }

 private:
  detail::Tuple<Borders...> borders_{};
};

/// A cell beyond two constant borders has the value of the later axis.
///
///     const auto channel = border::perAxis(border::wrap, border::constant(0.0F));
template <class... Borders>
VOTIVE_HOST_DEVICE constexpr PerAxis<Borders...> perAxis(Borders... borders) {
  return PerAxis<Borders...>(borders...);
}

/// `v v | a b c`. The value converts to each field's element type.
template <class T>
VOTIVE_HOST_DEVICE constexpr Constant<T> constant(T value) {
  return {value};
}

inline constexpr Clamp clamp{};      ///< `a a | a b c`
inline constexpr Wrap wrap{};        ///< `b c | a b c`
inline constexpr Reflect reflect{};  ///< `b a | a b c`
inline constexpr Mirror mirror{};    ///< `c b | a b c`
inline constexpr Ghost ghost{};      ///< the cells within the radius of the view are real memory

}  // namespace border

VOTIVE_END_NAMESPACE
