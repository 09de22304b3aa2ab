#pragma once

#include <votive/detail/arch/shared_memory.cuh>
#include <votive/detail/core/checks.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The launch's dynamic shared memory from `byteOffset` on, uninitialised: `extern __shared__` for
/// both backends. The offset must be a multiple of `alignof(T)`. The start is aligned to 128 bytes.
///
///     float* weights = votive::dynamicShared<float>();
///     int* counts = votive::dynamicShared<int>(n * sizeof(float));
template <class T>
VOTIVE_DEVICE T* dynamicShared(std::size_t byteOffset = 0) {
  static_assert(alignof(T) <= detail::kDynamicSharedAlignment,
                "Dynamic shared memory is aligned to 128 bytes, and this type needs more.");
  if constexpr (detail::kChecks) {
    const std::size_t bytes = detail::dynamicSharedBytes();
    detail::expect(bytes != 0 && byteOffset <= bytes,
                   "dynamicShared beyond the launch's sharedBytes", {"offset", byteOffset},
                   {"sharedBytes", bytes});
    detail::expect(byteOffset % alignof(T) == 0, "dynamicShared at a misaligned offset",
                   {"offset", byteOffset}, {"alignment", alignof(T)});
  }
  return reinterpret_cast<T*>(static_cast<char*>(detail::dynamicSharedBase()) + byteOffset);
}

VOTIVE_END_NAMESPACE
