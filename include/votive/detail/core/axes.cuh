// What Extents and Point are made of.
#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

namespace bases {

/// `Rank` integers of any types, x first. The axes beyond them hold `Beyond`.
template <int Rank, int Beyond>
struct Axes {
  long long x, y, z;

  template <
      class... Integers,
      class = stl::enable_if_t<sizeof...(Integers) == Rank &&
                               ((stl::is_integral_v<Integers> || stl::is_enum_v<Integers>) && ...)>>
  VOTIVE_HOST_DEVICE constexpr Axes(Integers... values)
      : Axes(Tag{}, static_cast<long long>(values)...) {}

  /// From all three, whatever the rank.
  VOTIVE_HOST_DEVICE static constexpr Axes of(long long a, long long b, long long c) {
    return Axes(Tag{}, a, b, c);
  }

 private:
  struct Tag {};

  VOTIVE_HOST_DEVICE constexpr Axes(Tag /*tag*/, long long a, long long b = Beyond,
                                    long long c = Beyond)
      : x(a), y(b), z(c) {}
};

}  // namespace bases

using bases::Axes;

}  // namespace detail
VOTIVE_END_NAMESPACE
