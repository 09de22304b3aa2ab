// Cooperative groups' `thread_block_tile`, within a warp and of several.
#pragma once

#include <type_traits>
#include <votive/detail/sim/groups/groups.cuh>

// NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-*): CUDA's own names and types

namespace cooperative_groups {
namespace details {

template <unsigned Size>
class tile_of_lanes : public coalesced_group {
 public:
  using coalesced_group::coalesced_group;

  static unsigned thread_rank() { return votive::detail::simulator::ownLane() % Size; }

  template <class T, class Bits>
  T shfl_xor(T value, Bits flip, VOTIVE_DETAIL_SITE) const {
    return shflOrKeep(value, thread_rank() ^ static_cast<unsigned>(flip), site);
  }
};

template <unsigned Size>
class tile_of_warps : public thread_group {
 public:
  explicit tile_of_warps(votive::detail::simulator::LaneSet set)
      : thread_group(Kind::warps, set, Size / 32) {}

  static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  unsigned meta_group_rank() const { return lanes().part; }
  unsigned meta_group_size() const { return lanes().parts; }

  template <class T, class Rank>
  T shfl(T value, Rank source, VOTIVE_DETAIL_SITE) const {
    const unsigned rank = static_cast<unsigned>(source) % Size;
    return fromWarp(coalesced_group({~0U}).shfl(value, rank, site), rank / 32, site);
  }

  int any(int vote, VOTIVE_DETAIL_SITE) const {
    const unsigned warp = votive::detail::simulator::ownLane() % (Size / 32);
    return __any_sync(~0U, fromWarp(__any_sync(~0U, vote, site), warp, site), site);
  }

  int all(int vote, VOTIVE_DETAIL_SITE) const { return 1 - any(vote == 0 ? 1 : 0, site); }

  /// Not CUDA's. The `value` of the first lane in the tile's warp `source`.
  template <class T>
  T fromWarp(T value, unsigned source, votive::detail::simulator::SourceLine site) const {
    using Bits = votive::detail::BitsOf<T>;
    static thread_local Bits ofEachWarp[32];
    const unsigned rank = thread_block::thread_rank();
    if (rank % 32 == 0) ofEachWarp[rank / 32] = votive::detail::bitCast<Bits>(value);
    sync(site);
    const Bits found = ofEachWarp[((rank - thread_rank()) / 32) + source];
    sync(site);
    return votive::detail::bitCast<T>(found);
  }
};

template <unsigned Size>
using tile_base = std::conditional_t<(Size > 32), tile_of_warps<Size>, tile_of_lanes<Size>>;

}  // namespace details

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public details::tile_base<Size> {
  static_assert(Size >= 1 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "A tile's size is a power of two up to 1024.");

 public:
  explicit thread_block_tile(votive::detail::simulator::LaneSet set)
      : details::tile_base<Size>(set) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  using thread_block_tile<Size>::thread_block_tile;
};

inline thread_block_tile<1> this_thread() {
  return thread_block_tile<1>({1U << votive::detail::simulator::ownLane()});
}

}  // namespace cooperative_groups

// NOLINTEND(readability-identifier-naming, bugprone-derived-method-*)
