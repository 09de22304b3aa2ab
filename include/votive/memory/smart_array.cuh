#pragma once

#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>
#include <votive/core/span.cuh>
#include <votive/detail/arch/target.cuh>
#include <votive/detail/core/index_check.cuh>
#include <votive/detail/memory/buffer.cuh>
#include <votive/detail/memory/elements.cuh>
#include <votive/memory/placement.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A reference-counted array on the host or the device. A copy within one space shares the
/// elements; a copy into the other space duplicates them. A kernel may take it by value, and its
/// copies there neither count nor free. A failure throws Error and leaves the array as it was. The
/// exception is a copy in place that the device abandons half way. Counting is thread-safe. Copies
/// and the release happen on the array's own device, whichever is current.
///
/// Calls that allocate take options, in any order: `noInit`, `pinned` (HOST), an AccessType
/// (DEVICE), and a stream, on which a DEVICE array is then allocated, copied and released. For a
/// HOST array, the copy that makes it follows that stream's work. New elements get only the options
/// of the call that makes them, and the AccessType is `none` unless given.
///
/// The release of pinned memory, or of memory shared with the CPU, always waits for the device.
///
///     votive::DeviceArray<int> counts(256);  // zeros
///     votive::HostArray<int> onHost = counts;
template <class T, CudaHostDeviceType Space = CudaHostDeviceType::HOST>
class SmartArray {
  static constexpr const char* kOutside = "index outside the SmartArray";
  static constexpr bool kOnHost = Space == CudaHostDeviceType::HOST;
  static constexpr auto kOtherSpace =
      kOnHost ? CudaHostDeviceType::DEVICE : CudaHostDeviceType::HOST;

 public:
  using type = T;
  using value_type = T;
  // NOLINTNEXTLINE(readability-identifier-naming)
  static constexpr CudaHostDeviceType hostOrDevice = Space;

  SmartArray() = default;

  /// `count` value-initialised elements.
  template <class... Options>
  explicit SmartArray(std::size_t count, const Options&... options)
      : SmartArray(detail::placementOf<Space>(options...), count) {
    if constexpr (!detail::kAmong<NoInit, Options...>) buffer_.initialise(detail::kSmartArray);
  }

