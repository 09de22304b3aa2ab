// What the compiler made of a kernel.
#pragma once

#include <votive/runtime/backend.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail VOTIVE_DETAIL_UNSHARED {

struct KernelFootprint {
  std::size_t residentBlocks;  ///< on each multiprocessor of the current device
  std::size_t localBytes;      ///< of each thread, for what its registers cannot hold
};

inline KernelFootprint footprintOf([[maybe_unused]] const char* call,
                                   [[maybe_unused]] const void* kernel,
                                   [[maybe_unused]] unsigned threads,
                                   [[maybe_unused]] std::size_t sharedBytes) {
#if defined(VOTIVE_SIMULATOR)
  return {1, 0};
#else
  allowSharedBytes(call, kernel, sharedBytes);
  int blocks = 0;
  detail::check(call, cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                          &blocks, kernel, static_cast<int>(threads), sharedBytes));
  return {static_cast<std::size_t>(blocks), attributesOf(call, kernel).localSizeBytes};
#endif
}

}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
