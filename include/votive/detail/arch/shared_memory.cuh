// Dynamic shared memory, and accesses to shared words that several threads make at once.
#pragma once

#include <votive/detail/arch/target.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::size_t kDynamicSharedAlignment = 128;

#if defined(__CUDACC__)

VOTIVE_DEVICE void* dynamicSharedBase() {
  extern __shared__ __align__(kDynamicSharedAlignment) unsigned char votiveDynamicShared[];
  return votiveDynamicShared;
}

VOTIVE_DEVICE std::size_t dynamicSharedBytes() {
  unsigned bytes = 0;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}

#elif defined(VOTIVE_SIMULATOR)

inline void* dynamicSharedBase() { return simulator::Block::Uninterrupted()->dynamicShared(); }
inline std::size_t dynamicSharedBytes() {
  return simulator::Block::Uninterrupted()->launch().kernel.sharedBytes;
}

#else

VOTIVE_DETAIL_DEVICE_ONLY void* dynamicSharedBase();
VOTIVE_DETAIL_DEVICE_ONLY std::size_t dynamicSharedBytes();

#endif

/// Whether `address` lies in this block's shared memory, where that makes a difference to speed.
VOTIVE_DEVICE bool isShared([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  return __isShared(address) != 0;
#else
  return false;
#endif
}

/// Whether `address` is known to lie outside the calling thread's arguments and variables.
VOTIVE_DEVICE bool isOutsideThread([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  return __isGlobal(address) != 0 || __isShared(address) != 0;
#elif defined(VOTIVE_SIMULATOR)
  if constexpr (simulator::kAddressSanitizer) return false;  // it moves variables off the stack
  const auto there = reinterpret_cast<std::size_t>(address);
  const auto here = reinterpret_cast<std::size_t>(__builtin_frame_address(0));
  return (there > here ? there - here : here - there) >
         simulator::Block::Uninterrupted()->launch().options.stackBytes;
#else
  return false;
#endif
}

/// Atomic and relaxed. Returns the word as it was.
VOTIVE_DEVICE unsigned fetchExchange(unsigned& word, unsigned value) {
  return atomicExch(&word, value);
}

/// Atomic and relaxed.
VOTIVE_DEVICE void lowerTo(unsigned& word, unsigned value) { atomicMin(&word, value); }

/// A store that may race with others to the same word; one of them survives whole.
VOTIVE_DEVICE void storeRacing(unsigned& word, unsigned value) {
#if defined(VOTIVE_SIMULATOR)
  simulator::store({"a volatile store", {}}, &word, value);
#else
  *static_cast<volatile unsigned*>(&word) = value;
#endif
}

}  // namespace detail
VOTIVE_END_NAMESPACE
