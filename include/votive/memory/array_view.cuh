#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <votive/core/span.cuh>
#include <votive/detail/memory/view_storage.cuh>
#include <votive/memory/placement.cuh>
#include <votive/memory/transfers.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Elements that move between the host and the current device as they are needed. Each access says
/// what it will do, waits for the work that conflicts with that, and copies only what is stale. Its
/// span is good until the next access to that range from elsewhere. Copies and sections of a view
/// share its state, and the last of them writes wrapped data back. For the host only.
///
/// A failed access throws and loses nothing. If the last view fails to write back, it says so on
/// standard error. Copies run on the view's own stream, and are done when the access returns. With
/// work pending on more than 64 streams, waiting for the oldest waits for the whole device.
///
///     votive::ArrayView<float> view(hostVector);
///     votive::launch({blocks, 256, 0, stream}, scale, view.deviceReadWrite(stream));
///     const float first = view.hostRead()[0];
template <class T>
class ArrayView {
  using Element = std::remove_const_t<T>;
  using Storage = detail::ViewStorage<Element>;

 public:
  using element_type = T;
  using value_type = Element;

  ArrayView() = default;

  /// Owns `count` value-initialised elements. The options are an AccessType, by default
  /// `automatic`; `noInit`; and `pinned`, for the host's copy.
  template <class... Options>
  explicit ArrayView(std::size_t count, const Options&... options) : size_(count) {
    static_assert((detail::kAmong<Options, AccessType, NoInit, Pinned> && ...),
                  "A view's options are an AccessType, votive::noInit and votive::pinned. Streams "
                  "go to its accesses.");
    if (count == 0) return;
    detail::Placement placement{CudaHostDeviceType::HOST};
    placement.access = AccessType::automatic;
    (placement.take(options), ...);
    storage_ = std::make_shared<Storage>(count, placement,
                                         std::bool_constant<!detail::kAmong<NoInit, Options...>>{});
  }

  /// Wraps host data, which must stay in place until the last view of it has gone. Two views that
  /// wrap it separately know nothing of each other. Kernels use pinned or managed data in place
  /// unless you pass `none`. They use pageable data in place if they can reach it and `access` does
  /// not resolve to `none`. Otherwise they get a mirror.
  ///
  /// Without DeviceInfo::concurrentManagedAccess (Windows, many Jetsons, before sm_60), a host
  /// access to managed data waits for the whole device. Its span is good only until the next
  /// launch.
  ArrayView(T* data, std::size_t count, AccessType access = AccessType::automatic) {
    wrap(data, count, access, {});
  }

  /// The same for a contiguous container. A SmartArray's elements are kept alive.
  template <class Container, class Contained = detail::ContainedIn<Container>>
  explicit ArrayView(Container&& container, AccessType access = AccessType::automatic) {
    using Plain = std::remove_cv_t<std::remove_reference_t<Container>>;
    static_assert(
        detail::kAmong<Contained, T, Element>,
        "A view has its data's element type, and is ArrayView<const T> if that is const.");
    static_assert(detail::spaceOf<Plain>() == CudaHostDeviceType::HOST,
                  "A view wraps data on the host.");
    static_assert(std::is_lvalue_reference_v<Container> || detail::kIsSmartArray<Plain> ||
                      std::is_same_v<Plain, Span<Contained>>,
                  "A view cannot wrap a temporary container, whose elements would be gone.");
    if constexpr (detail::kIsSmartArray<Plain>) {
      wrap(container.data(), container.size(), access, container);
    } else {
      const auto elements = detail::spanOf(container, detail::kArrayView);
      wrap(elements.data(), elements.size(), access, {});
    }
  }

  /// Adds const.
  template <class U, class = std::enable_if_t<std::is_same_v<const U, T> && !std::is_const_v<U>>>
  ArrayView(const ArrayView<U>& other)
      : storage_(other.storage_), offset_(other.offset_), size_(other.size_) {}

  std::size_t size() const { return storage_ ? size_ : 0; }
  bool empty() const { return size() == 0; }

  /// The `count` elements from `offset` on.
  ArrayView section(std::size_t offset, std::size_t count) const {
    if (offset > size() || count > size() - offset) {
      detail::throwError(detail::kArrayView, {"a section of ", count, " elements from ", offset,
                                              " on does not fit in ", size()});
    }
    ArrayView part = *this;
    part.offset_ += offset;
    part.size_ = count;
    return part;
  }

  /// For work that goes on `stream`. A Write discards the elements, so it must set them all. If its
  /// kernel then never runs, call refresh(), or garbage is written back. A kernel that reads and
  /// writes one range needs a ReadWrite, not a Read and a Write. Throws Error if the view's device
  /// is not current.
  Span<const T> deviceRead(const StreamRef& stream = {}) const { return onDevice(kRead, stream); }
  Span<T> deviceWrite(const StreamRef& stream = {}) const { return onDevice(writing(), stream); }
  Span<T> deviceReadWrite(const StreamRef& stream = {}) const {
    return onDevice(writing(true), stream);
  }

  Span<const T> hostRead() const { return onHost(kRead); }
  Span<T> hostWrite() const { return onHost(writing()); }
  Span<T> hostReadWrite() const { return onHost(writing(true)); }

  /// Waits for all work on the elements, and writes the device's changes back now.
  void synchronize() const {
    if (!empty()) storage_->coherence().synchronize(range());
  }

  /// Says that the host's data changed behind the view. It replaces what the device holds.
  void refresh() const { onHost({false, true}); }

  /// Whether host and device use one memory, so that nothing is ever copied.
  bool isShared() const { return storage_ && storage_->coherence().sides().shared; }

  Transfers transfers() const { return storage_ ? storage_->coherence().transfers() : Transfers{}; }

 private:
  template <class>
  friend class ArrayView;

  static constexpr detail::Intent kRead{true, false};

  static constexpr detail::Intent writing(bool reads = false) {
    static_assert(!std::is_const_v<T>, "A view of const elements can only be read.");
    return {reads, true};
  }

  void wrap(T* data, std::size_t count, AccessType access, SmartArray<Element> owner) {
    if (count == 0) return;
    storage_ =
        std::make_shared<Storage>(const_cast<Element*>(data), count, access, std::move(owner));
    size_ = count;
  }

  detail::ByteRange range() const { return {offset_ * sizeof(T), (offset_ + size_) * sizeof(T)}; }

  Span<T> onDevice(detail::Intent intent, const StreamRef& stream) const {
    if (empty()) return {};
    storage_->coherence().forDevice(range(), intent, stream);
    return {static_cast<T*>(storage_->coherence().sides().onDevice) + offset_, size_};
  }

  Span<T> onHost(detail::Intent intent) const {
    if (empty()) return {};
    storage_->coherence().forHost(range(), intent);
    return {static_cast<T*>(storage_->coherence().sides().onHost) + offset_, size_};
  }

  std::shared_ptr<Storage> storage_;
  std::size_t offset_ = 0;
  std::size_t size_ = 0;
};

template <class Container, class Contained = detail::ContainedIn<Container>>
ArrayView(Container&&, AccessType = AccessType::automatic) -> ArrayView<Contained>;

VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
