// The CUDA runtime's allocations on the simulator. Managed memory is pinned memory, and cudaFree
// and cudaFreeHost each take any allocation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <votive/detail/sim/runtime/cuda_errors.cuh>

#include <votive/detail/util/hide_macros.cuh>

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names

inline constexpr unsigned cudaHostAllocDefault = 0;
inline constexpr unsigned cudaHostAllocPortable = 1;
inline constexpr unsigned cudaHostAllocMapped = 2;
inline constexpr unsigned cudaHostAllocWriteCombined = 4;
inline constexpr unsigned cudaMemAttachGlobal = 1;

// NOLINTEND(readability-identifier-naming)

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

template <class T>
cudaError_t allocate(RuntimeCall call, T** memory, std::size_t bytes, MemoryKind kind) {
  return call.require(memory != nullptr)
      .needDevice()
      .attempt(cudaErrorMemoryAllocation, [=](const char* name) {
        *memory = nullptr;
        if (bytes == 0) return;
        *memory = static_cast<T*>(kind == MemoryKind::device ? allocateOnDevice(name, bytes)
                                                             : allocatePinned(name, bytes, false));
      });
}

inline bool startsAllocation(const void* memory) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it lies outside any object
  const auto* before = reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(memory) - 1);
  return Heap::instance().holds(memory, 1) && !Heap::instance().holds(before, 2);
}

inline cudaError_t release(const char* name, void* memory) {
  if (memory == nullptr) return cudaSuccess;
  return RuntimeCall(name)
      .require(startsAllocation(memory))
      .attempt(cudaErrorLaunchFailure, [=](const char* call) {
        releaseOnDevice(memory);
        Queues::instance().report(call);
      });
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

template <class T>
cudaError_t cudaMalloc(T** memory, std::size_t bytes) {
  using namespace votive::detail;
  return simulator::allocate(simulator::RuntimeCall(__func__), memory, bytes, MemoryKind::device);
}

template <class T>
cudaError_t cudaMallocAsync(T** memory, std::size_t bytes, cudaStream_t stream) {
  using namespace votive::detail;
  return simulator::allocate(simulator::RuntimeCall(__func__).needStream(stream), memory, bytes,
                             MemoryKind::device);
}

template <class T>
cudaError_t cudaMallocPitch(T** memory, std::size_t* pitch, std::size_t width, std::size_t height) {
  using namespace votive::detail;
  constexpr std::size_t kStep = 512;
  const std::size_t padded = (width + kStep - 1) / kStep * kStep;
  simulator::RuntimeCall call(__func__);
  call.require(pitch != nullptr)
      .require(padded >= width && height <= SIZE_MAX / maxOf(padded, 1), cudaErrorMemoryAllocation);
  if (call == cudaSuccess) *pitch = padded;
  return simulator::allocate(call, memory, padded * height, MemoryKind::device);
}

template <class T>
cudaError_t cudaHostAlloc(T** memory, std::size_t bytes, unsigned /*flags*/) {
  using namespace votive::detail;
  return simulator::allocate(simulator::RuntimeCall(__func__), memory, bytes, MemoryKind::pinned);
}

template <class T>
cudaError_t cudaMallocHost(T** memory, std::size_t bytes, unsigned flags = cudaHostAllocDefault) {
  return ::cudaHostAlloc(memory, bytes, flags);
}

template <class T>
cudaError_t cudaMallocManaged(T** memory, std::size_t bytes,
                              unsigned /*flags*/ = cudaMemAttachGlobal) {
  using namespace votive::detail;
  return simulator::allocate(simulator::RuntimeCall(__func__), memory, bytes, MemoryKind::pinned);
}

template <class T>
cudaError_t cudaHostGetDevicePointer(T** onDevice, void* onHost, unsigned flags) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(onDevice != nullptr && flags == 0)
      .attempt(cudaErrorInvalidValue, [=](const char* call) {
        const Location location = locate(call, onHost);
        if (location.kind != MemoryKind::pinned || location.onDevice == nullptr) {
          throwError(call, {"the memory is not pinned and mapped"});
        }
        *onDevice = static_cast<T*>(location.onDevice);
      });
}

inline cudaError_t cudaFree(void* memory) {
  return votive::detail::simulator::release(__func__, memory);
}

inline cudaError_t cudaFreeHost(void* memory) {
  return votive::detail::simulator::release(__func__, memory);
}

inline cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  using namespace votive::detail;
  if (memory == nullptr) return cudaSuccess;
  return simulator::RuntimeCall(__func__)
      .require(simulator::startsAllocation(memory))
      .needStream(stream)
      .attempt(cudaErrorUnknown, [=](const char* /*call*/) { releaseOnStream(memory, stream); });
}

inline cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(free != nullptr && total != nullptr)
      .needDevice()
      .attempt(cudaErrorUnknown, [=](const char* call) {
        *free = freeDeviceBytes(call);
        *total = simulatedDevice(call, currentDevice(call)).globalBytes;
      });
}

#include <votive/detail/util/restore_macros.cuh>
