// The order of minima and maxima, in which -0 is below +0 and NaN never wins.
#pragma once

#include <votive/core/aligned_pair.cuh>
#include <votive/core/array.cuh>
#include <votive/core/pair.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/util/floats.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Higher for the number that is the better maximum, or without `Highest` the better minimum. NaN
/// gets 0. Working on the bits keeps that true under --use_fast_math.
template <bool Highest, class Number>
VOTIVE_HOST_DEVICE BitsWord<Number> meritOf(Number number) {
  using Word = BitsWord<Number>;
  constexpr Word kSign = kSignBit<Number>;
  const auto bits = detail::bitCast<Word>(number);
  if constexpr (kIsFloat<Number>) {
    const Word magnitude = bits & ~kSign;
    if (magnitude > kInfinityBits<Number>) return 0;
    return ((bits & kSign) == 0) == Highest ? kSign + magnitude : kSign - 1 - magnitude;
  } else {
    return bits ^ (stl::is_signed_v<Number> ? kSign : 0) ^ (Highest ? 0 : kSign | (kSign - 1));
  }
}

/// The reverse. A merit of 0 gives NaN, or the worst integer.
template <bool Highest, class Number>
VOTIVE_HOST_DEVICE Number withMerit(BitsWord<Number> merit) {
  constexpr BitsWord<Number> kSign = kSignBit<Number>;
  if constexpr (kIsFloat<Number>) {
    const bool upper = merit >= kSign;
    return detail::bitCast<Number>((upper == Highest ? 0 : kSign) |
                                   (upper ? merit - kSign : kSign - 1 - merit));
  } else {
    return detail::bitCast<Number>(detail::meritOf<Highest>(detail::bitCast<Number>(merit)));
  }
}

/// Tells whether `a` should replace `b` as the minimum, or with `Highest` as the maximum.
template <bool Highest>
struct Beats {
  template <class T>
  VOTIVE_DEVICE bool operator()(const T& a, const T& b) const {
    if constexpr (kIsFloat<T>) {
      return detail::meritOf<Highest>(a) > detail::meritOf<Highest>(b);
    } else {
      return Highest ? b < a : a < b;
    }
  }

  template <class First, class Second>
  VOTIVE_DEVICE bool operator()(const AlignedPair<First, Second>& a,
                                const AlignedPair<First, Second>& b) const {
    return byFields<First>(a, b);
  }

  template <class First, class Second>
  VOTIVE_DEVICE bool operator()(const Pair<First, Second>& a, const Pair<First, Second>& b) const {
    return byFields<First>(a, b);
  }

  template <class T, std::size_t N>
  VOTIVE_DEVICE bool operator()(const Array<T, N>& a, const Array<T, N>& b) const {
    std::size_t i = 0;
    while (i + 1 < N && !(*this)(a[i], b[i]) && !(*this)(b[i], a[i])) ++i;
    return (*this)(a[i], b[i]);
  }

 private:
  template <class First, class AnyPair>
  VOTIVE_DEVICE bool byFields(const AnyPair& a, const AnyPair& b) const {
    if constexpr (kIsFloat<First>) {
      // NaN never wins, not even by the tie-break.
      if (detail::meritOf<Highest>(a.first) == 0) return false;
    }
    return (*this)(a.first, b.first) || (!(*this)(b.first, a.first) && (*this)(a.second, b.second));
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
