// The types in which an access moves its bits.
#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Half>
struct alignas(2 * sizeof(Half)) Halves {
  Half low, high;
};

template <std::size_t Bytes>
using UnsignedWord = stl::conditional_t<
    (Bytes < 8), typename Bits<Bytes>::Unit,
    stl::conditional_t<Bytes == 8, unsigned long long, Halves<unsigned long long>>>;

/// Stands for an operand that the instruction does not take.
struct NoOperand {};

/// The bits of `from` as a `To`. It avoids `bitCast` where it can, because with -G that copies
/// byte by byte, at every call of every access.
template <class To, class From>
VOTIVE_DEVICE To recast([[maybe_unused]] const From& from) {
  if constexpr (stl::is_same_v<From, NoOperand>) {
    To zero{};  // nvcc would load `return {}` from global memory
    return zero;
  } else if constexpr (stl::is_same_v<To, From> ||
                       (stl::is_integral_v<To> && stl::is_integral_v<From>)) {
    return static_cast<To>(from);
  } else {
    return detail::bitCast<To>(from);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
