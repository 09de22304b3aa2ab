// Copies between any two kinds of memory, in order with the work on each.
#pragma once

#include <cstring>
#include <votive/detail/runtime/device_scope.cuh>
#include <votive/detail/runtime/events.cuh>
#include <votive/runtime/stream.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// One end of a copy.
struct Place {
  void* address;  ///< the host's, unless the kind is `device`
  MemoryKind kind = MemoryKind::pageable;
  int device = -1;                ///< unless pageable
  bool followsStream = false;     ///< kernels use it, so a copy must come after their work
  cudaStream_t stream = nullptr;  ///< where that work is
  bool ownStream = false;         ///< the array was given that stream, and may be released on it

  bool sharesQueueWith(const Place& other) const {
    return device == other.device && stream == other.stream;
  }

  void waitForWork(const char* call) const {
    if (!followsStream) return;
    const DeviceScope scope(call, device);
    waitForStream(call, stream);
  }
};

inline Direction directionOf(const Place& to, const Place& from) {
  if (to.kind != MemoryKind::device) return Direction::toHost;
  if (from.kind == MemoryKind::device) return Direction::withinDevices;
  return from.kind == MemoryKind::pinned ? Direction::pinnedToDevice : Direction::toDevice;
}

/// Follows the work on both ends, and is done when it returns.
inline void copyNow(const char* call, const Place& to, const Place& from, std::size_t bytes) {
  if (to.kind != MemoryKind::device && from.kind != MemoryKind::device) {
    to.waitForWork(call);
    from.waitForWork(call);
    std::memmove(to.address, from.address, bytes);
    return;
  }

  const Place& carrier = to.kind == MemoryKind::device ? to : from;
  const Place& other = to.kind == MemoryKind::device ? from : to;
  if (!other.sharesQueueWith(carrier)) other.waitForWork(call);
  const DeviceScope scope(call, carrier.device);
  if (carrier.stream == nullptr) {
    copyBytes(call, to.address, from.address, bytes, directionOf(to, from));
  } else {
    copyOnStream(call, to.address, from.address, bytes, carrier.stream);
    waitForStream(call, carrier.stream);
  }
}

/// Follows the work on `stream`. It returns early only if the release of each end will wait for it.
inline void copyLater(const char* call, const Place& to, const Place& from, std::size_t bytes,
                      cudaStream_t stream) {
  const bool onDevice = to.kind == MemoryKind::device || from.kind == MemoryKind::device;
  if (!onDevice || to.device != from.device || to.device != currentDevice(call)) {
    waitForStream(call, stream);
    copyNow(call, to, from, bytes);
    return;
  }

  const auto apart = [&](const Place& end) { return end.ownStream && end.stream != stream; };
  Event event(nullptr, destroyEvent);
  if (apart(to) || apart(from)) event = makeEvent(call);
  for (const Place* end : {&to, &from}) {
    if (apart(*end)) orderStreams(call, end->stream, stream, event);
  }
  copyDirectlyOnStream(call, to.address, from.address, bytes, stream);
  for (const Place* end : {&to, &from}) {
    if (apart(*end)) orderStreams(call, stream, end->stream, event);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
