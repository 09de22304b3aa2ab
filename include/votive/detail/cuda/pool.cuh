// Votive's own pools of stream-ordered memory. A device's default pool gives its memory back at
// every synchronisation, and belongs to the application.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <votive/detail/cuda/capture_mode.cuh>
#include <votive/detail/cuda/status.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail VOTIVE_DETAIL_UNSHARED {

/// The free memory that a pool keeps over a synchronisation.
inline constexpr std::uint64_t kPoolKeepsBytes = std::uint64_t{512} << 20;

inline cudaError_t createPool(cudaMemPool_t& pool, int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;

  // The first call may come while a graph is being captured, which these calls must not end.
  const auto mode = CaptureMode::ignoringAll();
  cudaError_t status = cudaMemPoolCreate(&pool, &properties);
  if (status == cudaSuccess) {
    std::uint64_t keep = kPoolKeepsBytes;
    status = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
  }
  return status;
}

/// Of the current device. False if it is gone.
inline bool lacksPools() noexcept {
  try {
    return deviceAttribute("votive", cudaDevAttrMemoryPoolsSupported) == 0;
  } catch (const std::exception&) {
    return false;
  }
}

/// The current device's pool, which lasts as long as the process; or null if it can have none.
inline cudaMemPool_t currentPool(const char* call) {
  struct Pools {
    std::mutex mutex;
    std::map<int, cudaMemPool_t> ofDevice;
  };
  static Pools& pools = *new Pools;  // never destroyed: other statics may allocate as they go

  const int device = currentDevice(call);
  const std::lock_guard<std::mutex> lock(pools.mutex);
  const auto known = pools.ofDevice.find(device);
  if (known != pools.ofDevice.end()) return known->second;

  cudaMemPool_t pool = nullptr;
  if (!lacksPools()) check(call, createPool(pool, device));
  return pools.ofDevice[device] = pool;
}

}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
