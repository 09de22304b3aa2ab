// What the calls check about the memory that they are given.
#pragma once

#include <cstdint>
#include <string>
#include <votive/core/span.cuh>
#include <votive/detail/runtime/containers.cuh>
#include <votive/detail/runtime/throw_error.cuh>
#include <votive/runtime/backend.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The bytes of one argument.
struct Operand {
  const char* name;
  const void* start;
  std::size_t bytes;
  std::size_t alignment;
};

template <class T>
Operand operandOf(const char* name, Span<T> span) {
  const bool fits = span.size() <= kAddressableBytes / sizeof(T);
  return {name, span.data(), fits ? span.size() * sizeof(T) : kAddressableBytes + 1, alignof(T)};
}

inline void checkUsable(const char* call, const Operand& operand, cudaStream_t stream) {
  if (operand.bytes == 0) return;
  const auto refuse = [&](const std::string& cause) {
    throw Error(call, "`" + std::string(operand.name) + "` " + cause);
  };
  if (operand.bytes > kAddressableBytes) refuse("has more than 2^56 bytes. Is its size negative?");
  if (operand.start == nullptr) refuse("is a null pointer, but not empty");
  if (reinterpret_cast<std::uintptr_t>(operand.start) % operand.alignment != 0) {
    refuse("is not aligned to " + std::to_string(operand.alignment) + " bytes, as its type needs");
  }
  // What a graph allocates is not mapped until it runs, and may look like the host's until then.
  if (!kernelsMayReach(call, operand.start) && !isCapturing(call, stream)) {
    refuse("is host memory that kernels cannot reach. Copy it to the device first");
  }
}

/// For a call that waits for its stream.
inline void refuseCapture(const char* call, cudaStream_t stream) {
  if (isCapturing(call, stream))
    throwError(call, {"it waits for its stream, so a graph cannot capture it"});
}

inline void checkApart(const char* call, const Operand& written, const Operand& other) {
  const auto a = reinterpret_cast<std::uintptr_t>(written.start);
  const auto b = reinterpret_cast<std::uintptr_t>(other.start);
  if (maxOf(a, b) < minOf(a + written.bytes, b + other.bytes)) {
    throw Error(call, "`" + std::string(written.name) + "` overlaps `" + other.name +
                          "`. Give it memory of its own");
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
