#pragma once

#include <cstdio>
#include <string>
#include <votive/detail/runtime/access_defaults.cuh>
#include <votive/detail/runtime/device_checks.cuh>
#include <votive/detail/runtime/device_scope.cuh>
#include <votive/runtime/access_type.cuh>
#include <votive/runtime/backend.cuh>
#include <votive/runtime/device_selector.cuh>
#include <votive/tile/device_limits.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A device's properties, and its default access type. Making one creates no context, and throws
/// Error if there is no such device.
///
///     const votive::DeviceInfo device;
///     votive::launch({4 * device.multiprocessors, device.getMaxBlockDim()}, kernel);
class DeviceInfo : public DeviceProperties {
 public:
  // NOLINTBEGIN(readability-identifier-naming)
  /// What every supported device has, for host code that needs a constant.
  static constexpr int hostBlockDimDefault = 1024;
  static constexpr int hostWarpSize = 32;
  // NOLINTEND(readability-identifier-naming)

  /// Of the current device.
  DeviceInfo() { update(); }
  explicit DeviceInfo(int device) : index_(device), followsCurrent_(false) { update(); }

  /// Reads the properties again: those of the device that is current now, unless one was named.
  void update() {
    const int device = followsCurrent_ ? detail::currentDevice(kCall) : index_;
    detail::checkDeviceIndex(kCall, device);
    static_cast<DeviceProperties&>(*this) = detail::propertiesOf(kCall, device);
    index_ = device;
  }

  int index() const { return index_; }
  int getMaxBlockDim() const { return static_cast<int>(threadsPerBlock); }
  int getWarpSize() const { return threadsPerWarp; }

  /// For a PlanGoal.
  DeviceLimits plannerLimits() const {
    return {Coalescing::sectors, threadsPerBlock, sharedBytesPerBlock, sharedBytesPerMultiprocessor,
            residentThreads,     residentBlocks,  reservedSharedBytes};
  }

  /// The device memory that is free now. This call needs a context.
  std::size_t freeBytes() const {
    const detail::DeviceScope scope(kCall, index_);
    return detail::freeDeviceBytes(kCall);
  }

  /// Whether access types other than `none` can be had.
  bool supportsCpuSharedMemory() const { return mapsHostMemory; }

  /// What `automatic` means here. Unless set, `readWrite` on an integrated GPU and else `none`.
  AccessType defaultAccessType() const {
    return detail::AccessDefaults::instance().get(index_, *this, false);
  }

  /// Returns false, and changes nothing, once an automatic allocation or a view has used the
  /// default. Throws Error if the device cannot share. `automatic` restores the device's own.
  bool setDefaultAccessType(AccessType type) const {
    detail::checkSharing("votive::DeviceInfo::setDefaultAccessType", *this, type);
    return detail::AccessDefaults::instance().set(index_, type);
  }

  void print(std::FILE* out = stdout) const {
    if (out == nullptr) detail::throwError(kCall, {"the file to print to is a null pointer"});
    std::fprintf(out,
                 "Device %d: %s (%s)\n"
                 "  compute capability  %d.%d\n"
                 "  multiprocessors     %d, each with up to %zu threads in %zu blocks\n"
                 "  threads             %zu in a block, %d in a warp\n"
                 "  global memory       %zu MiB%s\n"
                 "  L2 cache            %zu KiB\n"
                 "  constant memory     %zu KiB\n"
                 "  shared memory       %zu KiB for a block, %zu KiB for a multiprocessor\n"
                 "  shares with the CPU %s; the default access type is %s\n",
                 index_, name.c_str(), uuid.c_str(), computeMajor, computeMinor, multiprocessors,
                 residentThreads, residentBlocks, threadsPerBlock, threadsPerWarp,
                 globalBytes >> 20, integrated ? ", integrated" : "", l2CacheBytes >> 10,
                 constantBytes >> 10, sharedBytesPerBlock >> 10, sharedBytesPerMultiprocessor >> 10,
                 mapsHostMemory ? "yes" : "no", toString(defaultAccessType()));
  }

 private:
  static constexpr const char* kCall = "votive::DeviceInfo";

  int index_ = 0;
  bool followsCurrent_ = true;
};

VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
