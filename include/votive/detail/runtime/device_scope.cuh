#pragma once

#include <exception>
#include <new>
#include <votive/runtime/backend.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Makes a device current until the end of the scope.
class DeviceScope {
 public:
  DeviceScope(const char* call, int device) { enter(call, device); }

  /// For destructors, which go on even if the device is gone.
  DeviceScope(std::nothrow_t /*tag*/, int device) noexcept { enterQuietly(device); }

  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

  ~DeviceScope() {
    if (before_ != kUnchanged) enterQuietly(before_);
  }

 private:
  static constexpr int kUnchanged = -1;

  void enter(const char* call, int device) {
    const int current = currentDevice(call);
    if (current == device) return;
    useDevice(call, device);
    before_ = current;
  }

  void enterQuietly(int device) noexcept {
    try {
      enter("votive", device);
    } catch (const std::exception&) {
      before_ = kUnchanged;
    }
  }

  int before_ = kUnchanged;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
