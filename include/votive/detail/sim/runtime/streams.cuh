// The backend interface's streams and events on the simulator.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <votive/detail/sim/runtime/devices.cuh>
#include <votive/detail/sim/runtime/queues.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

using SimulatedEvent = std::shared_ptr<simulator::Task>;

VOTIVE_DETAIL_COLD inline SimulatedEvent enqueue(const char* call, cudaStream_t stream,
                                                 std::function<void()> work,
                                                 SimulatedEvent awaited = nullptr) {
  return simulator::Queues::instance().add(call, workingDevice(call), stream, std::move(work),
                                           std::move(awaited));
}

inline cudaStream_t createStream(const char* call, bool blocking) {
  if (simulator::allocationFault.strikes()) throwError(call, {"creating a stream: out of memory"});
  return simulator::Queues::instance().create(workingDevice(call), blocking);
}

inline void destroyStream(cudaStream_t stream) noexcept {
  simulator::Queues::instance().destroy(stream);
}

inline void waitForStream(const char* call, cudaStream_t stream) {
  simulator::Queues::instance().waitForStream(call, currentDevice(call), stream);
}

/// The simulator has one default stream.
inline cudaStream_t streamOfThisFile(cudaStream_t stream) { return stream; }

inline bool isCapturing(const char* /*call*/, cudaStream_t /*stream*/) { return false; }

inline unsigned long long idOfStream(const char* /*call*/, cudaStream_t stream) {
  return simulator::Queues::instance().made(stream) ? reinterpret_cast<std::uintptr_t>(stream) : 0;
}

inline void* createEvent(const char* call, bool /*timed*/) {
  if (simulator::allocationFault.strikes()) throwError(call, {"creating an event: out of memory"});
  return new SimulatedEvent;
}

inline void destroyEvent(void* event) noexcept { delete static_cast<SimulatedEvent*>(event); }

inline void recordEvent(const char* call, void* event, cudaStream_t stream) {
  *static_cast<SimulatedEvent*>(event) = enqueue(call, stream, nullptr);
}

inline void holdUntilEvent(const char* call, cudaStream_t stream, void* event) {
  enqueue(call, stream, nullptr, *static_cast<SimulatedEvent*>(event));
}

inline double secondsBetween(const char* call, void* start, void* stop) {
  const SimulatedEvent& first = *static_cast<SimulatedEvent*>(start);
  const SimulatedEvent& last = *static_cast<SimulatedEvent*>(stop);
  simulator::Queues::instance().waitForTask(call, last);
  return std::chrono::duration<double>(last->end - first->end).count();
}

}  // namespace detail
VOTIVE_END_NAMESPACE
