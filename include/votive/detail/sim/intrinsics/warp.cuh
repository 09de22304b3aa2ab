// Votes, shuffles, matches and reductions among the lanes of a warp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <votive/detail/sim/engine/absent_lanes.cuh>
#include <votive/detail/sim/engine/block.cuh>
#include <votive/detail/sim/intrinsics/bits.cuh>
#include <votive/detail/sim/intrinsics/block.cuh>
#include <votive/detail/sim/intrinsics/operations.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

VOTIVE_DETAIL_HOT inline void answerAll(Warp warp, unsigned lanes, std::uint64_t answer) {
  for (; lanes != 0; lanes &= lanes - 1) warp.lowest(lanes).answer = answer;
}

/// Those of `lanes` that brought `value`.
VOTIVE_DETAIL_HOT inline unsigned lanesWith(std::uint64_t value, Warp warp, unsigned lanes) {
  unsigned found = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    const Thread& mate = warp.lowest(lanes);
    found |= static_cast<unsigned>(mate.request.value == value) << mate.lane();
  }
  return found;
}

VOTIVE_DETAIL_STEP inline void answerBallot(Warp warp, unsigned lanes) {
  answerAll(warp, lanes, lanesWith(1, warp, lanes));
}

VOTIVE_DETAIL_STEP inline void answerMatch(Warp warp, unsigned lanes) {
  while (lanes != 0) {
    const unsigned equal = lanesWith(warp.lowest(lanes).request.value, warp, lanes);
    answerAll(warp, equal, equal);
    lanes &= ~equal;
  }
}

VOTIVE_DETAIL_STEP inline void answerShuffle(Warp warp, unsigned lanes) {
  for (unsigned left = lanes; left != 0; left &= left - 1) {
    Thread& mate = warp.lowest(left);
    const unsigned source = mate.request.source;
    if ((lanes >> source & 1U) != 0) mate.answer = warp.first[source].request.value;
  }
}

template <class Op, class T>
void answerReduction(Warp warp, unsigned lanes) {
  auto total = detail::bitCast<T>(warp.lowest(lanes).request.value);
  for (unsigned left = lanes & (lanes - 1); left != 0; left &= left - 1) {
    total = Op{}(total, detail::bitCast<T>(warp.lowest(left).request.value));
  }
  simulator::answerAll(warp, lanes, detail::bitCast<std::uint64_t>(total));
}

VOTIVE_DETAIL_STEP inline unsigned ballot(const char* name, SourceLine site, unsigned mask,
                                          bool vote) {
  return static_cast<unsigned>(
      Block::Uninterrupted()->meet({name, site}, {mask, 0, vote ? 1U : 0U, answerBallot}).answer);
}

struct Match {
  unsigned equal;    ///< the lanes with this lane's value
  unsigned present;  ///< the lanes that took part
};

template <class T>
Match match(const Call& call, unsigned mask, T value) {
  const Block::Uninterrupted block;
  const Thread& self =
      block->meet(call, {mask, 0, detail::bitCast<std::uint64_t>(value), answerMatch});
  return {static_cast<unsigned>(self.answer), self.met};
}

[[noreturn, gnu::cold]] inline void failForWidth(const char* name, SourceLine site, int width) {
  Block::current().fail("called " + describe(Call{name, site}) + " with the width " +
                        std::to_string(width) + ", which is not a power of two up to 32");
}

/// `pick(lane, first, last)` names the source lane, given the bounds of the caller's segment.
template <class T, class Pick>
VOTIVE_DETAIL_STEP T shuffle(const char* name, SourceLine site, unsigned mask, T value, int width,
                             Pick pick) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "A shuffle moves one number.");
  if (width < 1 || width > warpSize || (width & (width - 1)) != 0) failForWidth(name, site, width);
  const Block::Uninterrupted block;
  const unsigned lane = block->thread().lane();
  const auto inSegment = static_cast<unsigned>(width - 1);
  const unsigned source = pick(lane, lane & ~inSegment, lane | inSegment);
  const Thread& self = block->meet(
      {name, site}, {mask, source, detail::bitCast<std::uint64_t>(value), answerShuffle});
  return bitCast<T>((self.met >> source & 1U) != 0 ? self.answer : readAbsentLane());
}

/// What a lane brings to a shuffle of any size, and where it wants its source's.
struct Parcel {
  const void* own;
  void* wanted;
  std::size_t bytes;
};

VOTIVE_DETAIL_STEP inline void answerParcels(Warp warp, unsigned lanes) {
  for (unsigned left = lanes; left != 0; left &= left - 1) {
    const WarpRequest& request = warp.lowest(left).request;
    if ((lanes >> request.source & 1U) == 0) continue;
    const Parcel& to = *bitCast<const Parcel*>(request.value);
    const Parcel& from = *bitCast<const Parcel*>(warp.first[request.source].request.value);
    std::memcpy(to.wanted, from.own, minOf(to.bytes, from.bytes));
  }
}

/// The `value` of lane `source`, in one step however many words a GPU would shuffle.
template <class T>
T shuffleWhole(SourceLine site, unsigned mask, const T& value, unsigned source) {
  const auto own = detail::bitCast<BitsOf<T>>(value);
  BitsOf<T> wanted;
  {
    const Block::Uninterrupted block;
    const Parcel parcel{own.units, wanted.units, sizeof(T)};
    const Thread& self = block->meet(
        {"a shuffle", site}, {mask, source, bitCast<std::uint64_t>(&parcel), answerParcels});
    if ((self.met >> source & 1U) == 0)
      std::memset(wanted.units, static_cast<int>(readAbsentLane()), sizeof(T));
  }
  return detail::bitCast<T>(wanted);
}

