// A thread's place in its block and grid, and the block's barriers.
#pragma once

#include <votive/detail/arch/site.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr unsigned kMaxBlockThreads = 1024;

/// What a multiprocessor is sure to hold. Launch bounds that ask for more draw a warning.
inline constexpr unsigned kResidentThreads =
    VOTIVE_DETAIL_ARCH <= 700 || VOTIVE_DETAIL_ARCH == 800 || VOTIVE_DETAIL_ARCH == 900 ||
            VOTIVE_DETAIL_ARCH == 1000
        ? 2048
        : 1024;

/// Linear ranks count x fastest, which is how the hardware fills warps.
VOTIVE_DEVICE unsigned threadRank() {
  return threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
}

VOTIVE_DEVICE unsigned blockThreads() { return blockDim.x * blockDim.y * blockDim.z; }

VOTIVE_DEVICE std::size_t blockRank() {
  return blockIdx.x + (std::size_t{gridDim.x} * (blockIdx.y + (gridDim.y * blockIdx.z)));
}

VOTIVE_DEVICE std::size_t gridBlocks() { return std::size_t{gridDim.x} * gridDim.y * gridDim.z; }

VOTIVE_DEVICE std::size_t gridRank() { return (blockRank() * blockThreads()) + threadRank(); }
VOTIVE_DEVICE std::size_t gridThreads() { return gridBlocks() * blockThreads(); }

VOTIVE_DEVICE void syncBlock([[maybe_unused]] CallSite site = {}) {
  __syncthreads(VOTIVE_DETAIL_AT(site));
}

VOTIVE_DEVICE unsigned syncBlockCount(bool vote, [[maybe_unused]] CallSite site = {}) {
  return static_cast<unsigned>(__syncthreads_count(vote ? 1 : 0 VOTIVE_DETAIL_AND_AT(site)));
}

VOTIVE_DEVICE bool syncBlockAny(bool vote, [[maybe_unused]] CallSite site = {}) {
  return __syncthreads_or(vote ? 1 : 0 VOTIVE_DETAIL_AND_AT(site)) != 0;
}

/// Makes barriers order the accesses to `*pointer` even if it came from a `__restrict__` pointer.
/// The compiler takes such data to be private to the thread until its address escapes.
VOTIVE_DEVICE void shareWithBlock([[maybe_unused]] const void* pointer) {
#if defined(__CUDA_ARCH__)
  asm volatile("" : : "l"(pointer) : "memory");
#elif defined(VOTIVE_SIMULATOR)
  asm volatile("" : : "r"(pointer) : "memory");
#endif
}

/// `pointer`, of which the compiler no longer knows where it came from. So it repeats a load after
/// a fence even if the original was `__restrict__`.
template <class T>
VOTIVE_DEVICE T* withoutRestrict(T* pointer) {
#if defined(__CUDA_ARCH__)
  asm volatile("" : "+l"(pointer));
#elif defined(VOTIVE_SIMULATOR)
  asm volatile("" : "+r"(pointer));
#endif
  return pointer;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
