// What all block algorithms work with: the calling thread's place, and the scratch.
//
// Scratch holds garbage when a call starts, and each algorithm lays it out in its own way. So every
// algorithm keeps two rules, which let calls follow each other with nothing between them:
//   1. It passes a barrier before it touches the user's data.
//   2. It touches neither that data nor the scratch after its last barrier.
#pragma once

#include <votive/detail/core/values.cuh>
#include <votive/detail/group/block_group.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Two words for each thread: a link and a slot of the keyed calls' table.
VOTIVE_HOST_DEVICE constexpr std::size_t leastScratchBytes(int maxThreads) {
  return 8 * kWarpLanes * ceilDiv(static_cast<std::size_t>(maxThreads), kWarpLanes);
}

VOTIVE_HOST_DEVICE constexpr std::size_t defaultScratchBytes(int maxThreads) {
  return leastScratchBytes(maxThreads) + minOf(leastScratchBytes(maxThreads), 2048);
}

/// In place of `active`: known at compile time to be true for every thread.
struct AllActive {
  VOTIVE_HOST_DEVICE constexpr operator bool() const { return true; }
};

template <class Active>
inline constexpr bool kAllActive = stl::is_same_v<Active, AllActive>;

template <unsigned MaxThreads, std::size_t ScratchBytes>
class BlockContext : public BlockGroup {
 public:
  static_assert(ScratchBytes % kVectorBytes == 0, "Layouts are padded to whole vectors.");

  static constexpr unsigned kMaxThreads = MaxThreads;
  static constexpr unsigned kMaxWarps = ceilDiv(MaxThreads, kWarpLanes);
  static constexpr std::size_t kScratchBytes = ScratchBytes;

  VOTIVE_DEVICE explicit BlockContext(void* scratch) : scratch_(scratch) {
    // Checked in every build: it costs one comparison, and the fault would overrun the scratch.
    if (MaxThreads < kMaxBlockThreads && threads() > MaxThreads) {
      detail::failInAnyBuild("the block is too large for this BlockAtomics<MaxThreads>",
                             {"threads", threads()}, {"MaxThreads", MaxThreads});
    }
  }

  template <class Layout>
  VOTIVE_DEVICE Layout& scratch() const {
    static_assert(sizeof(Layout) <= ScratchBytes && alignof(Layout) <= kVectorBytes);
    return *static_cast<Layout*>(scratch_);
  }

 private:
  void* scratch_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