  /// A copy of a range of host elements.
  template <class Iterator, class = typename std::iterator_traits<Iterator>::iterator_category,
            class... Options>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): by value, so that arrays decay
  SmartArray(Iterator first, Iterator last, const Options&... options)
      : SmartArray(fromRange(first, last, options...)) {}

  SmartArray(std::initializer_list<T> elements) : SmartArray(elements.begin(), elements.end()) {}

  /// A copy of the elements in the other space.
  SmartArray(const SmartArray<T, kOtherSpace>& other) : SmartArray() { newAssign(other); }

  /// A copy of a contiguous host container or a Thrust vector; or, with options, of any SmartArray.
  template <class Source, class... Options, class = detail::ContainedIn<const Source>,
            class = std::enable_if_t<!detail::kIsSmartArray<Source> || sizeof...(Options) != 0>>
  explicit SmartArray(const Source& source, const Options&... options) : SmartArray() {
    newAssign(source, options...);
  }

  template <class Source, class = detail::ContainedIn<const Source>,
            class = std::enable_if_t<!detail::kIsSmartArray<Source>>>
  SmartArray& operator=(const Source& source) {
    newAssign(source);
    return *this;
  }

  VOTIVE_HOST_DEVICE void swap(SmartArray& other) noexcept { buffer_.swap(other.buffer_); }

  /// Lets go of the elements, which other owners keep, and makes new ones.
  template <class... Options>
  void newArray(std::size_t count, const Options&... options) {
    *this = SmartArray(count, options...);
  }

  /// Lets go of the elements, and makes a copy of those of a SmartArray or a container.
  template <class Source, class... Options>
  void newAssign(const Source& source, const Options&... options) {
    newAssign<detail::spaceOf<Source>()>(source, options...);
  }

  /// The same for a source that lies in `From`, such as a Span of device memory.
  template <CudaHostDeviceType From, class Source, class... Options>
  void newAssign(const Source& source, const Options&... options) {
    const detail::Placement placement = detail::placementOf<Space>(options...);
    SmartArray copy(placement, static_cast<std::size_t>(std::size(source)));
    if (placement.stream && !copy.empty() && copy.place().kind != detail::MemoryKind::device) {
      detail::waitForStream(detail::kSmartArray, placement.stream->get());
    }
    copy.copyFrom<From>(source);
    swap(copy);
  }

  /// Overwrites the elements, for all their owners, from a source of the same size.
  template <class Source>
  void copyFrom(const Source& source) const {
    copyFrom<detail::spaceOf<Source>()>(source);
  }

  template <CudaHostDeviceType From, class Source>
  void copyFrom(const Source& source) const {
    if (!takes(static_cast<std::size_t>(std::size(source)))) return;
    detail::copyNow(detail::kSmartArray, place(), placeOf<From>(source), buffer_.bytes());
  }

  /// The same on a stream. Either array may be dropped at once, but the host must leave their
  /// elements alone until the stream has done the copy. It is ordered with each array's own stream.
  /// It waits for the copy if one end is pageable, if neither is in device memory, or if one
  /// belongs to a device that is not current.
  template <CudaHostDeviceType From>
  void copyFromAsync(const SmartArray<T, From>& source, AnyStream stream) const {
    if (!takes(source.size())) return;
    detail::copyLater(detail::kSmartArray, place(), source.place(), buffer_.bytes(), stream.handle);
  }

  VOTIVE_HOST_DEVICE T* data() const { return buffer_.data(); }
  VOTIVE_HOST_DEVICE std::size_t size() const { return buffer_.size(); }
  VOTIVE_HOST_DEVICE bool empty() const { return buffer_.empty(); }

  /// The number of arrays on the host that share the elements, or 0 if there are none.
  std::size_t useCount() const { return buffer_.useCount(); }

  /// The device that was current when the elements were made, unless they are pageable or none.
  std::optional<int> device() const {
    if (empty() || place().kind == detail::MemoryKind::pageable) return std::nullopt;
    return place().device;
  }

  bool isPinned() const { return !empty() && place().kind == detail::MemoryKind::pinned; }

  /// Never `automatic`, but what that meant.
  AccessType accessType() const { return buffer_.accessType(); }

  /// For code that runs where the elements lie. With VOTIVE_CHECKS, a bad index is reported.
  VOTIVE_HOST_DEVICE T& operator[](std::size_t index) const {
    detail::expect(index < size(), kOutside, {"index", index}, {"size", size()});
    return data()[index];
  }

  /// In any build, prints a bad index and then throws std::out_of_range, or stops the kernel.
  VOTIVE_HOST_DEVICE T& at(std::size_t index) const {
    detail::checkIndex(kOutside, index, size());
    VOTIVE_DETAIL_ON_HOST(if (!kOnHost) return hostSpan()[index];)
    return data()[index];
  }

  /// One element, copied from wherever it lies.
  auto getToHost(std::size_t index) const {
    detail::expect(index < size(), kOutside, {"index", index}, {"size", size()});
    detail::Place element = place();
    element.address = static_cast<T*>(element.address) + index;
    detail::BitsOf<T> value{};
    detail::copyNow(detail::kSmartArray, detail::Place{std::addressof(value)}, element, sizeof(T));
    return detail::bitCast<T>(value);
  }

  auto getToHostWithIndexCheck(std::size_t index) const {
    detail::checkIndex(kOutside, index, size());
    return getToHost(index);
  }

  /// The elements for the CPU. A DEVICE array must be shared with it, and waits for its stream.
  Span<T> hostSpan() const {
    if (empty()) return {};
    if (place().kind == detail::MemoryKind::device) {
      detail::throwError(
          detail::kSmartArray,
          {"the host cannot reach device memory. Use getToHost, copy the array to the host, "
           "or allocate it with an AccessType"});
    }
    place().waitForWork(detail::kSmartArray);
    return {static_cast<T*>(place().address), size()};
  }

  VOTIVE_HOST_DEVICE operator Span<T>() const { return {data(), size()}; }
  VOTIVE_HOST_DEVICE operator Span<const T>() const { return {data(), size()}; }

  T* begin() const {
    static_assert(kOnHost, "Only a HOST array has iterators: copy this one to the host first.");
    return data();
  }

  T* end() const { return begin() + size(); }

 private:
  template <class, CudaHostDeviceType>
  friend class SmartArray;

  SmartArray(const detail::Placement& placement, std::size_t count)
      : buffer_(detail::kSmartArray, placement, count) {}

  const detail::Place& place() const { return buffer_.place(); }

  /// Whether there is anything to copy from a source of `count` elements.
  bool takes(std::size_t count) const {
    if (count == size()) return !empty();
    detail::throwError(detail::kSmartArray, {"cannot copy ", count, " elements over ", size(),
                                             ". Assign to change the size"});
  }

  template <CudaHostDeviceType From, class Source>
  static detail::Place placeOf(const Source& source) {
    static_assert(std::is_same_v<const detail::ContainedIn<const Source>, const T>,
                  "The source has another element type. To convert, pass its begin() and end().");
    if constexpr (detail::kIsSmartArray<Source>) {
      static_assert(Source::hostOrDevice == From, "The source does not lie in the space named.");
      return static_cast<const SmartArray<T, Source::hostOrDevice>&>(source).place();
    } else {
      const auto elements = detail::spanOf(source, detail::kSmartArray);
      void* const address = const_cast<void*>(static_cast<const void*>(elements.data()));
      if (address == nullptr) {
        detail::throwError(detail::kSmartArray, {"the source is a null pointer, but not empty"});
      }
      if constexpr (From == CudaHostDeviceType::HOST) return {address};
      return {address, detail::MemoryKind::device, detail::currentDevice(detail::kSmartArray),
              true};
    }
  }

  template <class Iterator, class... Options>
  static SmartArray fromRange(const Iterator& first, const Iterator& last,
                              const Options&... options) {
    using Category = typename std::iterator_traits<Iterator>::iterator_category;
    if constexpr (!std::is_base_of_v<std::forward_iterator_tag, Category>) {
      const std::vector<T> counted(first, last);
      return fromRange(counted.begin(), counted.end(), options...);
    } else {
      const auto count = static_cast<std::size_t>(std::distance(first, last));
      if constexpr (detail::kContiguous<Iterator, T>) {
        return SmartArray(Span<const T>(count != 0 ? std::addressof(*first) : nullptr, count),
                          options...);
      } else if constexpr (kOnHost) {
        SmartArray array(count, noInit, options...);
        std::uninitialized_copy(first, last, array.data());
        return array;
      } else {
        return SmartArray(SmartArray<T>(first, last), options...);
      }
    }
  }

  // Not a base, which would bring the names in `detail` into the lookup of the user's calls.
  detail::Buffer<T> buffer_;
};

/// A SmartArray in the device's memory.
template <class T>
using DeviceArray = SmartArray<T, CudaHostDeviceType::DEVICE>;

/// A SmartArray in the host's memory.
template <class T>
using HostArray = SmartArray<T, CudaHostDeviceType::HOST>;

VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
