// CUB takes the calling thread's last CUDA error for its own, and clears it.
#pragma once

#include <thread>
#include <votive/detail/runtime/events.cuh>
#include <votive/runtime/stream.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

#if !defined(VOTIVE_SIMULATOR)

/// Checks `queue(stream)`, a call of CUB, and leaves an earlier error for the application to read.
/// CUDA cannot put an error back, so while one is pending a new thread makes the call. It gets a
/// new stream too, since `stream` may be this thread's own.
template <class Queue>
void callCub(const char* call, cudaStream_t stream, Queue queue) {
  if (cudaPeekAtLastError() == cudaSuccess) return check(call, cudaError_t{queue(stream)});

  const int device = currentDevice(call);
  const Stream aside = Stream::nonBlocking();
  const Event event = makeEvent(call);
  orderStreams(call, stream, aside, event);
  cudaError_t status = cudaSuccess;
  std::thread([&] {
    const auto mode = CaptureMode::ignoringAll();
    status = cudaSetDevice(device);
    if (status == cudaSuccess) status = queue(cudaStream_t{aside});
  }).join();
  orderStreams(call, aside, stream, event);
  check(call, status);
}

#endif

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
