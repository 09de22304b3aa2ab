// The classic election, after Steve Worley (2008): every waiting thread writes its rank to a shared
// word, the write that survives wins the round, and the vote repeats until nobody waits.
#pragma once

#include <votive/detail/arch/shared_memory.cuh>
#include <votive/detail/block/context.cuh>
#include <votive/detail/block/steps_as_sections.cuh>
#include <votive/detail/core/keys.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Block>
class SingleWinnerElection : public StepsAsSections<Block, SingleWinnerElection<Block>> {
 public:
  template <class Section>
  VOTIVE_DEVICE static void critical(const Block& block, Section& section, bool active) {
    vote<false>(block, 0, 0, section, active);
  }

  template <class Key, class Section>
  VOTIVE_DEVICE static void criticalByKey(const Block& block, Key key, Section& section,
                                          bool active) {
    const unsigned slot = detail::slotOf(detail::hashKey(key), kSlots);
    vote<false>(block, slot, slot, section, active);
  }

  template <class Section>
  VOTIVE_DEVICE static void criticalByHashes(const Block& block, unsigned hashA, unsigned hashB,
                                             Section& section, bool active) {
    vote<true>(block, slotOf(minOf(hashA, hashB), kSlots), slotOf(maxOf(hashA, hashB), kSlots),
               section, active);
  }

 private:
  // A word is read only after a write in the same round, so none needs clearing.
  static constexpr unsigned kSlots = Block::kScratchBytes / sizeof(unsigned);

  struct Layout {
    unsigned ranks[kSlots];
  };

  /// With `TwoSlots`, the winners of the lower slots vote again for the upper ones, and may unseat
  /// each other. Some thread still keeps both: whoever unseats the winner of an upper slot has a
  /// lower slot below it, and that descent must end.
  template <bool TwoSlots, class Section>
  VOTIVE_DEVICE static void vote(const Block& block, unsigned lower,
                                 [[maybe_unused]] unsigned upper, Section& section, bool waiting) {
    auto& ranks = block.template scratch<Layout>().ranks;
    do {
      if (waiting) detail::storeRacing(ranks[lower], block.rank());
      collectiveBarrier();
      bool won = waiting && ranks[lower] == block.rank();

      if constexpr (TwoSlots) {
        collectiveBarrier();  // all have read the first result before the second vote disturbs it
        if (won) detail::storeRacing(ranks[upper], block.rank());
        collectiveBarrier();
        won = won && ranks[lower] == block.rank() && ranks[upper] == block.rank();
      }

      if (won) {
        section();
        waiting = false;
      }
    } while (syncBlockAny(waiting));
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
