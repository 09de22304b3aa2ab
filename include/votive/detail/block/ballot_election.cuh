// The default election: picks for each call the fastest ordered algorithm that its types allow.
#pragma once

#include <votive/detail/block/key_pair_turns.cuh>
#include <votive/detail/block/keyed_turns.cuh>
#include <votive/detail/block/raked_combine.cuh>
#include <votive/detail/block/staged_fold.cuh>
#include <votive/detail/block/steps_as_sections.cuh>
#include <votive/detail/block/table.cuh>
#include <votive/detail/block/warp_turns.cuh>
#include <votive/detail/core/keys.cuh>
#include <votive/detail/group/peers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Block>
struct BallotElection : StepsAsSections<Block, BallotElection<Block>> {
  /// Each thread runs its own step, on the data where it lies. That serves types too large to
  /// stage, and updateByKey, whose runs of equal keys are too short to repay staging.
  using InPlace = StepsAsSections<Block, BallotElection>;

  template <class Section>
  VOTIVE_DEVICE static void critical(const Block& block, Section& section, bool active) {
    detail::runInRankOrder(block, section, active);
  }

  template <class Key, class Section>
  VOTIVE_DEVICE static void criticalByKey(const Block& block, Key key, Section& section,
                                          bool active) {
    if (detail::serveRareKeys(block, detail::hashKey(key), active, section)) return;
    const int place = detail::placeAmong(block, detail::lanesWithKey(key, active));
    detail::takeWarpTurns(block.warps(), block.warp(), [&] { detail::runByPlace(place, section); });
  }

  template <class Section>
  VOTIVE_DEVICE static void criticalByHashes(const Block& block, unsigned hashA, unsigned hashB,
                                             Section& section, bool active) {
    detail::runInRankOrderByKeys(block, hashA, hashB, section, active);
  }

  template <bool Fetch, class T, class Input, class Step, class Active>
  VOTIVE_DEVICE static void update(const Block& block, T& target, const Input& input, Step& step,
                                   Active active, T& before) {
    using Staged = StagedFold<Block, T, Input, Fetch>;
    if constexpr (Staged::kFits) {
      Staged::run(block, target, input, step, active, before);
    } else {
      InPlace::template update<Fetch>(block, target, input, step, active, before);
    }
  }

  template <class T, class Op, class Active>
  VOTIVE_DEVICE static void combine(const Block& block, T& target, const T& value, Op& op,
                                    Active active) {
    using Raked = RakedCombine<Block, T, smallestGroup<Block, T>()>;
    if constexpr (Raked::kFits) {
      Raked::run(block, target, value, op, active);
    } else {
      InPlace::combine(block, target, value, op, active);
    }
  }

  template <class T, class Key, class Op>
  VOTIVE_DEVICE static void combineByKey(const Block& block, T* element, Key key, const T& value,
                                         Op& op, bool active) {
    auto section = [&] { detail::stepElement<false>(block, *element, value, op, *element); };
    if (detail::serveRareKeys(block, detail::hashKey(key), active, section)) return;

    const LaneMask peers = detail::lanesWithKey(key, active);
    const T total = detail::combineInLaneOrder(block, peers, value, op);
    detail::takeWarpTurns(block.warps(), block.warp(), [&] {
      if (block.leads(peers)) detail::stepElement<false>(block, *element, total, op, *element);
    });
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
