// Rank order among threads that hold two keys each.
#pragma once

#include <votive/detail/arch/shared_memory.cuh>
#include <votive/detail/block/context.cuh>
#include <votive/detail/core/keys.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// In each round the waiting threads bid for the slots of both their keys, the lowest rank wins a
/// slot, and whoever wins both runs. Nobody holds a slot while waiting, and the lowest rank of all
/// always wins, so there is no deadlock. Keys that share a slot cost time but never order.
template <class Block, class Section>
VOTIVE_DEVICE void runInRankOrderByKeys(const Block& block, unsigned hashA, unsigned hashB,
                                        Section& section, bool waiting) {
  constexpr unsigned kSlots = Block::kScratchBytes / sizeof(unsigned);
  struct Layout {
    unsigned bids[kSlots];
  };
  auto& scratch = block.template scratch<Layout>();
  unsigned& slotA = scratch.bids[slotOf(hashA, kSlots)];
  unsigned& slotB = scratch.bids[slotOf(hashB, kSlots)];

  if (waiting) {
    storeRacing(slotA, ~0U);
    storeRacing(slotB, ~0U);
  }
  collectiveBarrier();

  // Each round's bids undercut all earlier ones, so the slots are cleared only once.
  unsigned bid = (kMaxBlockThreads * kMaxBlockThreads) + block.rank();
  do {
    if (waiting) {
      lowerTo(slotA, bid);
      lowerTo(slotB, bid);
    }
    collectiveBarrier();
    if (waiting && slotA == bid && slotB == bid) {
      section();
      waiting = false;
    }
    bid -= kMaxBlockThreads;
  } while (syncBlockAny(waiting));
}

}  // namespace detail
VOTIVE_END_NAMESPACE
