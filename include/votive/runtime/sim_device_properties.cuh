#pragma once

#include <cstddef>
#include <votive/detail/arch/target.cuh>
#include <votive/runtime/device_properties.cuh>
#include <votive/sim/options.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace sim {

/// A simulated device. It starts as a discrete GPU with the limits of sm_90.
struct Device : DeviceProperties {
  bool busy = false;  ///< gives no context, as when another process has it

  Device() {
    name = "simulator";
    computeMajor = VOTIVE_DETAIL_ARCH / 100;
    computeMinor = VOTIVE_DETAIL_ARCH / 10 % 10;
    multiprocessors = Options{}.residentBlocks;
    threadsPerWarp = warpSize;
    globalBytes = std::size_t{16} << 30;
    constantBytes = 64 << 10;
    l2CacheBytes = 1 << 20;
    threadsPerBlock = 1024;
    sharedBytesPerBlock = 227 << 10;
    sharedBytesPerMultiprocessor = 228 << 10;
    reservedSharedBytes = 1 << 10;
    residentThreads = 2048;
    residentBlocks = 32;
    mapsHostMemory = true;
    concurrentManagedAccess = true;
  }
};

}  // namespace sim
VOTIVE_END_NAMESPACE
