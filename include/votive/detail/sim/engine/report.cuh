// Puts the state of simulated threads into words.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <vector>
#include <votive/detail/sim/engine/thread.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

[[gnu::cold]] inline std::string describe(uint3 index) {
  std::array<char, sizeof("(4294967295, 4294967295, 4294967295)")> text{};
  std::snprintf(text.data(), text.size(), "(%u, %u, %u)", index.x, index.y, index.z);
  return text.data();
}

[[gnu::cold]] inline std::string describe(const Call& call) {
  return std::string(call.name) + " (" + call.site.file + ":" + std::to_string(call.site.line) +
         ")";
}

[[gnu::cold]] inline std::string describeMask(unsigned mask) {
  std::array<char, sizeof("0x12345678")> text{};
  std::snprintf(text.data(), text.size(), "0x%08x", mask);
  return text.data();
}

[[gnu::cold]] inline std::string describeReplay(std::uint64_t seed) {
  return "\nReplay with VOTIVE_SIM_SEED=" + std::to_string(seed) + ".";
}

[[gnu::cold]] inline std::string describe(const Thread& thread, bool starved) {
  switch (thread.state) {
    case Thread::State::atBarrier:
      return "waiting at " + describe(thread.call);
    case Thread::State::atWarpIntrinsic:
      return "waiting at " + describe(thread.call) + " for lanes " +
             describeMask(thread.request.mask);
    case Thread::State::finished:
      return "finished";
    case Thread::State::runnable:
      break;
  }
  return std::string(starved ? "starved by other lanes of its lock-step warp" : "running") +
         (*thread.call.name != '\0' ? ", last seen at " + describe(thread.call)
                                    : ", and has called no intrinsic");
}

/// Allocates nothing and takes no lock, since the thread may have stopped inside malloc or printf.
[[gnu::cold]] inline void printFatalReport(uint3 block, const Thread& thread, const char* cause,
                                           std::uint64_t seed) {
  const Call& call = thread.call;
  std::array<char, 512> place{};
  if (*call.name != '\0') {
    std::snprintf(place.data(), place.size(), "; last seen at %s (%s:%d)", call.name,
                  call.site.file, call.site.line);
  }
  std::array<char, 1024> text{};
  std::snprintf(
      text.data(), text.size(),
      "votive: block (%u, %u, %u), thread (%u, %u, %u): %s%s\nReplay with VOTIVE_SIM_SEED=%llu.\n",
      block.x, block.y, block.z, thread.index.x, thread.index.y, thread.index.z, cause,
      place.data(), static_cast<unsigned long long>(seed));
  [[maybe_unused]] const auto written =
      ::write(STDERR_FILENO, text.data(), std::strlen(text.data()));
}

/// One line for each set of threads that are doing the same thing.
[[gnu::cold]] inline std::string describeBlock(uint3 index, const std::vector<Thread>& threads,
                                               const std::function<bool(const Thread&)>& starved) {
  struct Group {
    std::string doing;
    uint3 first;
    int others;
  };
  std::vector<Group> groups;
  for (const Thread& thread : threads) {
    const std::string doing = describe(thread, starved(thread));
    const auto group = std::find_if(groups.begin(), groups.end(),
                                    [&](const Group& known) { return known.doing == doing; });
    if (group == groups.end()) {
      groups.push_back({doing, thread.index, 0});
    } else {
      ++group->others;
    }
  }

  std::string text;
  for (const Group& group : groups) {
    text += "\n  block " + describe(index) + ", thread " + describe(group.first);
    if (group.others != 0) text += " and " + std::to_string(group.others) + " more";
    text += ": " + group.doing;
  }
  return text;
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
