#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <votive/detail/runtime/device_checks.cuh>
#include <votive/runtime/backend.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Chooses the device that the calling thread works on.
///
///     const int device = votive::DeviceSelector::setFirstAvailable();
class DeviceSelector {
 public:
  /// Makes the first device that gives a context current, and returns its index. If none does,
  /// prints each one's reason and exits with EXIT_FAILURE. A device that is passed over leaves no
  /// CUDA error behind.
  static int setFirstAvailable() {
    std::string reasons;
    if (const std::optional<int> device = search(reasons)) return *device;
    std::fprintf(stderr, "%sNo device is available.\n", reasons.c_str());
    std::exit(EXIT_FAILURE);
  }

  /// The same, but if none does, it prints nothing and returns nothing.
  static std::optional<int> trySetFirstAvailable() {
    std::string reasons;
    return search(reasons);
  }

  /// Throws Error if there is no such device, or it gives no context.
  static void set(int device) {
    detail::checkDeviceIndex(kCall, device);
    detail::useDevice(kCall, device);
  }

  /// Throws Error if there is no device.
  static int current() { return detail::currentDevice(kCall); }

  /// Available or not. Without a driver it is 0.
  static int count() {
    std::string reasons;
    return count(reasons);
  }

 private:
  static constexpr const char* kCall = "votive::DeviceSelector";

  static int count(std::string& reasons) {
    try {
      return detail::deviceCount(kCall);
    } catch (const Error& error) {
      reasons.append(error.what()).push_back('\n');
      return 0;
    }
  }

  static std::optional<int> search(std::string& reasons) {
    const int devices = count(reasons);
    for (int device = 0; device < devices; ++device) {
      try {
        detail::useDevice(kCall, device);
        return device;
      } catch (const Error& error) {
        reasons.append(error.what()).push_back('\n');
      }
    }
    return std::nullopt;
  }
};

VOTIVE_END_NAMESPACE
