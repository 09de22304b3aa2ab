// The CUDA runtime's answers, with its failures as Errors.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <votive/detail/runtime/throw_error.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail VOTIVE_DETAIL_UNSHARED {

inline const char* remedyFor(cudaError_t status) {
  switch (status) {
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return ". There is no usable GPU: check nvidia-smi, or build for the simulator (votive::sim)";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return ". Compile for this GPU, for example with -arch=native";
    case cudaErrorLaunchOutOfResources:
      return ". Use a smaller block, or give the kernel __launch_bounds__";
    case cudaErrorMemoryAllocation:
      return ". Ask for less, or free other memory";
    case cudaErrorDevicesUnavailable:
      return ". Another process has it, or its compute mode forbids it: check nvidia-smi";
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
      return ". A kernel stopped; a broken precondition is named on standard output. Otherwise "
             "build with -DVOTIVE_CHECKS or run compute-sanitizer";
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureImplicit:
    case cudaErrorStreamCaptureIsolation:
      return ". Give the call the capturing stream, or make it outside the capture";
    default:
      return "";
  }
}

[[noreturn]] VOTIVE_DETAIL_COLD inline void throwStatus(const char* call, cudaError_t status,
                                                        std::initializer_list<Words> doing = {}) {
  cudaGetLastError();  // reported here, so it must not resurface in the application's next check
  std::string text;
  for (const Words& words : doing) words.appendTo(text);
  throwError(call, {text.c_str(), cudaGetErrorString(status), " (", cudaGetErrorName(status), ")",
                    remedyFor(status)});
}

inline void check(const char* call, cudaError_t status) {
  if (status != cudaSuccess) throwStatus(call, status);
}

/// For clean-ups, which fail only once the context is gone: after main or a failed kernel.
inline void checkQuietly(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

inline int currentDevice(const char* call) {
  // Asking takes a fifteenth of the time of a small copy.
  static const bool kOnlyOne = [] {
    int count = 0;
    checkQuietly(cudaGetDeviceCount(&count));
    return count == 1;
  }();
  int device = 0;
  if (!kOnlyOne) check(call, cudaGetDevice(&device));
  return device;
}

inline int deviceAttribute(const char* call, cudaDeviceAttr attribute) {
  int value = 0;
  check(call, cudaDeviceGetAttribute(&value, attribute, currentDevice(call)));
  return value;
}

inline void checkAllocation(const char* call, cudaError_t status, std::size_t bytes,
                            const char* unit = "bytes") {
  if (status != cudaSuccess) throwStatus(call, status, {"allocating ", bytes, " ", unit, ": "});
}

}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
