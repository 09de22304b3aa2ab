// Copies from global to shared memory that run while the thread goes on. Before sm_80 they are done
// at once.
#pragma once

#include <votive/detail/arch/target.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Both addresses are aligned to `Bytes`, which is 1, 2, 4, 8 or 16.
template <std::size_t Bytes>
VOTIVE_DEVICE void copyAsync(void* shared, const void* global) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  [[maybe_unused]] const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  [[maybe_unused]] const std::size_t from = __cvta_generic_to_global(global);
  if constexpr (Bytes == 16) {  // the only size that may go past L1
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(to), "l"(from) : "memory");
  } else if constexpr (Bytes >= 4) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
                 :
                 : "r"(to), "l"(from), "n"(Bytes)
                 : "memory");
  } else
#endif
  {
    *static_cast<Bits<Bytes>*>(shared) = *static_cast<const Bits<Bytes>*>(global);
  }
}

/// Makes a group of this thread's copies since the last such call.
VOTIVE_DEVICE void commitCopies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

/// Waits for all but this thread's `Later` latest groups.
template <int Later>
VOTIVE_DEVICE void awaitCopies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" : : "n"(Later) : "memory");
#endif
}

}  // namespace detail
VOTIVE_END_NAMESPACE
