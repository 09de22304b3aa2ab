#pragma once

#include <memory>
#include <type_traits>
#include <utility>
#include <votive/runtime/any_stream.cuh>
#include <votive/runtime/backend.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A stream on the current device, on either backend. It converts to `cudaStream_t`. Copies share
/// it, and so do the arrays and views that use it; the last one destroys it, without waiting.
///
///     votive::Stream stream;
///     votive::launch({blocks, 256, 0, stream}, kernel, data);
///     stream.synchronize();
class Stream {
 public:
  /// As from cudaStreamCreate: this stream and the default stream wait for each other.
  Stream() : Stream(create(true)) {}

  /// A stream that runs beside the default stream.
  static Stream nonBlocking() { return create(false); }

  /// A stream that the caller owns, and promises to keep while any array or view knows it.
  static Stream borrow(cudaStream_t stream) {
    return Stream(Handle(stream, [](cudaStream_t /*stream*/) {}));
  }

  operator cudaStream_t() const { return handle_.get(); }

  /// Waits for its work. Throws Error if a kernel failed.
  void synchronize() const { detail::waitForStream("votive::Stream::synchronize", *this); }

 private:
  friend class StreamRef;
  using Handle = std::shared_ptr<std::remove_pointer_t<cudaStream_t>>;

  explicit Stream(Handle handle) : handle_(std::move(handle)) {}

  static Stream create(bool blocking) {
    return Stream(Handle(detail::createStream("votive::Stream", blocking), detail::destroyStream));
  }

  Handle handle_;
};

/// The parameter type of calls that remember a stream. It keeps a Stream alive, and takes a
/// `cuda::stream_ref` or anything else that converts to `cudaStream_t` as it is. By default it is
/// the default stream.
class StreamRef {
 public:
  StreamRef(cudaStream_t stream = nullptr) : handle_(Stream::Handle(), stream) {}
  StreamRef(const Stream& stream) : handle_(stream.handle_) {}

  template <class Other,
            class = std::enable_if_t<std::is_class_v<Other> && !std::is_base_of_v<Stream, Other> &&
                                     !std::is_base_of_v<StreamRef, Other> &&
                                     std::is_convertible_v<const Other&, AnyStream>>>
  StreamRef(const Other& stream) : StreamRef(AnyStream(stream).handle) {}

  cudaStream_t get() const { return handle_.get(); }

  /// Whether the stream is sure to exist for as long as this does.
  bool lasts() const { return handle_ == nullptr || handle_.use_count() != 0; }

 private:
  Stream::Handle handle_;
};

VOTIVE_END_NAMESPACE
