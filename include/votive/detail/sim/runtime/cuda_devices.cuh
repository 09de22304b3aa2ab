// The CUDA runtime's devices on the simulator.
#pragma once

#include <cstddef>
#include <utility>
#include <votive/detail/sim/runtime/cuda_errors.cuh>

#include <votive/detail/util/hide_macros.cuh>

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names

struct cudaDeviceProp {
  char name[256];
  int major, minor, multiProcessorCount, warpSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
  int l2CacheSize, integrated, canMapHostMemory;
  std::size_t totalGlobalMem, totalConstMem;
  std::size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  int cooperativeLaunch, managedMemory;
};

enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrClockRate = 13,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrIntegrated = 18,
  cudaDevAttrComputeMode = 20,
  cudaDevAttrL2CacheSize = 38,
  cudaDevAttrMaxThreadsPerMultiProcessor = 39,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor = 76,
  cudaDevAttrCooperativeLaunch = 95,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97
};

// NOLINTEND(readability-identifier-naming)

inline cudaError_t cudaGetDeviceCount(int* count) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(count != nullptr)
      .attempt(cudaErrorNoDevice, [=](const char* call) {
        *count = 0;
        *count = deviceCount(call);
      });
}

inline cudaError_t cudaGetDevice(int* device) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(device != nullptr)
      .attempt(cudaErrorNoDevice, [=](const char* call) { *device = currentDevice(call); });
}

inline cudaError_t cudaSetDevice(int device) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .attempt(cudaErrorNoDevice, deviceCount)
      .attempt(cudaErrorInvalidDevice, [=](const char* call) { simulatedDevice(call, device); })
      .attempt(cudaErrorDevicesUnavailable, [=](const char* call) { useDevice(call, device); });
}

inline cudaError_t cudaDeviceSynchronize() {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__).needDevice().attempt(cudaErrorLaunchFailure,
                                                               waitForDevice);
}

/// Only waits: a program calls it last, when nothing is left to use what a GPU would release.
inline cudaError_t cudaDeviceReset() { return cudaDeviceSynchronize(); }

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* to, int device) {
  using namespace votive::detail;
  const auto describe = [=](const char* call) {
    const votive::DeviceProperties& from = simulatedDevice(call, device);
    *to = {};
    from.name.copy(to->name, sizeof(to->name) - 1);
    to->major = from.computeMajor;
    to->minor = from.computeMinor;
    to->multiProcessorCount = from.multiprocessors;
    to->warpSize = from.threadsPerWarp;
    to->maxThreadsPerBlock = static_cast<int>(from.threadsPerBlock);
    to->maxThreadsPerMultiProcessor = static_cast<int>(from.residentThreads);
    to->maxBlocksPerMultiProcessor = static_cast<int>(from.residentBlocks);
    to->maxThreadsDim[0] = to->maxThreadsDim[1] = to->maxThreadsPerBlock;
    to->maxThreadsDim[2] = 64;
    to->maxGridSize[0] = 0x7fffffff;
    to->maxGridSize[1] = to->maxGridSize[2] = 0xffff;
    to->l2CacheSize = static_cast<int>(from.l2CacheBytes);
    to->integrated = from.integrated;
    to->canMapHostMemory = from.mapsHostMemory;
    to->totalGlobalMem = from.globalBytes;
    to->totalConstMem = from.constantBytes;
    to->sharedMemPerBlock = minOf(from.sharedBytesPerBlock, 48 << 10);
    to->sharedMemPerBlockOptin = from.sharedBytesPerBlock;
    to->sharedMemPerMultiprocessor = from.sharedBytesPerMultiprocessor;
    to->cooperativeLaunch = from.computeMajor >= 6;
    to->managedMemory = 1;
  };
  return simulator::RuntimeCall(__func__)
      .require(to != nullptr)
      .attempt(cudaErrorInvalidDevice, describe);
}

inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp all{};
  if (const cudaError_t error = cudaGetDeviceProperties(&all, device); error != cudaSuccess)
    return error;
  const std::pair<cudaDeviceAttr, int> known[] = {
      {cudaDevAttrMaxThreadsPerBlock, all.maxThreadsPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlock, static_cast<int>(all.sharedMemPerBlock)},
      {cudaDevAttrWarpSize, all.warpSize},
      {cudaDevAttrMultiProcessorCount, all.multiProcessorCount},
      {cudaDevAttrClockRate, 1'000'000},  // in kHz: a cycle is a nanosecond
      {cudaDevAttrIntegrated, all.integrated},
      {cudaDevAttrComputeMode, 0},
      {cudaDevAttrL2CacheSize, all.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, all.maxThreadsPerMultiProcessor},
      {cudaDevAttrComputeCapabilityMajor, all.major},
      {cudaDevAttrComputeCapabilityMinor, all.minor},
      {cudaDevAttrCooperativeLaunch, all.cooperativeLaunch},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, static_cast<int>(all.sharedMemPerBlockOptin)}};
  for (const auto& [name, answer] : known) {
    if (name == attribute && value != nullptr) {
      *value = answer;
      return cudaSuccess;
    }
  }
  return votive::detail::simulator::RuntimeCall(__func__).require(false);
}

#include <votive/detail/util/restore_macros.cuh>
