// The order of Less and Greater, in which NaN is worse than every number. `<` alone does not order
// it.
#pragma once

#include <votive/core/aligned_pair.cuh>
#include <votive/core/array.cuh>
#include <votive/core/pair.cuh>
#include <votive/detail/util/floats.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Whether a `T` is a floating-point number, or one of Votive's pairs or arrays with one inside.
template <class T>
inline constexpr bool kMayHoldNan = stl::is_floating_point_v<T> || kIsFloat16<T>;

template <class First, class Second>
inline constexpr bool kMayHoldNan<Pair<First, Second>> = kMayHoldNan<First> || kMayHoldNan<Second>;

template <class First, class Second>
inline constexpr bool kMayHoldNan<AlignedPair<First, Second>> = kMayHoldNan<Pair<First, Second>>;

template <class T, std::size_t N>
inline constexpr bool kMayHoldNan<Array<T, N>> = kMayHoldNan<T>;

template <class T>
inline constexpr bool kMayHoldNan<const T> = kMayHoldNan<T>;

template <class T>
inline constexpr bool kIsVotiveArray = false;

template <class T, std::size_t N>
inline constexpr bool kIsVotiveArray<Array<T, N>> = true;

/// Whether the compiler takes every float to equal itself, as under -ffast-math.
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
inline constexpr bool kAssumesNumbers = true;
#else
inline constexpr bool kAssumesNumbers = false;
#endif

/// Whether `a` pops after `b`. Pairs and arrays compare lexicographically.
template <bool LeastFirst, class T>
VOTIVE_DEVICE bool isWorse(const T& a, const T& b) {
  if constexpr (!kMayHoldNan<T>) {
    return LeastFirst ? b < a : a < b;
  } else if constexpr (kIsFloat16<T> || (kAssumesNumbers && kIsFloat<T>)) {
    const auto isNan = [](T x) {
      return (detail::bitCast<BitsWord<T>>(x) & ~kSignBit<T>) > kInfinityBits<T>;
    };
    return ((LeastFirst ? b < a : a < b) || isNan(a)) && !isNan(b);
  } else if constexpr (stl::is_floating_point_v<T>) {
    return ((LeastFirst ? b < a : a < b) || a != a) && b == b;  // NOLINT(misc-redundant-expression)
  } else if constexpr (kIsVotiveArray<T>) {
    for (std::size_t i = 0; i < T::SIZE; ++i) {
      if (detail::isWorse<LeastFirst>(a[i], b[i])) return true;
      if (detail::isWorse<LeastFirst>(b[i], a[i])) return false;
    }
    return false;
  } else {
    return detail::isWorse<LeastFirst>(a.first, b.first) ||
           (!detail::isWorse<LeastFirst>(b.first, a.first) &&
            detail::isWorse<LeastFirst>(a.second, b.second));
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
