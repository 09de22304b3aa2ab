// The orders of fetchMin and fetchMax, when the caller gives none.
#pragma once

#include <votive/core/aligned_pair.cuh>
#include <votive/detail/core/values.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The bits of infinity in a floating-point type, and 0 for any other.
template <class T>
inline constexpr unsigned long long kInfinityBits = stl::is_same_v<T, double>  ? 0x7ffULL << 52
                                                    : stl::is_same_v<T, float> ? 0x7f800000
                                                    : stl::is_same_v<T, __nv_bfloat16> ? 0x7f80
                                                    : stl::is_same_v<T, __half>        ? 0x7c00
                                                                                       : 0;

/// Tells whether `a` should replace `b` as the minimum, or with `Max` as the maximum.
template <bool Max>
struct Beats {
  template <class T>
  VOTIVE_DEVICE bool operator()(const T& a, const T& b) const {
    if constexpr (kInfinityBits<T> != 0) {
      return merit(a) > merit(b);
    } else {
      return Max ? b < a : a < b;
    }
  }

  template <class First, class Second>
  VOTIVE_DEVICE bool operator()(const AlignedPair<First, Second>& a,
                                const AlignedPair<First, Second>& b) const {
    if constexpr (kInfinityBits<First> != 0) {
      if (merit(a.first) == 0) return false;  // NaN never wins, not even by the tie-break
    }
    return (*this)(a.first, b.first) || (!(*this)(b.first, a.first) && (*this)(a.second, b.second));
  }

 private:
  /// Higher for the better number, with -0 below +0, and 0 for NaN. Working on the bits keeps that
  /// true under --use_fast_math.
  template <class Float>
  VOTIVE_DEVICE static auto merit(const Float& number) {
    using Word = stl::conditional_t<sizeof(Float) == 8, unsigned long long, unsigned>;
    constexpr Word kSign = Word{1} << ((8 * sizeof(Float)) - 1);
    const auto bits = bitCast<Word>(number);
    const Word magnitude = bits & ~kSign;
    if (magnitude > kInfinityBits<Float>) return Word{0};
    return ((bits & kSign) == 0) == Max ? kSign + magnitude : kSign - 1 - magnitude;
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
