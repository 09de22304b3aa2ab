// backend.cuh on the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <memory>
#include <string>
#include <votive/runtime/backend.cuh>
#include <votive/runtime/error.cuh>
#include <votive/runtime/launch_config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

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
      return ". Ask for less, or free other device memory";
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
      return ". A kernel stopped; a broken precondition is named on standard output. Otherwise "
             "build with -DVOTIVE_CHECKS or run compute-sanitizer";
    default:
      return "";
  }
}

inline void check(const char* call, cudaError_t status, const std::string& doing = {}) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // reported here, so it must not resurface in the application's next check
  throw Error(call, doing + cudaGetErrorString(status) + " (" + cudaGetErrorName(status) + ")" +
                        remedyFor(status));
}

inline int currentDevice(const char* call) {
  int device = 0;
  check(call, cudaGetDevice(&device));
  return device;
}

inline void* allocateOnDevice(const char* call, std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status != cudaSuccess)
    check(call, status, "allocating " + std::to_string(bytes) + " bytes: ");
  return memory;
}

inline void releaseOnDevice(void* memory) noexcept {
  // Fails only once the context is gone, after main or a failed kernel, and the memory with it.
  if (cudaFree(memory) != cudaSuccess) cudaGetLastError();
}

inline void zeroOnDevice(const char* call, void* memory, std::size_t bytes) {
  check(call, cudaMemset(memory, 0, bytes));
  check(call, cudaStreamSynchronize(nullptr));
}

inline void copyBytes(const char* call, void* to, const void* from, std::size_t bytes,
                      Direction direction) {
  check(call, cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  // Towards the device cudaMemcpy may return early, and a non-blocking stream would not wait for
  // it.
  if (direction != Direction::toHost) check(call, cudaStreamSynchronize(nullptr));
}

/// Beyond 48 KiB in all, a kernel must ask for its shared memory.
inline void allowSharedBytes(const void* kernel, std::size_t bytes) {
  cudaFuncAttributes attributes{};
  check(kLaunch, cudaFuncGetAttributes(&attributes, kernel));
  if (bytes <= static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes)) return;

  int perBlock = 0;
  check(kLaunch, cudaDeviceGetAttribute(&perBlock, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                                        currentDevice(kLaunch)));
  const int most = perBlock - static_cast<int>(attributes.sharedSizeBytes);
  checkSharedBytes(bytes, static_cast<std::size_t>(most));
  // The most rather than `bytes`, so that launches from two host threads cannot undercut each
  // other.
  check(kLaunch, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
}

template <class... Parameters>
void startKernel(dim3 grid, dim3 block, const LaunchConfig& config, void (*kernel)(Parameters...),
                 Parameters&... arguments) {
  const auto* code = reinterpret_cast<const void*>(kernel);
  if (config.sharedBytes != 0) allowSharedBytes(code, config.sharedBytes);
  std::array<void*, sizeof...(Parameters)> addresses{
      static_cast<void*>(std::addressof(arguments))...};
  check(kLaunch,
        cudaLaunchKernel(code, grid, block, addresses.data(), config.sharedBytes, config.stream));
}

}  // namespace detail

inline void synchronize() { detail::check("votive::synchronize", cudaDeviceSynchronize()); }

inline std::string deviceName() {
  const char* call = "votive::deviceName";
  cudaDeviceProp properties{};
  detail::check(call, cudaGetDeviceProperties(&properties, detail::currentDevice(call)));
  return properties.name;
}

VOTIVE_END_NAMESPACE
