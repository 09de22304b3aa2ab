// The CUDA runtime's streams and events on the simulator.
#pragma once

#include <votive/detail/runtime/events.cuh>
#include <votive/detail/sim/runtime/cuda_errors.cuh>
#include <votive/runtime/stream.cuh>

#include <votive/detail/util/hide_macros.cuh>

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names

inline constexpr unsigned cudaStreamDefault = 0;
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventDefault = 0;
inline constexpr unsigned cudaEventBlockingSync = 1;
inline constexpr unsigned cudaEventDisableTiming = 2;

using cudaEvent_t = struct CUevent_st*;

struct CUevent_st {
  votive::detail::Event handle;
  bool timed;

  /// Null until it is recorded.
  const votive::detail::SimulatedEvent& task() const {
    return *static_cast<votive::detail::SimulatedEvent*>(handle.get());
  }
};

// NOLINTEND(readability-identifier-naming)

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(stream != nullptr && flags <= cudaStreamNonBlocking)
      .needDevice()
      .attempt(cudaErrorMemoryAllocation,
               [=](const char* call) { *stream = createStream(call, flags == cudaStreamDefault); });
}

inline cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

inline cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(stream != nullptr, cudaErrorInvalidResourceHandle)
      .attempt(cudaErrorUnknown, [=](const char* /*call*/) { destroyStream(stream); });
}

inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return votive::detail::simulator::RuntimeCall(__func__).needDevice().waitFor(stream);
}

/// The queries wait, since work runs only when something does, and a polling loop has to end.
inline cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

inline cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(flags == 0)
      .require(event != nullptr, cudaErrorInvalidResourceHandle)
      .attempt(cudaErrorInvalidResourceHandle,
               [=](const char* call) { holdUntilEvent(call, stream, event->handle.get()); });
}

inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(event != nullptr && flags <= (cudaEventBlockingSync | cudaEventDisableTiming))
      .needDevice()
      .attempt(cudaErrorMemoryAllocation, [=](const char* call) {
        *event = new CUevent_st{makeEvent(call), (flags & cudaEventDisableTiming) == 0};
      });
}

inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = cudaEventDefault) {
  return cudaEventCreateWithFlags(event, flags);
}

inline cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return votive::detail::simulator::RuntimeCall(__func__)
      .require(event != nullptr, cudaErrorInvalidResourceHandle)
      .attempt(cudaErrorUnknown, [=](const char* /*call*/) { delete event; });
}

inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr) {
  using namespace votive::detail;
  return simulator::RuntimeCall(__func__)
      .require(event != nullptr, cudaErrorInvalidResourceHandle)
      .attempt(cudaErrorInvalidResourceHandle,
               [=](const char* call) { recordEvent(call, event->handle.get(), stream); });
}

inline cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  using namespace votive::detail::simulator;
  return RuntimeCall(__func__)
      .require(event != nullptr, cudaErrorInvalidResourceHandle)
      .attempt(cudaErrorLaunchFailure,
               [=](const char* call) { Queues::instance().waitForTask(call, event->task()); });
}

inline cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  using namespace votive::detail;
  const auto timed = [](cudaEvent_t event) {
    return event != nullptr && event->timed && event->task() != nullptr;
  };
  if (timed(start) && timed(stop) && !(start->task()->done && stop->task()->done)) {
    return cudaErrorNotReady;  // which CUDA does not keep as the last error
  }
  return simulator::RuntimeCall(__func__)
      .require(milliseconds != nullptr)
      .require(timed(start) && timed(stop), cudaErrorInvalidResourceHandle)
      .attempt(cudaErrorLaunchFailure, [=](const char* call) {
        const double seconds = secondsBetween(call, start->handle.get(), stop->handle.get());
        *milliseconds = static_cast<float>(1000 * seconds);
      });
}

#include <votive/detail/util/restore_macros.cuh>
