// The backend interface's devices on the simulator.
#pragma once

#include <atomic>
#include <string>
#include <utility>
#include <vector>
#include <votive/detail/arch/target.cuh>
#include <votive/detail/runtime/throw_error.cuh>
#include <votive/detail/sim/runtime/queues.cuh>
#include <votive/runtime/sim_device_properties.cuh>

VOTIVE_BEGIN_NAMESPACE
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

class KeepFailure {
 public:
  KeepFailure() = default;
  KeepFailure(const KeepFailure&) = delete;
  KeepFailure& operator=(const KeepFailure&) = delete;
  ~KeepFailure() { simulator::keepsFailure = before_; }

 private:
  bool before_ = std::exchange(simulator::keepsFailure, true);
};

}  // namespace detail
VOTIVE_END_NAMESPACE
