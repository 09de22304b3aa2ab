// A shuffle from a lane that takes no part in it.
#pragma once

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>
#include <votive/detail/sim/engine/block.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Whether this is the program's first call for `site`. Only one launch runs at a time.
inline bool isFirstAt(const SourceLine& site) {
  struct Place {
    int line;
    std::string file;
  };
  static auto& seen = *new std::vector<Place>;
  for (const Place& place : seen) {
    if (place.line == site.line && place.file == site.file) return false;
  }
  seen.push_back({site.line, site.file});
  return true;
}

inline std::string describeAbsentLane(const Thread& reader, Warp warp) {
  const unsigned source = reader.request.source;
  const std::string absence = (warp.lanes() >> source & 1U) == 0 ? "lies outside the block"
                              : (reader.request.mask >> source & 1U) != 0
                                  ? "has ended"
                                  : "is not in the mask " + describeMask(reader.request.mask);
  return describe(reader.call) + " gave garbage: it read lane " + std::to_string(source) +
         ", which " + absence;
}

/// Returns garbage, as a GPU may, and responds as the options say.
[[gnu::cold]] inline std::uint64_t readAbsentLane() {
  Block& block = Block::current();
  const Thread& reader = block.thread();
  const sim::Response response = block.launch().options.absentLanes;
  if (response == sim::Response::zero) return 0;

  // Votive's own algorithms read such lanes, and ignore the values.
  if (response != sim::Response::ignore &&
      std::strstr(reader.call.site.file, "votive/detail/") == nullptr) {
    if (response == sim::Response::fail) block.fail(describeAbsentLane(reader, block.warp()));
    if (isFirstAt(reader.call.site)) {
      std::fprintf(
          stderr,
          "votive: warning: block %s, thread %s: %s. If the kernel ignores that value, set "
          "VOTIVE_SIM_ABSENT_LANES=ignore.\n",
          describe(blockIdx).c_str(), describe(reader.index).c_str(),
          describeAbsentLane(reader, block.warp()).c_str());
    }
  }
  return block.launch().random.bits();
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
