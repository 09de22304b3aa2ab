// A barrier for all threads of a grid, built as on a GPU: one thread of each block counts it in.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <votive/detail/sim/engine/memory_step.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Empty if all blocks of `grid` run side by side.
inline std::string whyNotResident(dim3 grid, const sim::Options& options) {
  if (volumeOf(grid) <= static_cast<std::uint64_t>(options.residentBlocks)) return "";
  return "a grid barrier needs all " + std::to_string(volumeOf(grid)) +
         " blocks to be resident, and only " + std::to_string(options.residentBlocks) +
         " are; launch fewer, or raise residentBlocks in votive::sim::options()";
}

inline void arriveAndWait(const Call& call, std::uint64_t* arrivals, std::uint64_t expected,
                          Scope scope) {
  fence(call, Order::release, scope);
  const std::uint64_t round =
      readModifyWrite(call, arrivals, std::uint64_t{1}, std::plus<>{}) / expected;
  while (load(call, arrivals) / expected == round) sleep(call, 100);
  fence(call, Order::acquire, scope);
}

inline void syncGrid(SourceLine site) {
  const Call call{"grid.sync", site};
  std::uint64_t* arrivals = nullptr;
  {
    const Block::Uninterrupted block;
    const std::string refusal = whyNotResident(gridDim, block->launch().options);
    if (!refusal.empty()) block->fail("called " + describe(call) + ", but " + refusal);
    if (block->thread().rank == 0) arrivals = &block->launch().gridArrivals;
  }

  barrier(call.name, site, 0);
  if (arrivals != nullptr) arriveAndWait(call, arrivals, volumeOf(gridDim), Scope::device);
  barrier(call.name, site, 0);
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
