// The calls with which a test arranges the simulator's devices.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>
#include <votive/detail/runtime/access_defaults.cuh>
#include <votive/detail/sim/runtime/devices.cuh>
#include <votive/runtime/sim_device_properties.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace sim {

/// Replaces the simulator's devices, by default with one. Device 0 becomes current, and each
/// device's default access type can be set again. No other thread may be using Votive.
///
///     std::vector<votive::sim::Device> devices(2);
///     devices[0].busy = true;
///     votive::sim::setDevices(devices);
inline void setDevices(std::vector<Device> devices = {Device()}) {
  std::vector<Device>& all = detail::simulator::devices();
  for (std::size_t i = 0; i < all.size(); ++i) {
    detail::simulator::Queues::instance().drain(static_cast<int>(i));
  }
  all = std::move(devices);
  detail::simulator::chosenDevice = 0;
  detail::AccessDefaults::instance().forget();
}

/// Makes the `nth` allocation from now fail: of device memory, pinned memory, a stream or an event.
/// 1 is the next, and 0 is none.
inline void failAllocation(std::size_t nth) { detail::simulator::allocationFault.arm(nth); }

/// The same for copies to, from and within devices. The one that fails moves nothing.
inline void failCopy(std::size_t nth) { detail::simulator::copyFault.arm(nth); }

/// The allocations of device memory, pinned memory and streams that have not been released.
inline std::size_t liveAllocations() {
  return detail::simulator::Heap::instance().liveAllocations() +
         detail::simulator::Queues::instance().liveStreams();
}

}  // namespace sim
VOTIVE_END_NAMESPACE
