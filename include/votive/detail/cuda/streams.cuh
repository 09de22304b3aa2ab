// The backend interface's streams and events on the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <votive/detail/cuda/capture_mode.cuh>
#include <votive/detail/cuda/default_stream.cuh>
#include <votive/detail/cuda/status.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail VOTIVE_DETAIL_UNSHARED {

inline cudaStream_t createStream(const char* call, bool blocking) {
  cudaStream_t stream = nullptr;
  check(call,
        cudaStreamCreateWithFlags(&stream, blocking ? cudaStreamDefault : cudaStreamNonBlocking));
  return stream;
}

inline void destroyStream(cudaStream_t stream) noexcept { checkQuietly(cudaStreamDestroy(stream)); }

inline void waitForStream(const char* call, cudaStream_t stream) {
  const auto mode = CaptureMode::ignoringOtherThreads();
  check(call, cudaStreamSynchronize(streamOfProgram(stream)));
}

inline bool isCapturing(const char* call, cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(call, cudaStreamIsCapturing(streamOfProgram(stream), &status));
  return status != cudaStreamCaptureStatusNone;
}

inline unsigned long long idOfStream(const char* call, cudaStream_t stream) {
  unsigned long long id = 0;
  check(call, cudaStreamGetId(streamOfProgram(stream), &id));
  return id;
}

inline void* createEvent(const char* call, bool timed) {
  cudaEvent_t event = nullptr;
  check(call, cudaEventCreateWithFlags(&event, timed ? cudaEventDefault : cudaEventDisableTiming));
  return event;
}

inline void destroyEvent(void* event) noexcept {
  checkQuietly(cudaEventDestroy(static_cast<cudaEvent_t>(event)));
}

inline void recordEvent(const char* call, void* event, cudaStream_t stream) {
  check(call, cudaEventRecord(static_cast<cudaEvent_t>(event), streamOfProgram(stream)));
}

inline void holdUntilEvent(const char* call, cudaStream_t stream, void* event) {
  check(call, cudaStreamWaitEvent(streamOfProgram(stream), static_cast<cudaEvent_t>(event), 0));
}

inline double secondsBetween(const char* call, void* start, void* stop) {
  const auto mode = CaptureMode::ignoringOtherThreads();
  check(call, cudaEventSynchronize(static_cast<cudaEvent_t>(stop)));
  float milliseconds = 0;
  check(call, cudaEventElapsedTime(&milliseconds, static_cast<cudaEvent_t>(start),
                                   static_cast<cudaEvent_t>(stop)));
  return 1e-3 * milliseconds;
}

}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
