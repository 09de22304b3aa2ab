#pragma once

#include <cstdint>
#include <random>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// The source of every choice in a launch. The standard fixes the engine's output but not that of
/// its distributions, so those are avoided: a seed replays under any standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t bound) { return bits() % bound; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
