// The backend interface's devices on the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <mutex>
#include <string>
#include <votive/detail/cuda/status.cuh>
#include <votive/runtime/device_properties.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A GPU never forgets a failure.
class KeepFailure {};

}  // namespace detail

namespace detail VOTIVE_DETAIL_UNSHARED {

inline int deviceCount(const char* call) {
  int count = 0;
  check(call, cudaGetDeviceCount(&count));
  if (count == 0) throwStatus(call, cudaErrorNoDevice);
  return count;
}

inline void useDevice(const char* call, int device) {
  const cudaError_t status = cudaSetDevice(device);  // creates the context, since CUDA 12
  if (status != cudaSuccess) throwStatus(call, status, {"device ", device, ": "});
}

/// As nvidia-smi writes it.
inline std::string describeUuid(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    const auto byte = static_cast<unsigned char>(uuid.bytes[i]);
    for (const int digit : {byte / 16, byte % 16}) text += "0123456789abcdef"[digit];
  }
  return text;
}

VOTIVE_DETAIL_COLD inline DeviceProperties readProperties(const char* call, int device) {
  cudaDeviceProp cuda{};
  check(call, cudaGetDeviceProperties(&cuda, device));
  DeviceProperties properties;
  properties.name = cuda.name;
  properties.uuid = describeUuid(cuda.uuid);
  properties.computeMajor = cuda.major;
  properties.computeMinor = cuda.minor;
  properties.multiprocessors = cuda.multiProcessorCount;
  properties.threadsPerWarp = cuda.warpSize;
  properties.globalBytes = cuda.totalGlobalMem;
  properties.constantBytes = cuda.totalConstMem;
  properties.l2CacheBytes = static_cast<std::size_t>(cuda.l2CacheSize);
  properties.threadsPerBlock = static_cast<std::size_t>(cuda.maxThreadsPerBlock);
  properties.sharedBytesPerBlock = maxOf(cuda.sharedMemPerBlockOptin, cuda.sharedMemPerBlock);
  properties.sharedBytesPerMultiprocessor = cuda.sharedMemPerMultiprocessor;
  properties.reservedSharedBytes = cuda.reservedSharedMemPerBlock;
  properties.residentThreads = static_cast<std::size_t>(cuda.maxThreadsPerMultiProcessor);
  properties.residentBlocks = static_cast<std::size_t>(cuda.maxBlocksPerMultiProcessor);
  properties.integrated = cuda.integrated != 0;
  properties.mapsHostMemory = cuda.canMapHostMemory != 0;
  properties.reachesPageableMemory = cuda.pageableMemoryAccess != 0;
  properties.concurrentManagedAccess = cuda.concurrentManagedAccess != 0;
  return properties;
}

/// Remembered, because the runtime is slow to answer.
inline DeviceProperties propertiesOf(const char* call, int device) {
  static auto& mutex = *new std::mutex;  // never destroyed: other statics may ask as they go
  static auto& known = *new std::map<int, DeviceProperties>;
  const std::lock_guard<std::mutex> lock(mutex);
  if (known.count(device) == 0) known.emplace(device, readProperties(call, device));
  return known[device];
}

inline std::size_t freeDeviceBytes(const char* call) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(call, cudaMemGetInfo(&free, &total));
  return free;
}

inline void waitForDevice(const char* call) { check(call, cudaDeviceSynchronize()); }
inline void drainDevice() noexcept { checkQuietly(cudaDeviceSynchronize()); }

}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
