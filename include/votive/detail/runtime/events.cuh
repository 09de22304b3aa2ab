// Events, and the order that they put streams in.
#pragma once

#include <memory>
#include <votive/runtime/backend.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

using Event = std::unique_ptr<void, void (*)(void*)>;

inline Event makeEvent(const char* call, bool timed = false) {
  return {createEvent(call, timed), destroyEvent};
}

/// For a call that a graph cannot replay. Unlike CUDA's own refusal, this leaves the capture valid.
inline void refuseCapture(const char* call, cudaStream_t stream, const char* remedy) {
  if (isCapturing(call, stream)) throwError(call, {"the stream is capturing a graph. ", remedy});
}

/// Makes the work to come on `later` follow all that `earlier` holds now. The host does not wait.
inline void orderStreams(const char* call, cudaStream_t earlier, cudaStream_t later,
                         const Event& event) {
  recordEvent(call, event.get(), earlier);
  holdUntilEvent(call, later, event.get());
}

}  // namespace detail
VOTIVE_END_NAMESPACE