template <class Op, class T>
T reduce(const Call& call, unsigned mask, T value) {
  const WarpRequest request{mask, 0, detail::bitCast<std::uint64_t>(value), answerReduction<Op, T>};
  return bitCast<T>(Block::Uninterrupted()->meet(call, request).answer);
}

/// Plain C++ cannot see where a warp reconverges. The lanes that reach one line while the first of
/// them lingers there count as converged; like the hardware's, that may be any subset.
inline unsigned activeMask(const Call& call) {
  const Block::Uninterrupted block;
  const bool lockStep = block->scheduler().lockStep();
  Thread& self = block->thread();
  const Warp warp = block->warp();
  const auto mayStillCome = [](const Thread& mate) {
    return mate.state == Thread::State::runnable && !mate.gathering;
  };

  // One step brings all lanes of a lock-step path here.
  self.gathering = true;
  for (int backoffCycles = lockStep ? 1 : 32;;) {
    block->yield(call);
    if (!self.gathering) return static_cast<unsigned>(self.answer);
    if (--backoffCycles == 0 || std::none_of(warp.begin(), warp.end(), mayStillCome)) break;
  }

  unsigned lanes = block->scheduler().unstarved(self) & warp.lanesWhere([&](const Thread& mate) {
    return mate.gathering && mate.call == call;
  });
  Random& random = block->launch().random;
  if (!lockStep && random.below(8) == 0) lanes &= static_cast<unsigned>(random.bits()) | self.bit();
  for (Thread& mate : warp) {
    if ((lanes & mate.bit()) == 0) continue;
    mate.gathering = false;
    mate.answer = lanes;
  }
  return lanes;
}

inline void syncLanes(const Call& call, unsigned mask) {
  const Block::Uninterrupted block;
  const Mutation mutation = mutationAt(call.site);
  if (mutation == Mutation::removed) return;
  const auto nothing = [](Warp, unsigned) {};
  block->meet(call, {mask, 0, 0, mutation == Mutation::none ? Races::syncLanes : +nothing});
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names

inline unsigned __activemask(VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::activeMask({__func__, site});
}

inline void __syncwarp(unsigned mask = ~0U, VOTIVE_DETAIL_SITE) {
  votive::detail::simulator::syncLanes({__func__, site}, mask);
}

inline unsigned __ballot_sync(unsigned mask, int predicate, VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::ballot(__func__, site, mask, predicate != 0);
}

inline int __any_sync(unsigned mask, int predicate, VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::ballot(__func__, site, mask, predicate != 0) != 0 ? 1 : 0;
}

inline int __all_sync(unsigned mask, int predicate, VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::ballot(__func__, site, mask, predicate == 0) == 0 ? 1 : 0;
}

// CUDA overloads these for int and wider types, so narrower ones are promoted: hence `+value`.
template <class T>
unsigned __match_any_sync(unsigned mask, T value, VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::match({__func__, site}, mask, +value).equal;
}

template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* predicate, VOTIVE_DETAIL_SITE) {
  const auto [equal, present] = votive::detail::simulator::match({__func__, site}, mask, +value);
  *predicate = equal == present ? 1 : 0;
  return equal == present ? present : 0;
}

template <class T>
auto __shfl_sync(unsigned mask, T value, int source, int width = warpSize, VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::shuffle(
      __func__, site, mask, +value, width, [=](unsigned, unsigned first, unsigned last) {
        return first + (static_cast<unsigned>(source) & (last - first));
      });
}

template <class T>
auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize,
                    VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::shuffle(
      __func__, site, mask, +value, width,
      [step = delta % warpSize](unsigned lane, unsigned first, unsigned) {
        return lane >= first + step ? lane - step : lane;
      });
}

template <class T>
auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize,
                      VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::shuffle(
      __func__, site, mask, +value, width,
      [step = delta % warpSize](unsigned lane, unsigned, unsigned last) {
        return lane + step <= last ? lane + step : lane;
      });
}

template <class T>
auto __shfl_xor_sync(unsigned mask, T value, int laneMask, int width = warpSize,
                     VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::shuffle(
      __func__, site, mask, +value, width,
      [flip = static_cast<unsigned>(laneMask) % warpSize](unsigned lane, unsigned, unsigned last) {
        return (lane ^ flip) <= last ? lane ^ flip : lane;
      });
}

#define VOTIVE_DETAIL_REDUCE(name, T, Op)                                        \
  inline T name(unsigned mask, T value, VOTIVE_DETAIL_SITE) {                    \
    return votive::detail::simulator::reduce<Op>({__func__, site}, mask, value); \
  }

VOTIVE_DETAIL_REDUCE(__reduce_add_sync, int, votive::detail::simulator::WrappingSum)
VOTIVE_DETAIL_REDUCE(__reduce_add_sync, unsigned, votive::detail::simulator::WrappingSum)
VOTIVE_DETAIL_REDUCE(__reduce_min_sync, int, votive::detail::simulator::Least)
VOTIVE_DETAIL_REDUCE(__reduce_min_sync, unsigned, votive::detail::simulator::Least)
VOTIVE_DETAIL_REDUCE(__reduce_max_sync, int, votive::detail::simulator::Greatest)
VOTIVE_DETAIL_REDUCE(__reduce_max_sync, unsigned, votive::detail::simulator::Greatest)
VOTIVE_DETAIL_REDUCE(__reduce_and_sync, unsigned, std::bit_and<>)
VOTIVE_DETAIL_REDUCE(__reduce_or_sync, unsigned, std::bit_or<>)
VOTIVE_DETAIL_REDUCE(__reduce_xor_sync, unsigned, std::bit_xor<>)

#undef VOTIVE_DETAIL_REDUCE

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
