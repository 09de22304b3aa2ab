#pragma once

#include <votive/runtime/backend.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Uninitialised device memory for the work that a stream is given while this object lives.
template <class T>
class Scratch {
 public:
  Scratch(const char* call, std::size_t count, cudaStream_t stream)
      : data_(static_cast<T*>(allocateOnStream(call, maxOf(count, 1) * sizeof(T), stream))),
        stream_(stream) {}

  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  ~Scratch() { detail::releaseOnStream(data_, stream_); }

  T* data() const { return data_; }

 private:
  T* data_;
  cudaStream_t stream_;
};

/// Waits for the stream.
template <class T>
T readOnStream(const char* call, const T* onDevice, cudaStream_t stream) {
  T value{};
  detail::copyOnStream(call, __builtin_addressof(value), onDevice, sizeof(T), stream);
  detail::waitForStream(call, stream);
  return value;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
