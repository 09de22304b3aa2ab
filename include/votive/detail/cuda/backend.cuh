// The backend interface on the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <votive/detail/cuda/capture_mode.cuh>
#include <votive/detail/cuda/devices.cuh>
#include <votive/detail/cuda/pool.cuh>
#include <votive/detail/cuda/status.cuh>
#include <votive/detail/cuda/streams.cuh>
#include <votive/detail/runtime/backend_interface.cuh>
#include <votive/detail/runtime/launch_checks.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail VOTIVE_DETAIL_UNSHARED {

inline void* allocateOnDevice(const char* call, std::size_t bytes) {
  void* memory = nullptr;
  const auto mode = CaptureMode::ignoringOtherThreads();
  checkAllocation(call, cudaMalloc(&memory, bytes), bytes);
  return memory;
}

inline void releaseOnDevice(void* memory) noexcept {
  const auto mode = CaptureMode::ignoringOtherThreads();
  checkQuietly(cudaFree(memory));
}

inline void zeroOnDevice(const char* call, void* memory, std::size_t bytes) {
  zeroOnStream(call, memory, bytes, nullptr);
  waitForStream(call, nullptr);
}

inline void copyBytes(const char* call, void* to, const void* from, std::size_t bytes,
                      Direction direction) {
  // From these cudaMemcpy may return early, and a non-blocking stream would not wait for them.
  const bool early = direction == Direction::toDevice || direction == Direction::withinDevices;
  if (early || streamOfProgram(nullptr) != nullptr) {
    copyOnStream(call, to, from, bytes, nullptr);
    waitForStream(call, nullptr);
  } else {
    const auto mode = CaptureMode::ignoringOtherThreads();
    check(call, cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  }
}

inline void* allocateOnStream(const char* call, std::size_t bytes, cudaStream_t stream) {
  cudaMemPool_t pool = currentPool(call);
  if (pool == nullptr) return allocateOnDevice(call, bytes);
  void* memory = nullptr;
  const auto mode = CaptureMode::ignoringAll();
  checkAllocation(call, cudaMallocFromPoolAsync(&memory, bytes, pool, streamOfProgram(stream)),
                  bytes);
  return memory;
}

inline void releaseOnStream(void* memory, cudaStream_t stream) noexcept {
  if (lacksPools()) return releaseOnDevice(memory);
  const auto mode = CaptureMode::ignoringAll();
  checkQuietly(cudaFreeAsync(memory, streamOfProgram(stream)));
}

inline void zeroOnStream(const char* call, void* memory, std::size_t bytes, cudaStream_t stream) {
  check(call, cudaMemsetAsync(memory, 0, bytes, streamOfProgram(stream)));
}

inline void copyOnStream(const char* call, void* to, const void* from, std::size_t bytes,
                         cudaStream_t stream) {
  const auto mode = CaptureMode::ignoringOtherThreads();
  copyDirectlyOnStream(call, to, from, bytes, stream);
}

inline void copyDirectlyOnStream(const char* call, void* to, const void* from, std::size_t bytes,
                                 cudaStream_t stream) {
  check(call, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streamOfProgram(stream)));
}

inline void* allocatePinned(const char* call, std::size_t bytes, bool writeCombined) {
  unsigned flags = cudaHostAllocPortable;
  if (deviceAttribute(call, cudaDevAttrCanMapHostMemory) != 0) flags |= cudaHostAllocMapped;
  if (writeCombined) flags |= cudaHostAllocWriteCombined;
  void* memory = nullptr;
  const auto mode = CaptureMode::ignoringOtherThreads();
  checkAllocation(call, cudaHostAlloc(&memory, bytes, flags), bytes, "pinned bytes");
  return memory;
}

inline void releasePinned(void* memory) noexcept {
  drainDevice();
  const auto mode = CaptureMode::ignoringOtherThreads();
  checkQuietly(cudaFreeHost(memory));
}

inline Location locate(const char* call, const void* memory) {
  cudaPointerAttributes attributes{};
  check(call, cudaPointerGetAttributes(&attributes, memory));
  if (attributes.type == cudaMemoryTypeUnregistered) return {MemoryKind::pageable, nullptr};
  return {attributes.type == cudaMemoryTypeDevice ? MemoryKind::device : MemoryKind::pinned,
          attributes.devicePointer, attributes.type == cudaMemoryTypeManaged};
}

inline bool kernelsMayReach(const char* call, const void* memory) {
  return locate(call, memory).kind != MemoryKind::pageable ||
         deviceAttribute(call, cudaDevAttrPageableMemoryAccess) != 0;
}

inline std::size_t mostSharedBytes(const char* call) {
  return static_cast<std::size_t>(deviceAttribute(call, cudaDevAttrMaxSharedMemoryPerBlockOptin));
}

inline std::size_t l2CacheBytes(const char* call) {
  return static_cast<std::size_t>(deviceAttribute(call, cudaDevAttrL2CacheSize));
}

inline std::size_t multiprocessors(const char* call) {
  return static_cast<std::size_t>(deviceAttribute(call, cudaDevAttrMultiProcessorCount));
}

inline cudaFuncAttributes attributesOf(const char* call, const void* kernel) {
  cudaFuncAttributes attributes{};
  check(call, cudaFuncGetAttributes(&attributes, kernel));
  return attributes;
}

/// Remembered, because some calls ask before each launch.
inline int architectureOf(const char* call, const void* kernel) {
  static auto& mutex = *new std::mutex;  // never destroyed: other statics may launch as they go
  static auto& known = *new std::map<std::pair<const void*, int>, int>;
  const int device = currentDevice(call);
  const std::lock_guard<std::mutex> lock(mutex);
  int& architecture = known[{kernel, device}];
  if (architecture == 0) architecture = 10 * attributesOf(call, kernel).ptxVersion;
  return architecture;
}

/// Beyond 48 KiB in all, a kernel must ask for its shared memory.
inline void allowSharedBytes(const char* call, const void* kernel, std::size_t bytes) {
  if (bytes == 0) return;
  const cudaFuncAttributes attributes = attributesOf(call, kernel);
  if (bytes <= static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes)) return;

  const std::size_t most = mostSharedBytes(call) - attributes.sharedSizeBytes;
  checkSharedBytes(bytes, most);
  // The most rather than `bytes`, so that launches from two host threads cannot undercut each
  // other.
  check(call, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(most)));
}

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class... Parameters>
void startKernel(dim3 grid, dim3 block, const LaunchConfig& config, void (*kernel)(Parameters...),
                 Parameters&... arguments) {
  const auto* code = reinterpret_cast<const void*>(kernel);
  allowSharedBytes(kLaunch, code, config.sharedBytes);
  std::array<void*, sizeof...(Parameters)> addresses{
      static_cast<void*>(std::addressof(arguments))...};
  detail::check(kLaunch, ::cudaLaunchKernel(code, grid, block, addresses.data(), config.sharedBytes,
                                            config.stream));
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
