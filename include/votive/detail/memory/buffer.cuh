// The counted elements under a SmartArray or an ArrayView, in either space.
#pragma once

#include <type_traits>
#include <votive/detail/arch/target.cuh>
#include <votive/detail/core/members.cuh>
#include <votive/detail/memory/allocation.cuh>
#include <votive/detail/memory/elements.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Copies share the elements. Those made in a kernel neither count nor free.
template <class T>
class Buffer {
  static_assert(movesAsBytes<T>(),
                "The elements of a SmartArray or an ArrayView must be trivially copyable, since "
                "they move as bytes.");

 public:
  Buffer() = default;

  /// Uninitialised.
  Buffer(const char* call, const Placement& placement, std::size_t size) : size_(size) {
    if (size == 0) return;
    allocation_ =
        Allocation::make(call, checkedBytes(call, size, sizeof(T)), alignof(T), placement);
    data_ = static_cast<T*>(allocation_->data());
  }

  VOTIVE_HOST_DEVICE Buffer(const Buffer& other)
      : data_(other.data_), size_(other.size_), allocation_(other.allocation_) {
    VOTIVE_DETAIL_ON_HOST(if (allocation_ != nullptr) allocation_->addOwner();)
  }

  VOTIVE_HOST_DEVICE Buffer(Buffer&& other) noexcept { swap(other); }

  VOTIVE_HOST_DEVICE Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }

  VOTIVE_HOST_DEVICE ~Buffer() {
    VOTIVE_DETAIL_ON_HOST(if (allocation_ != nullptr) allocation_->dropOwner();)
  }

  VOTIVE_HOST_DEVICE void swap(Buffer& other) noexcept {
    exchange(data_, other.data_);
    exchange(size_, other.size_);
    exchange(allocation_, other.allocation_);
  }

  VOTIVE_HOST_DEVICE T* data() const { return data_; }
  VOTIVE_HOST_DEVICE std::size_t size() const { return size_; }
  VOTIVE_HOST_DEVICE bool empty() const { return size_ == 0; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  std::size_t useCount() const { return empty() ? 0 : allocation_->owners(); }
  AccessType accessType() const { return empty() ? AccessType::none : allocation_->access(); }

  /// Only if there are elements.
  const Place& place() const { return allocation_->place(); }

  void initialise(const char* call) const {
    if (empty()) return;
    if (startsAsZeroBytes<T>()) {
      allocation_->zero(call, bytes());
    } else if (place().kind != MemoryKind::device) {
      detail::valueInitialise<T>(place().address, size_);
    } else {
      const Buffer staged(call, Placement{CudaHostDeviceType::HOST}, size_);
      detail::valueInitialise<T>(staged.data_, size_);
      detail::copyNow(call, place(), staged.place(), bytes());
    }
  }

 private:
  template <class U>
  VOTIVE_HOST_DEVICE static void exchange(U& a, U& b) {
    const U first = a;
    a = b;
    b = first;
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  Allocation* allocation_ = nullptr;
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
