// A counted block of host or device memory.
#pragma once

#include <atomic>
#include <cstring>
#include <limits>
#include <new>
#include <string>
#include <votive/detail/core/values.cuh>
#include <votive/detail/memory/placement.cuh>
#include <votive/detail/memory/transfer.cuh>
#include <votive/detail/runtime/throw_error.cuh>
#include <votive/runtime/device_info.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr const char* kSmartArray = "votive::SmartArray";

inline std::size_t checkedBytes(const char* call, std::size_t count, std::size_t each) {
  if (count > static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max()) / each) {
    throwError(call, {count, " elements of ", each,
                      " bytes exceed the address space. Is the size negative?"});
  }
  return count * each;
}

class Allocation {
 public:
  /// Uninitialised; `bytes` is not zero. The caller is its one owner.
  static Allocation* make(const char* call, std::size_t bytes, std::size_t alignment,
                          const Placement& placement) {
    auto* allocation = new Allocation(placement, std::align_val_t{alignment});
    try {
      allocation->acquire(call, bytes, placement.pin);
    } catch (...) {
      allocation->dropOwner();
      throw;
    }
    return allocation;
  }

  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  /// The address for code that runs in the array's space.
  void* data() const { return data_; }
  const Place& place() const { return place_; }
  AccessType access() const { return access_; }

  void zero(const char* call, std::size_t bytes) const {
    if (place_.kind != MemoryKind::device) {
      std::memset(place_.address, 0, bytes);
    } else if (stream_) {
      zeroOnStream(call, place_.address, bytes, place_.stream);
    } else {
      zeroOnDevice(call, place_.address, bytes);
    }
  }

  std::size_t owners() const { return owners_.load(std::memory_order_relaxed); }
  void addOwner() { owners_.fetch_add(1, std::memory_order_relaxed); }

  void dropOwner() {
    if (owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

 private:
  Allocation(const Placement& placement, std::align_val_t alignment)
      : access_(placement.access), alignment_(alignment) {
    place_.followsStream = placement.space == CudaHostDeviceType::DEVICE;
    if (place_.followsStream && placement.stream) {
      stream_ = placement.stream;
      place_.stream = stream_->get();
      place_.ownStream = true;
    }
  }

  void acquire(const char* call, std::size_t bytes, bool pin) {
    if (!place_.followsStream && !pin) {
      data_ = place_.address = ::operator new(bytes, alignment_, std::nothrow);
      if (data_ != nullptr) return;
      throwError(call, {"allocating ", bytes, " bytes on the host: out of memory. Ask for less"});
    }

    // An atomic on 1 or 2 bytes swaps the word around them, which a sanitizer wants allocated.
    bytes = roundUp(bytes, 4);
    place_.device = currentDevice(call);
    if (access_ != AccessType::none) access_ = resolveAccess(call, access_);
    if (pin || access_ != AccessType::none) {
      place_.kind = MemoryKind::pinned;
      place_.address = allocatePinned(call, bytes, access_ == AccessType::write);
    } else {
      place_.kind = MemoryKind::device;
      place_.address =
          stream_ ? allocateOnStream(call, bytes, place_.stream) : allocateOnDevice(call, bytes);
    }
    // Write-combined memory may have another address on the device.
    data_ = access_ == AccessType::write ? locate(call, place_.address).onDevice : place_.address;
  }

  ~Allocation() {
    if (place_.address == nullptr) return;
    if (place_.kind == MemoryKind::pageable) {
      ::operator delete(place_.address, alignment_);
      return;
    }
    const DeviceScope scope(std::nothrow, place_.device);
    if (place_.kind == MemoryKind::pinned) {
      releasePinned(place_.address);
    } else if (stream_) {
      releaseOnStream(place_.address, place_.stream);
    } else {
      releaseOnDevice(place_.address);
    }
  }

  Place place_{nullptr};
  void* data_ = nullptr;
  std::optional<StreamRef> stream_;
  AccessType access_;
  std::align_val_t alignment_;
  std::atomic<std::size_t> owners_{1};
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
