#pragma once

#include <cstddef>
#include <string>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The facts about a device that do not change.
struct DeviceProperties {
  std::string name;
  std::string uuid;  ///< tells devices of one model apart, from run to run
  int computeMajor = 0;
  int computeMinor = 0;
  int multiprocessors = 0;
  int threadsPerWarp = 0;

  std::size_t globalBytes = 0;
  std::size_t constantBytes = 0;
  std::size_t l2CacheBytes = 0;

  std::size_t threadsPerBlock = 0;
  std::size_t sharedBytesPerBlock = 0;  ///< static and dynamic together
  std::size_t sharedBytesPerMultiprocessor = 0;
  std::size_t reservedSharedBytes = 0;  ///< what the system adds to each block's shared memory
  std::size_t residentThreads = 0;      ///< on one multiprocessor
  std::size_t residentBlocks = 0;       ///< on one multiprocessor

  bool integrated = false;               ///< its memory is the CPU's
  bool mapsHostMemory = false;           ///< kernels reach pinned host memory
  bool reachesPageableMemory = false;    ///< kernels reach all host memory
  bool concurrentManagedAccess = false;  ///< the CPU may use managed memory while kernels run
};

VOTIVE_END_NAMESPACE
