// Whether a device exists, and whether it can share memory with the CPU.
#pragma once

#include <votive/detail/runtime/access_defaults.cuh>
#include <votive/runtime/access_type.cuh>
#include <votive/runtime/backend.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline void checkDeviceIndex(const char* call, int device) {
  const int count = deviceCount(call);
  if (device < 0 || device >= count) {
    throwError(call, {"there is no device ", device, "; the indices are 0 to ", count - 1});
  }
}

inline void checkSharing(const char* call, const DeviceProperties& device, AccessType type) {
  if (type == AccessType::none || type == AccessType::automatic || device.mapsHostMemory) return;
  throwError(call, {"AccessType::", toString(type), " needs memory that the CPU shares, and ",
                    device.name.c_str(), " has none. Use AccessType::none"});
}

/// What `type` means on the current device. From now on, `automatic` keeps that meaning.
VOTIVE_DETAIL_COLD inline AccessType resolveAccess(const char* call, AccessType type) {
  const int device = currentDevice(call);
  const DeviceProperties properties = propertiesOf(call, device);
  checkSharing(call, properties, type);
  if (type != AccessType::automatic) return type;
  return AccessDefaults::instance().get(device, properties, true);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
