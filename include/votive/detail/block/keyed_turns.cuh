// Rank order among threads that share a key, while the others run side by side.
#pragma once

#include <votive/detail/arch/shared_memory.cuh>
#include <votive/detail/block/context.cuh>
#include <votive/detail/core/keys.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A hash table in scratch that chains together the threads whose keys fall into one slot. The
/// order of a chain varies from run to run; its members, and so all answers, do not.
template <class Block>
class KeyChains {
  static constexpr unsigned kSlots = (Block::kScratchBytes / 4) - Block::kMaxThreads;

  // An entry is the low bits of a thread's hash, above the byte offset of its link. Keys that agree
  // in those bits and in their slot count as equal, which costs time but never order.
  static constexpr unsigned kOffsetBits = 12;
  static constexpr unsigned kEnd = 1;

  struct Layout {
    unsigned links[Block::kMaxThreads];
    unsigned heads[kSlots];
  };

 public:
  /// Walking a longer chain, and giving its members a barrier each, is slower than going warp by
  /// warp.
  static constexpr int kLongestChain = 16;

  VOTIVE_DEVICE KeyChains(const Block& block, unsigned hash)
      : scratch_(block.template scratch<Layout>()),
        head_(scratch_.heads[slotOf(hash, kSlots)]),
        tag_(hash << kOffsetBits),
        offset_(4 * block.rank()) {}

  // Each active thread takes these steps in turn, with a barrier between them.

  /// Only the slots in use are cleared, so a larger table costs nothing.
  VOTIVE_DEVICE void clear() const { storeRacing(head_, kEnd); }

  /// Returns whether another thread had joined the chain before.
  VOTIVE_DEVICE bool join() {
    previous_ = fetchExchange(head_, tag_ | offset_);
    linkOf(offset_) = previous_;
    return previous_ != kEnd;
  }

  /// The number of threads of lower rank with this key. All members of too long a chain get
  /// kLongestChain, which no other does.
  VOTIVE_DEVICE int place() const {
    unsigned entry = head_;
    if (entry == (tag_ | offset_) && previous_ == kEnd) return 0;
    int earlier = 0;
    VOTIVE_UNROLL(kLongestChain)
    for (int i = 0; i < kLongestChain; ++i) {
      earlier += entry - tag_ < offset_ ? 1 : 0;  // only an equal tag leaves so small a difference
      entry = linkOf(entry);
      if (entry == kEnd) return earlier;
    }
    return kLongestChain;
  }

 private:
  VOTIVE_DEVICE unsigned& linkOf(unsigned entry) const {
    auto* links = reinterpret_cast<char*>(scratch_.links);
    return *reinterpret_cast<unsigned*>(links + (entry & lowBits(kOffsetBits)));
  }

  Layout& scratch_;
  unsigned& head_;
  unsigned tag_;
  unsigned offset_;
  unsigned previous_ = kEnd;
};

/// While keys are rare, runs the sections in rounds: the first of every key, then the second.
/// Common keys would take too many rounds. If there are any, it returns false to every thread, and
/// leaves `waiting` set on those whose section has not run. The caller then serves them, and ends
/// with a barrier.
template <class Block, class Section>
VOTIVE_DEVICE bool serveRareKeys(const Block& block, unsigned hash, bool& waiting,
                                 Section& section) {
  const bool active = waiting;
  KeyChains<Block> chains(block, hash);
  if (active) chains.clear();
  collectiveBarrier();
  const unsigned repeats = detail::syncBlockCount(active && chains.join());

  // Common keys go warp by warp, so the more warps there are, the longer rounds stay ahead: up to 3
  // in 8 threads repeating a key with 8 warps, and 3 in 4 with 32.
  if (detail::warpUniform(64 * repeats <= (16 + block.warps()) * block.threads())) {
    int place = !active ? -1 : repeats == 0 ? 0 : chains.place();
    if (place == 0) section();
    waiting = place > 0;
    if (!detail::warpUniform(detail::syncBlockAny(place == KeyChains<Block>::kLongestChain))) {
      if (warpUniform(repeats == 0)) return true;
      do {
        if (--place == 0) section();
      } while (warpUniform(syncBlockAny(place > 0)));
      return true;
    }
  }
  return false;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
