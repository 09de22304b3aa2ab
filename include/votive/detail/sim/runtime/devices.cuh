// backend.cuh's devices on the simulator, and the calls with which a test arranges them.
#pragma once

#include <atomic>
#include <string>
#include <utility>
#include <vector>
#include <votive/detail/arch/target.cuh>
#include <votive/detail/sim/runtime/queues.cuh>
#include <votive/runtime/access_type.cuh>
#include <votive/runtime/device_properties.cuh>
#include <votive/runtime/error.cuh>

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
  }
};

}  // namespace sim

namespace detail {
namespace simulator {

/// Counts calls down to the one that fails.
class Fault {
 public:
  void arm(std::size_t nth) { left_ = nth; }

  bool strikes() {
    std::size_t left = left_;
    while (left != 0 && !left_.compare_exchange_weak(left, left - 1)) {
    }
    return left == 1;
  }

 private:
  std::atomic<std::size_t> left_{0};
};

inline Fault allocationFault;
inline Fault copyFault;
inline thread_local int chosenDevice = 0;

/// Never destroyed, so that a global array may be released after `main`.
VOTIVE_DETAIL_COLD inline std::vector<sim::Device>& devices() {
  static auto& all = *new std::vector<sim::Device>(1);
  return all;
}

}  // namespace simulator

inline int deviceCount(const char* call) {
  if (simulator::devices().empty()) {
    throwError(call, {"there is no device. Give votive::sim::setDevices at least one"});
  }
  return static_cast<int>(simulator::devices().size());
}

inline const sim::Device& simulatedDevice(const char* call, int device) {
  if (device >= deviceCount(call) || device < 0) {
    throwError(call, {"device ", device, ": no such device"});
  }
  return simulator::devices()[static_cast<std::size_t>(device)];
}

inline int currentDevice(const char* call) {
  simulatedDevice(call, simulator::chosenDevice);
  return simulator::chosenDevice;
}

inline void useDevice(const char* call, int device) {
  if (simulatedDevice(call, device).busy) {
    throwError(call, {"device ", device, ": busy or unavailable"});
  }
  simulator::chosenDevice = device;
}

/// The current device, for a call that needs its context.
inline int workingDevice(const char* call) {
  useDevice(call, simulator::chosenDevice);
  return simulator::chosenDevice;
}

inline DeviceProperties propertiesOf(const char* call, int device) {
  DeviceProperties properties = simulatedDevice(call, device);
  if (properties.uuid.empty()) properties.uuid = "SIM-" + std::to_string(device);
  return properties;
}

inline std::size_t freeDeviceBytes(const char* call) {
  const int device = workingDevice(call);
  const std::size_t total = simulatedDevice(call, device).globalBytes;
  return total - minOf(total, simulator::Heap::instance().bytesOn(device));
}

inline void drainDevice() noexcept { simulator::Queues::instance().drain(simulator::chosenDevice); }

inline void waitForDevice(const char* call) {
  simulator::Queues::instance().drain(workingDevice(call));
  simulator::Queues::instance().report(call);
}

}  // namespace detail

namespace sim {

/// Replaces the simulator's devices, by default with one. Device 0 becomes current, and each
/// device's default access type can be set again. No other thread may be using Votive.
///
///     std::vector<votive::sim::Device> devices(2);
///     devices[0].busy = true;
///     votive::sim::setDevices(devices);
inline void setDevices(std::vector<Device> devices = {Device()}) {
  std::vector<Device>& all = detail::simulator::devices();
  for (std::size_t i = 0; i < all.size(); ++i) {
    detail::simulator::Queues::instance().drain(static_cast<int>(i));
  }
  all = std::move(devices);
  detail::simulator::chosenDevice = 0;
  detail::AccessDefaults::instance().forget();
}

/// Makes the `nth` allocation from now fail: of device memory, pinned memory, a stream or an event.
/// 1 is the next, and 0 is none.
inline void failAllocation(std::size_t nth) { detail::simulator::allocationFault.arm(nth); }

/// The same for copies to, from and within devices. The one that fails moves nothing.
inline void failCopy(std::size_t nth) { detail::simulator::copyFault.arm(nth); }

/// The allocations of device memory, pinned memory and streams that have not been released.
inline std::size_t liveAllocations() {
  return detail::simulator::Heap::instance().liveAllocations() +
         detail::simulator::Queues::instance().liveStreams();
}

}  // namespace sim
VOTIVE_END_NAMESPACE
