// The backend interface on the simulator.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <memory>
#include <new>
#include <string>
#include <votive/detail/runtime/backend_interface.cuh>
#include <votive/detail/runtime/launch_checks.cuh>
#include <votive/detail/runtime/throw_error.cuh>
#include <votive/detail/sim/runtime/devices.cuh>
#include <votive/detail/sim/runtime/streams.cuh>
#include <votive/sim.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

VOTIVE_DETAIL_COLD inline void* allocateInHeap(const char* call, std::size_t bytes, int device,
                                               std::size_t capacity) {
  void* memory = nullptr;
  if (!simulator::allocationFault.strikes()) {
    memory = simulator::Heap::instance().allocate(bytes, device, capacity);
    if (memory == nullptr) {
      drainDevice();  // streams may hold releases
      memory = simulator::Heap::instance().allocate(bytes, device, capacity);
    }
  }
  if (memory == nullptr) {
    const char* unit = device == simulator::Heap::kHost ? " pinned bytes" : " bytes";
    throwError(call, {"allocating ", bytes, unit, ": out of memory. Ask for less"});
  }
  return memory;
}

inline void* allocateOnDevice(const char* call, std::size_t bytes) {
  const int device = workingDevice(call);
  return allocateInHeap(call, bytes, device, simulatedDevice(call, device).globalBytes);
}

VOTIVE_DETAIL_COLD inline void releaseOnDevice(void* memory) noexcept {
  drainDevice();
  simulator::Heap::instance().release(memory);
}

inline void* allocatePinned(const char* call, std::size_t bytes, bool /*writeCombined*/) {
  workingDevice(call);
  return allocateInHeap(call, bytes, simulator::Heap::kHost, SIZE_MAX);
}

inline void releasePinned(void* memory) noexcept { releaseOnDevice(memory); }

inline void* allocateOnStream(const char* call, std::size_t bytes, cudaStream_t stream) {
  enqueue(call, stream, nullptr);  // refuses a bad stream
  return allocateOnDevice(call, bytes);
}

VOTIVE_DETAIL_COLD inline void releaseOnStream(void* memory, cudaStream_t stream) noexcept {
  try {
    enqueue("votive: releasing memory", stream,
            [memory] { simulator::Heap::instance().release(memory); });
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());  // on a GPU, anything may happen
    releaseOnDevice(memory);
  }
}

VOTIVE_DETAIL_COLD inline void checkOnDevice(const char* call, const void* memory,
                                             std::size_t bytes) {
  if (!simulator::Heap::instance().holds(memory, bytes)) {
    throwError(call, {"the ", bytes, " bytes do not lie in one device allocation"});
  }
}

inline void zeroOnStream(const char* call, void* memory, std::size_t bytes, cudaStream_t stream) {
  checkOnDevice(call, memory, bytes);
  enqueue(call, stream, [=] { std::memset(memory, 0, bytes); });
}

inline void zeroOnDevice(const char* call, void* memory, std::size_t bytes) {
  waitForStream(call, nullptr);
  zeroOnStream(call, memory, bytes, nullptr);
}

inline void copyOnStream(const char* call, void* to, const void* from, std::size_t bytes,
                         cudaStream_t stream) {
  if (simulator::copyFault.strikes()) {
    throwError(call, {"copying ", bytes, " bytes: simulated fault"});
  }
  enqueue(call, stream, [=] { std::memmove(to, from, bytes); });
}

inline void copyDirectlyOnStream(const char* call, void* to, const void* from, std::size_t bytes,
                                 cudaStream_t stream) {
  copyOnStream(call, to, from, bytes, stream);
}

inline void copyBytes(const char* call, void* to, const void* from, std::size_t bytes,
                      Direction direction) {
  const bool fromDevice = direction == Direction::toHost || direction == Direction::withinDevices;
  if (fromDevice) checkOnDevice(call, from, bytes);
  if (direction != Direction::toHost) checkOnDevice(call, to, bytes);
  waitForStream(call, nullptr);
  copyOnStream(call, to, from, bytes, nullptr);
}

inline Location locate(const char* call, const void* memory) {
  const auto device = simulator::Heap::instance().deviceOf(memory, 1);
  if (!device) return {MemoryKind::pageable, nullptr};
  void* const same = const_cast<void*>(memory);
  if (*device != simulator::Heap::kHost) return {MemoryKind::device, same};
  const bool mapped = simulatedDevice(call, currentDevice(call)).mapsHostMemory;
  return {MemoryKind::pinned, mapped ? same : nullptr, true};
}

inline bool kernelsMayReach(const char* /*call*/, const void* /*memory*/) { return true; }

inline std::size_t mostSharedBytes(const char* call) {
  return simulatedDevice(call, currentDevice(call)).sharedBytesPerBlock;
}

inline std::size_t l2CacheBytes(const char* call) {
  return simulatedDevice(call, currentDevice(call)).l2CacheBytes;
}

inline std::size_t multiprocessors(const char* call) {
  try {
    return static_cast<std::size_t>(simulator::checkedOptions().residentBlocks);
  } catch (const std::exception& refusal) {
    throw Error(call, refusal.what());
  }
}

inline int architectureOf(const char* /*call*/, const void* /*kernel*/) {
  return VOTIVE_DETAIL_ARCH;
}

/// An argument as a GPU keeps it until its kernel runs: bytes, which own nothing.
template <class T>
class SavedArgument {
 public:
  explicit SavedArgument(const T& value) {
    std::memcpy(bytes_, static_cast<const void*>(std::addressof(value)), sizeof(bytes_));
  }

  T& get() const { return *std::launder(reinterpret_cast<T*>(bytes_)); }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
  alignas(T) mutable unsigned char bytes_[sizeof(T)];
};

/// Runs `kernel` now if `config` names the default stream, and returns false otherwise.
inline bool runAtOnce(const simulator::Kernel& kernel, const LaunchConfig& config) {
  workingDevice(kLaunch);
  checkSharedBytes(config.sharedBytes, mostSharedBytes(kLaunch));
  if (config.stream != nullptr && simulator::Queues::instance().made(config.stream)) return false;
  waitForStream(kLaunch, nullptr);
  try {
    simulator::run(kernel);
  } catch (const std::exception& report) {
    throw Error(kLaunch, report.what());
  }
  return true;
}

VOTIVE_DETAIL_COLD inline void runLater(const simulator::Kernel& kernel, cudaStream_t stream) {
  enqueue(kLaunch, stream, [kernel] { simulator::run(kernel); });
}

template <class... Parameters>
void startKernel(dim3 grid, dim3 block, const LaunchConfig& config, void (*kernel)(Parameters...),
                 Parameters&... arguments) {
  const auto* code = reinterpret_cast<const void*>(kernel);
  const std::size_t shared = config.sharedBytes;
  if (detail::runAtOnce({grid, block, shared, code, [&] { kernel(arguments...); }}, config)) return;
  const auto later = [&](SavedArgument<Parameters>... saved) {
    detail::runLater({grid, block, shared, code, [=] { kernel(saved.get()...); }}, config.stream);
  };
  later(SavedArgument<Parameters>(arguments)...);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
