// The check behind `at` and its kin, which every build makes.
#pragma once

#include <votive/detail/arch/failure.cuh>

#if !defined(__CUDACC_RTC__)
#include <stdexcept>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

[[noreturn]] VOTIVE_HOST_DEVICE void refuseIndex(const char* fault, Evidence index, Evidence size) {
#if defined(__cpp_exceptions)
  VOTIVE_DETAIL_ON_HOST({
    char message[128];
    std::snprintf(message, sizeof(message), "votive: %s (index %lld, size %lld)", fault,
                  index.value, size.value);
    std::fprintf(stderr, "%s\n", message);
    throw std::out_of_range(message);
  })
#endif
  fail(fault, index, size);
}

/// Prints a bad index and the size. Then throws std::out_of_range on the host, or stops the kernel.
VOTIVE_HOST_DEVICE constexpr void checkIndex(const char* fault, std::size_t index,
                                             std::size_t size) {
  if (index >= size) refuseIndex(fault, {"index", index}, {"size", size});
}

}  // namespace detail
VOTIVE_END_NAMESPACE
