// Votes and shuffles among the lanes of a warp. All `members` that exist make each call.
//
// A collective leaves the mask full, also in a block's last, partial warp: the hardware ignores
// lanes that do not exist, and a constant mask spares it a check that all lanes passed the same
// one. Lanes that are not there vote no, and a shuffle from one of them yields garbage.
#pragma once

#include <votive/detail/arch/block.cuh>
#include <votive/detail/arch/target.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// One bit for each lane of a warp.
using LaneMask = unsigned;

inline constexpr unsigned kWarpLanes = 32;
inline constexpr LaneMask kAllLanes = 0xffffffffU;

VOTIVE_DEVICE unsigned countBits(unsigned bits) { return static_cast<unsigned>(__popc(bits)); }

/// The position of the lowest set bit, or all ones if there is none.
VOTIVE_DEVICE unsigned lowestBit(unsigned bits) {
  return static_cast<unsigned>(__ffs(static_cast<int>(bits)) - 1);
}

/// The position of the highest set bit, or all ones if there is none.
VOTIVE_DEVICE unsigned highestBit(unsigned bits) {
  return static_cast<unsigned>(31 - __clz(static_cast<int>(bits)));
}

/// The lowest `count` bits, for `count` from 0 to 32.
VOTIVE_HOST_DEVICE constexpr unsigned lowBits(unsigned count) {
  return static_cast<unsigned>((1ULL << count) - 1);
}

VOTIVE_DEVICE unsigned laneIndex() {
#if defined(__CUDA_ARCH__)
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
#else
  return threadRank() % kWarpLanes;
#endif
}

/// The lanes that reach this call together with this one: any subset of those in its branch.
/// `Site` is a type local to the caller. It stands for the instruction's address in the simulator,
/// which cannot tell a template's instantiations apart by their line.
template <class Site>
VOTIVE_DEVICE LaneMask activeLanes() {
#if defined(VOTIVE_SIMULATOR)
  static char instantiation;
  return simulator::activeMask({"__activemask", {}, &instantiation});
#else
  return __activemask();
#endif
}

/// Also orders the lanes' memory accesses, which votes and shuffles do not.
VOTIVE_DEVICE void syncWarp(LaneMask members = kAllLanes, [[maybe_unused]] CallSite site = {}) {
  __syncwarp(members VOTIVE_DETAIL_AND_AT(site));
}

VOTIVE_DEVICE LaneMask ballot(bool vote, LaneMask members = kAllLanes) {
  return __ballot_sync(members, vote ? 1 : 0);
}

VOTIVE_DEVICE bool anyLane(bool vote, LaneMask members = kAllLanes) {
  return __any_sync(members, vote ? 1 : 0) != 0;
}

/// `source` is taken modulo 32.
VOTIVE_DEVICE unsigned shuffleWord(unsigned word, unsigned source, LaneMask members = kAllLanes) {
  return __shfl_sync(members, word, static_cast<int>(source));
}

/// The least of the lanes' words.
VOTIVE_DEVICE unsigned leastWord(unsigned word, LaneMask members) {
#if VOTIVE_DETAIL_ARCH >= 800
  return __reduce_min_sync(members, word);
#else
  unsigned least = ~0U;
  while (const LaneMask lower = ballot(word < least, members)) {
    least = shuffleWord(word, lowestBit(lower), members);
  }
  return least;
#endif
}

/// A value that all lanes hold, in a form that the compiler knows they do. A branch on it then
/// needs no code for a warp that splits.
VOTIVE_DEVICE unsigned warpUniform(unsigned word) {
#if defined(__CUDA_ARCH__)
  return shuffleWord(word, 0);
#else
  return word;
#endif
}

VOTIVE_DEVICE bool warpUniform(bool condition) {
#if defined(__CUDA_ARCH__)
  return anyLane(condition);
#else
  return condition;
#endif
}

/// The word of the lane `distance` above. `found` tells whether that lane is at most `lastLane`.
VOTIVE_DEVICE unsigned shuffleWordDown(unsigned word, unsigned distance, unsigned lastLane,
                                       bool& found) {
#if defined(__CUDA_ARCH__)
  // The instruction makes the comparison for free, but the intrinsic drops its result.
  unsigned inRange = 0;
  asm volatile(
      "{ .reg .pred p; shfl.sync.down.b32 %0|p, %0, %2, %3, 0xffffffff; selp.u32 %1, 1, 0, p; }"
      : "+r"(word), "=r"(inRange)
      : "r"(distance), "r"(lastLane));
  found = inRange != 0;
  return word;
#else
  found = (threadRank() % kWarpLanes) + distance <= lastLane;
  return __shfl_down_sync(kAllLanes, word, distance);
#endif
}

/// The lanes that hold the same word as this one. The time grows with the number of distinct words.
VOTIVE_DEVICE LaneMask matchWord(unsigned word, LaneMask members = kAllLanes) {
#if VOTIVE_DETAIL_ARCH >= 700
  return __match_any_sync(members, word);
#else
  LaneMask peers = 0;
  while (const LaneMask unmatched = ballot(peers == 0, members)) {
    const bool same = word == shuffleWord(word, lowestBit(unmatched), members);
    const LaneMask group = ballot(same, members);
    if (same) peers = group;
  }
  return peers;
#endif
}

/// The lanes that hold the same address as this one. Two halves match faster than the whole.
VOTIVE_DEVICE LaneMask matchAddress(const void* pointer, LaneMask members) {
  const auto address = reinterpret_cast<unsigned long long>(pointer);
  return matchWord(static_cast<unsigned>(address), members) &
         matchWord(static_cast<unsigned>(address >> 32), members);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
