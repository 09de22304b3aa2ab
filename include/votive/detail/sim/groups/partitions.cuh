// The ways in which cooperative groups divide a group.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <votive/detail/sim/groups/tiles.cuh>

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names

namespace cooperative_groups {

/// As on a GPU, a tile of a block has all its lanes even where the block ends before them.
inline coalesced_group tiled_partition(const thread_group& parent, unsigned size,
                                       VOTIVE_DETAIL_SITE) {
  using namespace votive::detail::simulator;
  if (size == 0 || size > 32 || (size & (size - 1)) != 0) {
    Block::current().fail("called " + describe(Call{__func__, site}) + " with the size " +
                          std::to_string(size) + ", which is not a power of two up to 32");
  }
  const LaneSet& lanes = parent.lanes();
  const unsigned first = lanes.rankOfLane(ownLane()) / size * size;
  return coalesced_group({lanes.from(first) & ~lanes.from(first + size),
                          static_cast<unsigned>(parent.thread_rank() / size),
                          static_cast<unsigned>((parent.size() + size - 1) / size)});
}

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  using Tile = thread_block_tile<Size, Parent>;
  if constexpr (Size > 32) {
    return Tile({~0U, static_cast<unsigned>(parent.thread_rank() / Size),
                 static_cast<unsigned>((parent.size() + Size - 1) / Size)});
  } else {
    return Tile(cooperative_groups::tiled_partition(parent, Size).lanes());
  }
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool side,
                                        VOTIVE_DETAIL_SITE) {
  const unsigned all = parent.lanes().mask;
  const unsigned chosen = __ballot_sync(all, side ? 1 : 0, site);
  if (chosen == 0 || chosen == all) return coalesced_group({all});
  return coalesced_group({side ? chosen : all & ~chosen, side ? 1U : 0U, 2});
}

/// The parts count in the order of their lowest lanes.
template <class Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label, VOTIVE_DETAIL_SITE) {
  static_assert(std::is_integral_v<Label> || std::is_pointer_v<Label>,
                "A label is an integer or a pointer.");
  using namespace votive::detail;
  if constexpr (std::is_same_v<Label, bool>) {
    return cooperative_groups::binary_partition(parent, label, site);
  }
  const unsigned all = parent.lanes().mask;
  const unsigned peers =
      ::__match_any_sync(all, votive::detail::bitCast<std::uint64_t>(label), site);
  const auto leader = static_cast<unsigned>(__builtin_ctz(peers));
  const simulator::LaneSet leaders{__ballot_sync(all, leader == simulator::ownLane(), site)};
  return coalesced_group({peers, leaders.rankOfLane(leader), leaders.size()});
}

}  // namespace cooperative_groups

// NOLINTEND(readability-identifier-naming)
