// An associative operation: the block lays its values out in scratch, each lane of the first warp
// combines a run of neighbours, and that warp combines the runs. The other warps only store and
// wait, which costs far fewer instructions than a tree of shuffles in each.
#pragma once

#include <votive/detail/block/context.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/group/peers.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// `Group` neighbouring threads share a slot, and combine their values by shuffles first.
template <class Block, class T, unsigned Group>
class RakedCombine {
  using Slot = Bits<sizeof(T)>;

  // A power of two, so that no run straddles two warps' ballots.
  static constexpr unsigned kRunThreads =
      detail::maxOf(detail::ceilPowerOfTwo(Block::kMaxWarps), Group);
  static constexpr unsigned kRunSlots = kRunThreads / Group;
  static constexpr unsigned kRuns = Block::kMaxWarps * kWarpLanes / kRunThreads;

  // A run is cut into pieces of one load each, and row r holds every run's r-th piece. The padding
  // spreads the rows over the banks, so that neither the stores nor the loads conflict.
  static constexpr unsigned kPieceSlots =
      minOf(maxOf(kVectorBytes / ceilPowerOfTwo(sizeof(T)), 1), kRunSlots);
  static constexpr unsigned kRows = kRunSlots / kPieceSlots;
  static constexpr unsigned kPadding = kRows == 1 ? 0 : maxOf(8 / kRows, 1);

  struct alignas(alignof(Bits<kPieceSlots * sizeof(T)>)) Piece {
    Slot slots[kPieceSlots];
  };

  struct Layout {
    Piece pieces[kRows][kRuns + kPadding];
    LaneMask voters[Block::kMaxWarps];

    VOTIVE_DEVICE Slot& slot(unsigned run, unsigned thread) {
      return pieces[thread / Group / kPieceSlots][run].slots[thread / Group % kPieceSlots];
    }
  };

 public:
  static constexpr bool kFits = sizeof(Layout) <= Block::kScratchBytes;

  template <class Op, class Active>
  VOTIVE_DEVICE static void run(const Block& block, T& target, const T& value, Op& op,
                                Active active) {
    auto& scratch = block.template scratch<Layout>();
    const bool rakes = detail::warpUniform(block.warp() == 0);
    if constexpr (Group > 1) collectiveBarrier();  // staging calls `op`, which may read shared data
    stage(block, scratch, value, op, active);
    collectiveBarrier();
    if (rakes) rake<Active>(block, scratch, target, op);
    collectiveBarrier();
  }

 private:
  template <class Op, class Active>
  VOTIVE_DEVICE static void stage(const Block& block, Layout& scratch, const T& value, Op& op,
                                  Active active) {
    Slot& slot = scratch.slot(block.rank() / kRunThreads, block.rank() % kRunThreads);
    if constexpr (Group == 1) slot = detail::bitCast<Slot>(value);
    if constexpr (Group > 1 || !kAllActive<Active>) {
      const LaneMask voters = detail::ballot(active);
      if (!kAllActive<Active> && block.lane() == 0) scratch.voters[block.warp()] = voters;
      if constexpr (Group > 1) {
        const LaneMask group = lowBits(Group) << (block.lane() / Group * Group);
        const LaneMask peers = active ? voters & group : 0;
        const T total = voters == kAllLanes
                            ? detail::combineNeighbours<Group>(kWarpLanes, value, op)
                            : detail::combineInLaneOrder(block, peers, value, op);
        if (block.leads(peers)) slot = detail::bitCast<Slot>(total);
      }
    }
  }

  /// For all lanes of the first warp.
  template <class Active, class Op>
  VOTIVE_DEVICE static void rake(const Block& block, Layout& scratch, T& target, Op& op) {
    constexpr unsigned kWhole = lowBits(kRunThreads);
    const unsigned first = block.lane() * kRunThreads;
    unsigned present = 0;  // a bit for each thread of this lane's run
    if (first < block.threads()) {
      present = kAllActive<Active>
                    ? detail::lowBits(detail::minOf(block.threads() - first, kRunThreads))
                    : (scratch.voters[first / kWarpLanes] >> (first % kWarpLanes)) & kWhole;
    }

    // A full block with every thread active needs no masks.
    if (kAllActive<Active> ? block.threads() == kRuns * kRunThreads
                           : ballot(present == kWhole) == lowBits(kRuns)) {
      T state = target;  // early, to hide its latency
      const T ofRun = combineWholeRun(scratch, block.lane() % kRuns, op);
      const T total = detail::combineNeighbours<kRuns>(kRuns, ofRun, op);
      syncWarp();  // every lane has loaded the target before one stores it
      if (block.lane() == 0) {
        detail::applyStep(state, total, op);
        detail::overwrite(target, state);
      }
    } else {
      const LaneMask runs = ballot(present != 0);
      const T total =
          detail::combineVoters(block, runs, combineRun(scratch, block.lane(), present, op), op);
      if (block.leads(runs)) detail::applyStep(target, total, op);
    }
  }

  template <class Op>
  VOTIVE_DEVICE static T combineWholeRun(Layout& scratch, unsigned run, Op& op) {
    Piece piece = scratch.pieces[0][run];
    auto total = detail::bitCast<T>(piece.slots[0]);
    VOTIVE_UNROLL(kRunSlots)
    for (unsigned i = 1; i < kRunSlots; ++i) {
      if (i % kPieceSlots == 0) piece = scratch.pieces[i / kPieceSlots][run];
      detail::applyStep(total, detail::bitCast<T>(piece.slots[i % kPieceSlots]), op);
    }
    return total;
  }

  template <class Op>
  VOTIVE_DEVICE static T combineRun(Layout& scratch, unsigned run, unsigned present, Op& op) {
    if (present == lowBits(kRunThreads)) return combineWholeRun(scratch, run, op);
    if (present == 0) return zeroBytes<T>();
    T total = takeLowest(scratch, run, present);
    while (present != 0) detail::applyStep(total, takeLowest(scratch, run, present), op);
    return total;
  }

  /// The first value of a run that is `present`, whose threads it then removes from there.
  VOTIVE_DEVICE static T takeLowest(Layout& scratch, unsigned run, unsigned& present) {
    const unsigned thread = lowestBit(present) / Group * Group;
    present &= ~(lowBits(Group) << thread);
    const Slot slot = scratch.slot(run, thread);
    return detail::bitCast<T>(slot);
  }
};

/// The smallest group with which the values fit in scratch, or a whole warp.
template <class Block, class T, unsigned Group = 1>
VOTIVE_HOST_DEVICE constexpr unsigned smallestGroup() {
  if constexpr (Group == kWarpLanes || RakedCombine<Block, T, Group>::kFits) {
    return Group;
  } else {
    return smallestGroup<Block, T, 2 * Group>();
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
