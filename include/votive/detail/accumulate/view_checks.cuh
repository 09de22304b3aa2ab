// What the views of Votive's own tables check.
#pragma once

#include <votive/detail/accumulate/runs.cuh>
#include <votive/detail/core/strides.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, class Op>
VOTIVE_HOST_DEVICE constexpr bool checkElement() {
  static_assert((kIsKnown<Op> || stl::is_trivially_copyable_v<T>) && !stl::is_const_v<T>,
                "A table's elements must be trivially copyable, and not const.");
  return true;
}

template <class T>
VOTIVE_HOST_DEVICE void checkViewMemory(const char* fault, const void* memory) {
  const auto address = reinterpret_cast<std::size_t>(memory);
  constexpr std::size_t kAlignment = maxOf(alignof(T), kVectorBytes);
  if (address == 0 || address % kAlignment != 0)
    detail::refuseShape(fault, {"address", address}, {"alignment", kAlignment});
}

}  // namespace detail
VOTIVE_END_NAMESPACE
