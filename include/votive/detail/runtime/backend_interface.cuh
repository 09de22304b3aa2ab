// The calls that each backend implements, declared once.
//
// A null stream is the default stream of the program: the legacy one if any file has that, and else
// the calling thread's. A call that must keep to its own file's passes `streamOfThisFile(stream)`.
#pragma once

#include <cstddef>
#include <votive/config.cuh>
#include <votive/detail/runtime/throw_error.cuh>
#include <votive/runtime/device_properties.cuh>
#include <votive/runtime/launch_config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

enum class Direction { toDevice, pinnedToDevice, toHost, withinDevices };

/// Managed memory counts as pinned: both sides reach it.
enum class MemoryKind { pageable, pinned, device };

struct Location {
  MemoryKind kind;
  void* onDevice;        ///< the address for the current device; null if pageable or not mapped
  bool managed = false;  ///< the simulator says so of all pinned memory
};

/// For a destructor that waits, and cannot throw what it finds. While one lives, a kernel's failure
/// that this thread is told of also stays for the next call that waits.
class KeepFailure;

}  // namespace detail

namespace detail VOTIVE_DETAIL_UNSHARED {

/// Uninitialised device memory; `bytes` is not zero. Here and below, an Error names `call`.
inline void* allocateOnDevice(const char* call, std::size_t bytes);

/// Waits for the kernels that may still use the memory.
inline void releaseOnDevice(void* memory) noexcept;

/// These two follow earlier work on the default stream, and are done when they return.
inline void zeroOnDevice(const char* call, void* memory, std::size_t bytes);
inline void copyBytes(const char* call, void* to, const void* from, std::size_t bytes,
                      Direction direction);

/// Uninitialised device memory for the work that follows on `stream`, until the release there.
inline void* allocateOnStream(const char* call, std::size_t bytes, cudaStream_t stream);
inline void releaseOnStream(void* memory, cudaStream_t stream) noexcept;

/// These two are done once `stream` has got that far. Pageable memory must last until then.
inline void zeroOnStream(const char* call, void* memory, std::size_t bytes, cudaStream_t stream);
inline void copyOnStream(const char* call, void* to, const void* from, std::size_t bytes,
                         cudaStream_t stream);

/// A faster copyOnStream, where neither end is pageable.
inline void copyDirectlyOnStream(const char* call, void* to, const void* from, std::size_t bytes,
                                 cudaStream_t stream);

/// Page-locked host memory, mapped into the devices. Its release waits for the current device.
inline void* allocatePinned(const char* call, std::size_t bytes, bool writeCombined);
inline void releasePinned(void* memory) noexcept;

inline Location locate(const char* call, const void* memory);

/// False if a kernel on the current device would certainly fault at `memory`.
inline bool kernelsMayReach(const char* call, const void* memory);

/// The most shared memory that a block can have on the current device.
inline std::size_t mostSharedBytes(const char* call);

/// Of the current device.
inline std::size_t l2CacheBytes(const char* call);

/// Of the current device. The simulator has one for each resident block.
inline std::size_t multiprocessors(const char* call);

/// The VOTIVE_DETAIL_ARCH of the code that the current device runs for `kernel`.
inline int architectureOf(const char* call, const void* kernel);

/// These two throw if there is no device.
inline int deviceCount(const char* call);
inline int currentDevice(const char* call);

/// Makes `device` current for this thread, and throws unless it gives a context.
inline void useDevice(const char* call, int device);

/// Needs no context.
inline DeviceProperties propertiesOf(const char* call, int device);

/// These three concern the current device. `drainDevice` leaves a failure for another call to find.
inline std::size_t freeDeviceBytes(const char* call);
inline void waitForDevice(const char* call);
inline void drainDevice() noexcept;

/// A `blocking` stream and the default stream wait for each other. Work outlives its stream.
inline cudaStream_t createStream(const char* call, bool blocking);
inline void destroyStream(cudaStream_t stream) noexcept;
inline void waitForStream(const char* call, cudaStream_t stream);

/// Whether the stream's work goes into a graph. In the simulator it never does.
inline bool isCapturing(const char* call, cudaStream_t stream);

/// Unlike a handle, this is never reused, and differs between the threads' own default streams.
inline unsigned long long idOfStream(const char* call, cudaStream_t stream);

/// An event stands for the work that its stream held when it was last recorded.
inline void* createEvent(const char* call, bool timed);
inline void destroyEvent(void* event) noexcept;
inline void recordEvent(const char* call, void* event, cudaStream_t stream);
inline void holdUntilEvent(const char* call, cudaStream_t stream, void* event);

/// Waits for `stop`.
inline double secondsBetween(const char* call, void* start, void* stop);

}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE
