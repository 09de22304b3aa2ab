#pragma once

#include <initializer_list>
#include <iterator>
#include <memory>
#include <type_traits>
#include <vector>
#include <votive/arch/target.cuh>
#include <votive/core/span.cuh>
#include <votive/memory/allocation.cuh>
#include <votive/runtime/backend.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A reference-counted array on the host or the device. A copy within one space shares the
/// elements; a copy into the other space duplicates them. A kernel may take it by value, and its
/// copies there neither count nor free. A failure throws Error and leaves the array as it was.
///
///     votive::SmartArray<int, votive::CudaHostDeviceType::DEVICE> counts(256);  // zeros
///     votive::SmartArray<int> onHost = counts;
template <class T, CudaHostDeviceType Space = CudaHostDeviceType::HOST>
class SmartArray {
  static_assert(std::is_trivially_copyable_v<T>,
                "SmartArray's elements must be trivially copyable, since they move as bytes.");

  static constexpr bool kOnHost = Space == CudaHostDeviceType::HOST;
  static constexpr auto kOtherSpace =
      kOnHost ? CudaHostDeviceType::DEVICE : CudaHostDeviceType::HOST;

 public:
  using type = T;
  using value_type = T;
  static constexpr CudaHostDeviceType hostOrDevice =
      Space;  // NOLINT(readability-identifier-naming)

  SmartArray() = default;

  /// `size` value-initialised elements.
  explicit SmartArray(std::size_t size) : SmartArray(Uninitialised{}, size) {
    if constexpr (kOnHost) {
      std::uninitialized_value_construct_n(data_, size);
    } else if constexpr (kStartsAsZeroBytes) {
      if (size != 0) detail::zeroOnDevice(detail::kSmartArray, data_, size * sizeof(T));
    } else {
      copyFrom(SmartArray<T>(size).data());
    }
  }

  /// A copy of a range of host elements.
  template <class Iterator, class = typename std::iterator_traits<Iterator>::iterator_category>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): by value, so that arrays decay
  SmartArray(Iterator first, Iterator last) : SmartArray(fromRange(first, last)) {}

  SmartArray(std::initializer_list<T> elements) : SmartArray(elements.begin(), elements.end()) {}

  /// A copy of the elements in the other space.
  SmartArray(const SmartArray<T, kOtherSpace>& other) : SmartArray(Uninitialised{}, other.size()) {
    copyFrom(other.data());
  }

  VOTIVE_HOST_DEVICE SmartArray(const SmartArray& other)
      : data_(other.data_), size_(other.size_), allocation_(other.allocation_) {
    VOTIVE_DETAIL_ON_HOST(if (allocation_ != nullptr) allocation_->addOwner();)
  }

  VOTIVE_HOST_DEVICE SmartArray(SmartArray&& other) noexcept { swap(other); }

  VOTIVE_HOST_DEVICE SmartArray& operator=(SmartArray other) noexcept {
    swap(other);
    return *this;
  }

  VOTIVE_HOST_DEVICE ~SmartArray() {
    VOTIVE_DETAIL_ON_HOST(if (allocation_ != nullptr) allocation_->dropOwner();)
  }

  VOTIVE_HOST_DEVICE void swap(SmartArray& other) noexcept {
    exchange(data_, other.data_);
    exchange(size_, other.size_);
    exchange(allocation_, other.allocation_);
  }

  VOTIVE_HOST_DEVICE T* data() const { return data_; }
  VOTIVE_HOST_DEVICE std::size_t size() const { return size_; }
  VOTIVE_HOST_DEVICE bool empty() const { return size_ == 0; }

  /// For code that runs where the elements lie. With VOTIVE_CHECKS, a bad index is reported.
  VOTIVE_HOST_DEVICE T& operator[](std::size_t index) const {
    detail::expect(index < size_, "index outside the SmartArray", {"index", index},
                   {"size", size_});
    return data_[index];
  }

  VOTIVE_HOST_DEVICE operator Span<T>() const { return {data_, size_}; }
  VOTIVE_HOST_DEVICE operator Span<const T>() const { return {data_, size_}; }

  T* begin() const {
    static_assert(kOnHost, "Only a HOST array has iterators: copy this one to the host first.");
    return data_;
  }

  T* end() const { return begin() + size_; }

  /// The number of arrays on the host that share the elements, or 0 if there are none.
  std::size_t useCount() const { return allocation_ != nullptr ? allocation_->owners() : 0; }

 private:
  template <class, CudaHostDeviceType>
  friend class SmartArray;

  struct Uninitialised {};

  // A struct may hide a pointer to member, whose null is not zero bytes.
  static constexpr bool kStartsAsZeroBytes = std::is_arithmetic_v<T> || std::is_enum_v<T>;

  SmartArray(Uninitialised /*tag*/, std::size_t size) : size_(size) {
    if (size == 0) return;
    allocation_ = detail::Allocation::make<T>(Space, size);
    data_ = static_cast<T*>(allocation_->data());
  }

  template <class Iterator>
  static SmartArray fromRange(const Iterator& first, const Iterator& last) {
    using Category = typename std::iterator_traits<Iterator>::iterator_category;
    if constexpr (!std::is_base_of_v<std::forward_iterator_tag, Category>) {
      const std::vector<T> counted(first, last);
      return fromRange(counted.begin(), counted.end());
    } else {
      using Host = SmartArray<T>;
      Host host(typename Host::Uninitialised{},
                static_cast<std::size_t>(std::distance(first, last)));
      std::uninitialized_copy(first, last, host.data());
      return host;
    }
  }

  /// Fills this array from the other space.
  void copyFrom(const T* elements) {
    if (size_ == 0) return;
    detail::copyBytes(detail::kSmartArray, data_, elements, size_ * sizeof(T),
                      kOnHost ? detail::Direction::toHost : detail::Direction::toDevice);
  }

  template <class U>
  VOTIVE_HOST_DEVICE static void exchange(U& a, U& b) {
    const U first = a;
    a = b;
    b = first;
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  detail::Allocation* allocation_ = nullptr;
};

VOTIVE_END_NAMESPACE
