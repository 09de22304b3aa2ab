#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <type_traits>
#include <votive/detail/sim/runtime/streams.cuh>
#include <votive/runtime/error.cuh>
#include <votive/runtime/sim_devices.cuh>
#include <votive/sim.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace sim {

/// Calls `trial()` under `count` seeds, from `options().seed` up, which it then puts back. Throws
/// an Error that names the first seed under which `trial` throws or returns false.
///
///     votive::sim::forEachSeed(100, [&] { return sumOnDevice(values) == expected; });
template <class Trial>
void forEachSeed(std::uint64_t count, Trial&& trial) {
  const std::uint64_t first = options().seed;
  std::string failure;
  for (std::uint64_t i = 0; i < count && failure.empty(); ++i) {
    options().seed = first + i;
    try {
      if constexpr (std::is_void_v<decltype(trial())>) {
        trial();
      } else if (!trial()) {
        failure = "the trial returned false";
      }
      detail::waitForDevice("waiting for the trial's streams");
    } catch (const std::exception& error) {
      failure = std::string("the trial threw: ") + error.what();
    } catch (...) {
      failure = "the trial threw";
    }
  }
  const std::string replay =
      detail::simulator::describeReplay(std::exchange(options().seed, first));
  if (failure.empty()) return;
  if (failure.find(replay) == std::string::npos) failure += replay;
  throw Error("votive::sim::forEachSeed", failure);
}

}  // namespace sim
VOTIVE_END_NAMESPACE
