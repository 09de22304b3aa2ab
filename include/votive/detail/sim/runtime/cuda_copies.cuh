// The CUDA runtime's copies and fills on the simulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <votive/detail/sim/runtime/cuda_errors.cuh>

#include <votive/detail/util/hide_macros.cuh>

// NOLINTNEXTLINE(readability-identifier-naming): CUDA's own name
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

inline bool isPageable(const void* memory) { return !Heap::instance().holds(memory, 1); }

/// One end of a copy.
template <class Byte>
struct Rows {
  Byte* first;
  std::size_t pitch;
  bool onDevice;        ///< as the caller says
  bool symbol = false;  ///< a __device__ or __constant__ variable, which is not in the heap

  bool pageable() const { return !symbol && simulator::isPageable(first); }

  void check(const char* call, std::size_t width, std::size_t height) const {
    if (!symbol && (onDevice || !pageable())) {
      detail::checkOnDevice(call, first, (pitch * (height - 1)) + width);
    }
  }
};

inline Rows<char> target(void* first, std::size_t pitch, cudaMemcpyKind kind) {
  return {static_cast<char*>(first), pitch,
          kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice};
}

inline Rows<const char> source(const void* first, std::size_t pitch, cudaMemcpyKind kind) {
  return {static_cast<const char*>(first), pitch,
          kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice};
}

/// As in CUDA, a pageable source may change, and a pageable target is filled, once this returns.
inline cudaError_t copyRows(RuntimeCall call, Rows<char> to, Rows<const char> from,
                            std::size_t width, std::size_t height, cudaStream_t stream) {
  if (width == 0 || height == 0) return call;
  const auto check = [&](const char* name) {
    to.check(name, width, height);
    from.check(name, width, height);
  };
  const auto start = [&](const char* name) {
    if (copyFault.strikes()) throwError(name, {"copying: simulated fault"});
    std::string staged;
    if (from.pageable()) {
      for (std::size_t y = 0; y < height; ++y) staged.append(from.first + (y * from.pitch), width);
    }
    enqueue(name, stream, [=, staged = std::move(staged)] {
      for (std::size_t y = 0; y < height; ++y) {
        const char* row = staged.empty() ? from.first + (y * from.pitch) : &staged[y * width];
        std::memmove(to.first + (y * to.pitch), row, width);
      }
    });
  };
  call.require(to.first != nullptr && from.first != nullptr)
      .require(width <= minOf(to.pitch, from.pitch), cudaErrorInvalidPitchValue)
      .require(height <= SIZE_MAX / maxOf(maxOf(to.pitch, from.pitch), 1))
      .attempt(cudaErrorInvalidValue, check)
      .needStream(stream)
      .attempt(cudaErrorUnknown, start);
  return stream == nullptr || to.pageable() ? call.waitFor(stream) : call;
}

/// The `bytes` from `offset` on in a variable.
template <class Byte, class T>
Rows<Byte> within(RuntimeCall& call, const T& symbol, std::size_t bytes, std::size_t offset) {
  call.require(offset <= sizeof(T) && bytes <= sizeof(T) - offset);
  auto* first =
      const_cast<char*>(reinterpret_cast<const volatile char*>(__builtin_addressof(symbol)));
  return {first + minOf(offset, sizeof(T)), bytes, true, true};
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

inline cudaError_t cudaMemcpy2DAsync(void* to, std::size_t toPitch, const void* from,
                                     std::size_t fromPitch, std::size_t width, std::size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  using namespace votive::detail::simulator;
  return copyRows(
      RuntimeCall("cudaMemcpy").require(kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection),
      target(to, toPitch, kind), source(from, fromPitch, kind), width, height, stream);
}

inline cudaError_t cudaMemcpy2D(void* to, std::size_t toPitch, const void* from,
                                std::size_t fromPitch, std::size_t width, std::size_t height,
                                cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(to, toPitch, from, fromPitch, width, height, kind);
}

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, std::size_t bytes,
                               std::size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  using namespace votive::detail;
  simulator::RuntimeCall call(__func__);
  const auto to = simulator::within<char>(call, symbol, bytes, offset);
  return simulator::copyRows(call, to, simulator::source(from, bytes, kind), bytes, 1, nullptr);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, std::size_t bytes,
                                 std::size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  using namespace votive::detail;
  simulator::RuntimeCall call(__func__);
  const auto from = simulator::within<const char>(call, symbol, bytes, offset);
  return simulator::copyRows(call, simulator::target(to, bytes, kind), from, bytes, 1, nullptr);
}

inline cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes,
                                   cudaStream_t stream = nullptr) {
  using namespace votive::detail;
  if (bytes == 0) return cudaSuccess;
  return simulator::RuntimeCall("cudaMemset")
      .attempt(cudaErrorInvalidValue, [=](const char* call) { checkOnDevice(call, memory, bytes); })
      .attempt(cudaErrorInvalidResourceHandle, [=](const char* call) {
        enqueue(call, stream, [=] { std::memset(memory, value, bytes); });
      });
}

inline cudaError_t cudaMemset(void* memory, int value, std::size_t bytes) {
  return cudaMemsetAsync(memory, value, bytes);
}

#include <votive/detail/util/restore_macros.cuh>
