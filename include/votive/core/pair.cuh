#pragma once

#include <votive/config.cuh>
#include <votive/detail/util/ordered.cuh>

#if !defined(__CUDACC_RTC__)
#include <utility>
#endif

VOTIVE_BEGIN_NAMESPACE

/// Two values, for the host, kernels and constant expressions. Unlike std::pair it is trivially
/// copyable if they are, and starts uninitialised, so it can be `__shared__`; `Pair<T1, T2>{}` is
/// value-initialised. Pairs compare by `first`, then by `second`.
///
///     votive::Pair<float, int> best(score, index);
///     auto [bestScore, bestIndex] = best;
template <class T1, class T2>
struct Pair : detail::Ordered<Pair<T1, T2>> {
  using first_type = T1;
  using second_type = T2;

  T1 first;
  T2 second;

  Pair() = default;

  VOTIVE_HOST_DEVICE constexpr Pair(T1 a, T2 b)
      : first(static_cast<T1&&>(a)), second(static_cast<T2&&>(b)) {}

#if !defined(__CUDACC_RTC__)
  /// The conversions with std::pair are for the host.
  template <class U1, class U2,
            class = detail::stl::enable_if_t<detail::stl::is_convertible_v<const U1&, T1> &&
                                             detail::stl::is_convertible_v<const U2&, T2>>>
  constexpr Pair(const std::pair<U1, U2>& other) : first(other.first), second(other.second) {}

  template <class U1, class U2,
            class = detail::stl::enable_if_t<detail::stl::is_convertible_v<const T1&, U1> &&
                                             detail::stl::is_convertible_v<const T2&, U2>>>
  constexpr operator std::pair<U1, U2>() const {
    return {first, second};
  }
#endif

  friend VOTIVE_HOST_DEVICE constexpr bool operator==(const Pair& a, const Pair& b) {
    return a.first == b.first && a.second == b.second;
  }

  friend VOTIVE_HOST_DEVICE constexpr bool operator<(const Pair& a, const Pair& b) {
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
  }
};

VOTIVE_END_NAMESPACE
