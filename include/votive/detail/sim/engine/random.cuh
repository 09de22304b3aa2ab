#pragma once

#include <cstdint>
#include <votive/detail/sim/engine/sanitizers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// The source of every choice in a launch: SplitMix64, so a seed replays under any compiler.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  VOTIVE_DETAIL_HOT std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
  }

  /// `bound` is at most 2^32.
  VOTIVE_DETAIL_HOT std::size_t below(std::size_t bound) { return (bits() >> 32) * bound >> 32; }

 private:
  std::uint64_t state_;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
