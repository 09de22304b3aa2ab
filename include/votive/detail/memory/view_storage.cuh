// The memory behind an ArrayView and its sections.
#pragma once

#include <utility>
#include <votive/detail/memory/coherence.cuh>
#include <votive/memory/smart_array.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline Location locateWrapped(const void* data) {
  if (data == nullptr) throwError(kArrayView, {"the data is a null pointer, but not empty"});
  const Location first = locate(kArrayView, data);
  if (first.kind == MemoryKind::device) {
    throwError(kArrayView, {"the data is device memory. A view wraps data on the host"});
  }
  return first;
}

/// Where kernels are to use host data in place, or null if it needs a mirror. Where they reach all
/// memory, pageable data still gets one unless sharing was chosen: reaching it there is slow.
inline void* addressInPlace(void* data, const Location& first, std::size_t bytes,
                            AccessType asked) {
  const AccessType access = resolveAccess(kArrayView, asked);
  if (asked == AccessType::none) return nullptr;

  // Someone may have registered only a part.
  const Location last = locate(kArrayView, static_cast<char*>(data) + (bytes - 1));
  if (first.onDevice != nullptr && last.onDevice != nullptr) return first.onDevice;
  if (access == AccessType::none) return nullptr;
  return propertiesOf(kArrayView, currentDevice(kArrayView)).reachesPageableMemory ? data : nullptr;
}

template <class T>
class ViewStorage {
 public:
  /// Owns `count` elements, at least one.
  template <class Initialise>
  ViewStorage(std::size_t count, const Placement& placement, Initialise /*tag*/)
      : coherence_(allocate<Initialise::value>(count, placement)) {}

  /// Wraps at least one element, which `owner` keeps alive unless it is empty.
  ViewStorage(T* data, std::size_t count, AccessType access, SmartArray<T> owner)
      : owner_(std::move(owner)), coherence_(wrap(data, count, access)) {}

  Coherence& coherence() { return coherence_; }

 private:
  template <bool Initialise>
  TwoSides allocate(std::size_t count, const Placement& placement) {
    device_ = {kArrayView, {CudaHostDeviceType::DEVICE, false, placement.access}, count};
    const bool shared = device_.accessType() != AccessType::none;
    if (!shared) host_ = {kArrayView, {CudaHostDeviceType::HOST, placement.pin}, count};

    bool startsOnDevice = true;
    if constexpr (Initialise) {
      host_.initialise(kArrayView);
      startsOnDevice = shared || startsAsZeroBytes<T>();
      if (startsOnDevice) device_.initialise(kArrayView);
    }
    void* const onHost = shared ? device_.place().address : host_.data();
    return {onHost, device_.data(), device_.bytes(), shared, false, startsOnDevice};
  }

  TwoSides wrap(T* data, std::size_t count, AccessType access) {
    const std::size_t bytes = checkedBytes(kArrayView, count, sizeof(T));
    const Location first = locateWrapped(static_cast<const void*>(data));
    const bool needsIdle =
        first.managed &&
        !propertiesOf(kArrayView, currentDevice(kArrayView)).concurrentManagedAccess;
    void* const inPlace = detail::addressInPlace(data, first, bytes, access);
    if (inPlace != nullptr) return {data, inPlace, bytes, true, true, true, needsIdle};
    device_ = {kArrayView, {CudaHostDeviceType::DEVICE}, count};
    return {data, device_.data(), bytes, false, true, false, needsIdle};
  }

  SmartArray<T> owner_;
  Buffer<T> host_;
  Buffer<T> device_;
  Coherence coherence_;  // last, so that it writes back while the memory is there
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
