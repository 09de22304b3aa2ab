#pragma once

#include <votive/tile/traffic.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What the planner knows of a GPU. Start from a preset, and lower a limit to leave room.
///
///     auto device = votive::DeviceLimits::compute90();
///     device.sharedBytesPerBlock = 48 << 10;  // the most that a __shared__ variable can have
struct DeviceLimits {
  Coalescing rule;
  std::size_t threadsPerBlock;
  std::size_t sharedBytesPerBlock;
  std::size_t sharedBytesPerMultiprocessor;
  std::size_t residentThreads;
  std::size_t residentBlocks;
  std::size_t reservedSharedBytes = 0;  ///< what the system adds to each block's shared memory

  VOTIVE_HOST_DEVICE static constexpr DeviceLimits compute10() {
    return {Coalescing::strict, 512, 16 << 10, 16 << 10, 768, 8};
  }

  VOTIVE_HOST_DEVICE static constexpr DeviceLimits compute13() {
    return {Coalescing::lenient, 512, 16 << 10, 16 << 10, 1024, 8};
  }

  VOTIVE_HOST_DEVICE static constexpr DeviceLimits compute50() {
    return {Coalescing::sectors, 1024, 48 << 10, 64 << 10, 2048, 32};
  }

  VOTIVE_HOST_DEVICE static constexpr DeviceLimits compute90() {
    return {Coalescing::sectors, 1024, 227 << 10, 228 << 10, 2048, 32, 1 << 10};
  }

  /// How many such blocks a multiprocessor holds, if registers do not run out first.
  VOTIVE_HOST_DEVICE constexpr std::size_t blocksThatFit(std::size_t threads,
                                                         std::size_t sharedBytes) const {
    if (threads == 0 || threads > threadsPerBlock || sharedBytes > sharedBytesPerBlock) return 0;
    const std::size_t taken = sharedBytes + reservedSharedBytes;
    const std::size_t byThreads = residentThreads / ((threads + 31) / 32 * 32);
    const std::size_t byShared = taken == 0 ? byThreads : sharedBytesPerMultiprocessor / taken;
    return detail::minOf(detail::minOf(byThreads, byShared), residentBlocks);
  }
};

VOTIVE_END_NAMESPACE
