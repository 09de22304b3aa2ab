#pragma once

#include <votive/detail/core/values.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class First, class Second>
inline constexpr std::size_t kPairBytes =
    ceilPowerOfTwo(roundUp(sizeof(First), alignof(Second)) + sizeof(Second));

}  // namespace detail

/// Two values in an aggregate that is aligned to its size, so that one atomic covers both. Pairs
/// compare by `first`, then by `second`: the least (distance, index) has the lowest index of a tie.
///
///     using Nearest = votive::AlignedPair<float, int>;
///     votive::AtomicRef<Nearest>(nearest).fetchMin({distance, index});
template <class First, class Second>
struct alignas(detail::kPairBytes<First, Second>) AlignedPair {
  First first;
  Second second;

  friend VOTIVE_HOST_DEVICE constexpr bool operator==(const AlignedPair& a, const AlignedPair& b) {
    return a.first == b.first && a.second == b.second;
  }

  friend VOTIVE_HOST_DEVICE constexpr bool operator!=(const AlignedPair& a, const AlignedPair& b) {
    return !(a == b);
  }

  friend VOTIVE_HOST_DEVICE constexpr bool operator<(const AlignedPair& a, const AlignedPair& b) {
    return a.first < b.first || (a.first == b.first && a.second < b.second);
  }

  friend VOTIVE_HOST_DEVICE constexpr bool operator>(const AlignedPair& a, const AlignedPair& b) {
    return b < a;
  }
};

VOTIVE_END_NAMESPACE
