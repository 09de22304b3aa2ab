#pragma once

#include <map>
#include <mutex>
#include <votive/runtime/access_type.cuh>
#include <votive/runtime/device_properties.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// What `automatic` means on each device. Once used, the meaning stays.
class AccessDefaults {
 public:
  /// Never destroyed: other statics may allocate as they go.
  static AccessDefaults& instance() {
    static auto& defaults = *new AccessDefaults;
    return defaults;
  }

  AccessType get(int device, const DeviceProperties& properties, bool use) {
    const std::lock_guard<std::mutex> lock(mutex_);
    Default& current = ofDevice_[device];
    current.used = current.used || use;
    if (current.type != AccessType::automatic) return current.type;
    const bool shares = properties.integrated && properties.mapsHostMemory;
    return shares ? AccessType::readWrite : AccessType::none;
  }

  bool set(int device, AccessType type) {
    const std::lock_guard<std::mutex> lock(mutex_);
    Default& current = ofDevice_[device];
    if (!current.used) current.type = type;
    return !current.used;
  }

  void forget() {
    const std::lock_guard<std::mutex> lock(mutex_);
    ofDevice_.clear();
  }

 private:
  struct Default {
    AccessType type = AccessType::automatic;
    bool used = false;
  };

  std::mutex mutex_;
  std::map<int, Default> ofDevice_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
