// A pure step, in rank order: the block lays its inputs out in scratch, and one thread applies them
// all to a state that it keeps in registers.
#pragma once

#include <votive/detail/block/context.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/group/ballot_scan.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// With `Fetch`, each input is replaced by the state that it met.
template <class Block, class T, class Input, bool Fetch>
class StagedFold {
  using Slot = Bits<Fetch ? maxOf(sizeof(T), sizeof(Input)) : sizeof(Input)>;
  using Counts = typename BallotScan<Block::kMaxWarps>::Counts;

  // The loads of a batch run ahead of the chain of steps, which is all that is left to wait for.
  static constexpr unsigned kBatch = 32;

  static constexpr unsigned kRoom = (Block::kScratchBytes - sizeof(Counts)) / sizeof(Slot);
  static constexpr unsigned kSlots = kRoom >= kBatch ? kRoom / kBatch * kBatch : kRoom;

  struct Layout {
    Counts counts;
    Slot slots[maxOf(kSlots, 1)];
  };

 public:
  /// Inputs that do not fit go in further passes, until their barriers would cost more than staging
  /// saves.
  static constexpr bool kFits = kSlots >= 8;

  template <class Step, class Active>
  VOTIVE_DEVICE static void run(const Block& block, T& target, const Input& input, Step& step,
                                Active active, T& before) {
    auto& scratch = block.template scratch<Layout>();
    unsigned total = block.threads();
    unsigned place = block.rank();
    if constexpr (!kAllActive<Active>) {
      const auto scan =
          BallotScan<Block::kMaxWarps>::take(block, scratch.counts, active, kWarpLanes);
      total = scan.total;
      place =
          scan.inEarlierWarps + detail::countBits(detail::ballot(active) & block.earlierLanes());
    }

    VOTIVE_UNROLL(1)
    for (unsigned first = 0; first < total; first += kSlots) {
      const bool inPass = active && place - first < kSlots;
      if (inPass) scratch.slots[place - first] = detail::bitCast<Slot>(input);
      collectiveBarrier();

      if (block.rank() == 0) fold(scratch.slots, minOf(total - first, kSlots), target, step);
      collectiveBarrier();

      if constexpr (Fetch) {
        if (inPass) detail::overwrite(before, load<T>(scratch.slots[place - first]));
        collectiveBarrier();  // the next pass or call may overwrite the slot
      }
      if constexpr (kSlots >= Block::kMaxThreads) break;
    }
  }

 private:
  template <class Value>
  VOTIVE_DEVICE static Value load(Slot slot) {
    return detail::bitCast<Value>(slot);
  }

  template <class Step>
  VOTIVE_DEVICE static void fold(Slot* slots, unsigned count, T& target, Step& step) {
    T state = target;
    const auto apply = [&](Slot& slot) {
      const auto input = load<Input>(slot);
      if constexpr (Fetch) slot = detail::bitCast<Slot>(state);
      detail::applyStep(state, input, step);
    };

    const unsigned batches = count / kBatch;
    VOTIVE_UNROLL(1)
    for (unsigned batch = 0; batch < batches; ++batch) {
      // No pragma: the compiler unrolls a fixed count as far as the size of the step allows.
      for (unsigned i = 0; i < kBatch; ++i) apply(slots[(batch * kBatch) + i]);
    }
    for (unsigned i = batches * kBatch; i < count; ++i) apply(slots[i]);
    detail::overwrite(target, state);
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
