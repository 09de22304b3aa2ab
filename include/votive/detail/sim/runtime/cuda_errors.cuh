// The CUDA runtime's error codes on the simulator, and how its exceptions become them.
#pragma once

#include <cstdio>
#include <exception>
#include <utility>
#include <votive/runtime/backend.cuh>

#include <votive/detail/util/hide_macros.cuh>

#define VOTIVE_DETAIL_ERRORS(X)                                                           \
  X(cudaSuccess, 0, "no error")                                                           \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                         \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                        \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                             \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")             \
  X(cudaErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable") \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                        \
  X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                         \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                       \
  X(cudaErrorNotReady, 600, "device not ready")                                           \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                            \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")     \
  X(cudaErrorUnknown, 999, "unknown error")

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names

#define VOTIVE_DETAIL_ENUMERATOR(name, number, text) name = (number),
enum cudaError { VOTIVE_DETAIL_ERRORS(VOTIVE_DETAIL_ENUMERATOR) };
using cudaError_t = cudaError;

// NOLINTEND(readability-identifier-naming)

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

struct ErrorWords {
  cudaError_t code;
  const char* name;
  const char* text;
};

inline ErrorWords wordsFor(cudaError_t code) {
#define VOTIVE_DETAIL_WORDS(name, number, text) {name, #name, text},
  static constexpr ErrorWords kAll[] = {VOTIVE_DETAIL_ERRORS(VOTIVE_DETAIL_WORDS)};
  for (const ErrorWords& words : kAll) {
    if (words.code == code) return words;
  }
  return {code, "unrecognized error code", "unrecognized error code"};
}

#undef VOTIVE_DETAIL_ERRORS
#undef VOTIVE_DETAIL_ENUMERATOR
#undef VOTIVE_DETAIL_WORDS

inline thread_local cudaError_t lastError = cudaSuccess;

/// One call of the CUDA runtime, as a chain of steps. The first that fails gives its code to the
/// call and skips the rest. A code says little, so the simulator's own message is printed.
class RuntimeCall {
 public:
  explicit RuntimeCall(const char* name) : name_(name) {}

  operator cudaError_t() const { return status_; }

  RuntimeCall& require(bool holds, cudaError_t failure = cudaErrorInvalidValue) {
    if (status_ == cudaSuccess && !holds) lastError = status_ = failure;
    return *this;
  }

  /// `step` takes the call's name.
  template <class Step>
  RuntimeCall& attempt(cudaError_t failure, Step step) {
    try {
      if (status_ == cudaSuccess) step(name_);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      require(false, failure);
    }
    return *this;
  }

  RuntimeCall& needDevice() {
    return attempt(cudaErrorNoDevice, deviceCount)
        .attempt(cudaErrorDevicesUnavailable, workingDevice);
  }

  RuntimeCall& needStream(cudaStream_t stream) {
    return needDevice().attempt(cudaErrorInvalidResourceHandle,
                                [=](const char* call) { enqueue(call, stream, nullptr); });
  }

  RuntimeCall& waitFor(cudaStream_t stream) {
    return attempt(cudaErrorLaunchFailure, [=](const char* call) { waitForStream(call, stream); });
  }

 private:
  const char* name_;
  cudaError_t status_ = cudaSuccess;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

inline cudaError_t cudaPeekAtLastError() { return votive::detail::simulator::lastError; }

inline cudaError_t cudaGetLastError() {
  return std::exchange(votive::detail::simulator::lastError, cudaSuccess);
}

inline const char* cudaGetErrorName(cudaError_t code) {
  return votive::detail::simulator::wordsFor(code).name;
}

inline const char* cudaGetErrorString(cudaError_t code) {
  return votive::detail::simulator::wordsFor(code).text;
}

#include <votive/detail/util/restore_macros.cuh>
