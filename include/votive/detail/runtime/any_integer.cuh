#pragma once

#include <type_traits>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// An integer of any type, which braces may not narrow and `dim3` would cut to 32 bits.
struct AnyInteger {
  long long value;

  template <class Integer,
            class = std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer>>>
  constexpr AnyInteger(Integer integer) : value(static_cast<long long>(integer)) {}
};

}  // namespace detail
VOTIVE_END_NAMESPACE
