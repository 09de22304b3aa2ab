// A counted block of host or device memory.
#pragma once

#include <atomic>
#include <limits>
#include <new>
#include <string>
#include <votive/runtime/backend.cuh>
#include <votive/runtime/error.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Where an array's elements lie.
enum class CudaHostDeviceType { HOST, DEVICE };  // NOLINT(readability-identifier-naming)

namespace detail {

inline constexpr const char* kSmartArray = "votive::SmartArray";

class Allocation {
 public:
  /// Room for `count` elements, at least one, uninitialised. The caller is its one owner.
  template <class T>
  static Allocation* make(CudaHostDeviceType space, std::size_t count) {
    if (count > static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max()) / sizeof(T)) {
      throw Error(kSmartArray, std::to_string(count) + " elements of " + std::to_string(sizeof(T)) +
                                   " bytes exceed the address space. Is the size negative?");
    }
    return new Allocation(space, count * sizeof(T), std::align_val_t{alignof(T)});
  }

  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  void* data() const { return data_; }
  std::size_t owners() const { return owners_.load(std::memory_order_relaxed); }

  void addOwner() { owners_.fetch_add(1, std::memory_order_relaxed); }

  void dropOwner() {
    if (owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

 private:
  Allocation(CudaHostDeviceType space, std::size_t bytes, std::align_val_t alignment)
      : space_(space),
        alignment_(alignment),
        data_(space == CudaHostDeviceType::DEVICE
                  ? allocateOnDevice(kSmartArray, bytes)
                  : ::operator new(bytes, alignment, std::nothrow)) {
    if (data_ == nullptr) {
      throw Error(kSmartArray, "allocating " + std::to_string(bytes) +
                                   " bytes on the host: out of memory. Ask for less");
    }
  }

  ~Allocation() {
    if (space_ == CudaHostDeviceType::DEVICE) {
      releaseOnDevice(data_);
    } else {
      ::operator delete(data_, alignment_);
    }
  }

  CudaHostDeviceType space_;
  std::align_val_t alignment_;
  void* data_;
  std::atomic<std::size_t> owners_{1};
};

}  // namespace detail
VOTIVE_END_NAMESPACE
