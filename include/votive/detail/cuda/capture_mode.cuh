#pragma once

#include <cuda_runtime_api.h>

#include <votive/detail/cuda/status.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail VOTIVE_DETAIL_UNSHARED {

/// While any thread captures a graph in global mode, CUDA refuses every thread's allocations and
/// waits, and ends that capture. For its scope, this lets the calling thread go on.
class CaptureMode {
 public:
  /// For calls that a graph would miss, which this thread's own capture still refuses.
  static CaptureMode ignoringOtherThreads() {
    return CaptureMode(cudaStreamCaptureModeThreadLocal);
  }

  /// For calls that no capture need fear.
  static CaptureMode ignoringAll() { return CaptureMode(cudaStreamCaptureModeRelaxed); }

  CaptureMode(const CaptureMode&) = delete;
  CaptureMode& operator=(const CaptureMode&) = delete;

  ~CaptureMode() {
    if (changed_) exchange();
  }

 private:
  explicit CaptureMode(cudaStreamCaptureMode mode) : other_(mode), changed_(exchange()) {
    if (changed_ && other_ == cudaStreamCaptureModeRelaxed)
      changed_ = !exchange();  // never tighten
  }

  bool exchange() {
    const cudaError_t status = cudaThreadExchangeStreamCaptureMode(&other_);
    checkQuietly(status);
    return status == cudaSuccess;
  }

  cudaStreamCaptureMode other_;
  bool changed_;
};

}  // namespace detail VOTIVE_DETAIL_UNSHARED
VOTIVE_END_NAMESPACE
