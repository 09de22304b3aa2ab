// What all block algorithms work with: the calling thread's place, and the scratch.
//
// Scratch holds garbage when a call starts, and each algorithm lays it out in its own way. So every
// algorithm keeps two rules, which let calls follow each other with nothing between them:
//   1. It passes a barrier before it touches the user's data.
//   2. It touches neither that data nor the scratch after its last barrier.
#pragma once

#include <votive/detail/arch/block.cuh>
#include <votive/detail/arch/warp.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/values.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Two words for each thread: a link and a slot of the keyed calls' table.
VOTIVE_HOST_DEVICE constexpr std::size_t leastScratchBytes(int maxThreads) {
  return 8 * kWarpLanes * ceilDiv(static_cast<std::size_t>(maxThreads), kWarpLanes);
}

VOTIVE_HOST_DEVICE constexpr std::size_t defaultScratchBytes(int maxThreads) {
  return leastScratchBytes(maxThreads) + minOf(leastScratchBytes(maxThreads), 2048);
}

template <unsigned MaxThreads, std::size_t ScratchBytes>
class Block {
 public:
  static_assert(ScratchBytes % kVectorBytes == 0, "Layouts are padded to whole vectors.");

  static constexpr unsigned kMaxThreads = MaxThreads;
  static constexpr unsigned kMaxWarps = ceilDiv(MaxThreads, kWarpLanes);
  static constexpr std::size_t kScratchBytes = ScratchBytes;

  VOTIVE_DEVICE explicit Block(void* scratch)
      : scratch_(scratch), rank_(threadRank()), threads_(blockThreads()) {
    // Checked in every build: it costs one comparison, and the fault would overrun the scratch.
    if (MaxThreads < kMaxBlockThreads && threads_ > MaxThreads) {
      failInAnyBuild("the block is too large for this BlockAtomics<MaxThreads>",
                     {"threads", threads_}, {"MaxThreads", MaxThreads});
    }
  }

  VOTIVE_DEVICE unsigned rank() const { return rank_; }
  VOTIVE_DEVICE unsigned lane() const { return rank_ % kWarpLanes; }
  VOTIVE_DEVICE unsigned warp() const { return rank_ / kWarpLanes; }
  VOTIVE_DEVICE unsigned threads() const { return threads_; }
  VOTIVE_DEVICE unsigned warps() const { return (threads_ + kWarpLanes - 1) / kWarpLanes; }

  /// The lanes that vote and shuffle together.
  VOTIVE_DEVICE static constexpr LaneMask members() { return kAllLanes; }

  /// The lanes of this warp with a lower rank.
  VOTIVE_DEVICE LaneMask earlierLanes() const { return (1U << lane()) - 1; }

  /// Whether this lane is the lowest of `lanes`.
  VOTIVE_DEVICE bool leads(LaneMask lanes) const { return (lanes & (0U - lanes)) == 1U << lane(); }

  template <class Layout>
  VOTIVE_DEVICE Layout& scratch() const {
    static_assert(sizeof(Layout) <= ScratchBytes && alignof(Layout) <= kVectorBytes);
    return *static_cast<Layout*>(scratch_);
  }

 private:
  void* scratch_;
  unsigned rank_;
  unsigned threads_;
};

/// `state = step(state, input)`.
template <class T, class Input, class Step>
VOTIVE_DEVICE void applyStep(T& state, const Input& input, Step& step) {
  overwrite(state, static_cast<T>(step(state, input)));
}

}  // namespace detail
VOTIVE_END_NAMESPACE
