// The groups of CUDA's cooperative groups, over the simulator's intrinsics. Each call hands on its
// caller's line, which reports name and by which barriers are told apart.
#pragma once

#include <type_traits>
#include <votive/detail/sim/engine/grid_barrier.cuh>
#include <votive/detail/sim/intrinsics/warp.cuh>

// NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-*): CUDA's own names and types

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

inline unsigned long long rankOf(uint3 index, dim3 shape) {
  return index.x + (shape.x * (index.y + (1ULL * shape.y * index.z)));
}

inline unsigned ownLane() { return static_cast<unsigned>(rankOf(threadIdx, blockDim) % warpSize); }

/// For the caller's tile of `warps` warps, a power of two from 2 up.
inline void syncWarps(unsigned warps, SourceLine site) {
  const Call call{"tile.sync", site};
  std::uint64_t* arrivals = nullptr;
  {
    const Block::Uninterrupted block;
    if (block->thread().lane() == 0) arrivals = &block->tileArrivals(warps);
  }

  syncLanes(call, ~0U);
  if (arrivals != nullptr) arriveAndWait(call, arrivals, warps, Scope::block);
  syncLanes(call, ~0U);
}

/// Some lanes of the caller's warp, which count as ranks from the lowest up.
struct LaneSet {
  unsigned mask;

  // Which of its parent's parts it is.
  unsigned part = 0;
  unsigned parts = 1;

  unsigned size() const { return static_cast<unsigned>(__popc(mask)); }
  unsigned rankOfLane(unsigned lane) const { return LaneSet{mask & ((1U << lane) - 1)}.size(); }

  /// The lanes from `rank` up.
  unsigned from(unsigned rank) const {
    unsigned left = mask;
    for (; rank != 0 && left != 0; --rank) left &= left - 1;
    return left;
  }

  /// A mask of lanes as one of ranks.
  unsigned ranksOf(unsigned lanes) const {
    unsigned ranks = 0;
    for (lanes &= mask; lanes != 0; lanes &= lanes - 1) {
      ranks |= 1U << rankOfLane(static_cast<unsigned>(__builtin_ctz(lanes)));
    }
    return ranks;
  }
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

namespace cooperative_groups {

/// Any of the groups below.
class thread_group {
 public:
  enum class Kind { lanes, warps, block, grid };

  explicit thread_group(Kind kind, votive::detail::simulator::LaneSet lanes = {~0U},
                        unsigned warps = 1)
      : kind_(kind), lanes_(lanes), warps_(warps) {}

  unsigned long long size() const { return num_threads(); }

  unsigned long long num_threads() const {
    using votive::detail::simulator::volumeOf;
    if (kind_ == Kind::lanes) return lanes_.size();
    if (kind_ == Kind::warps) return 32ULL * warps_;
    return volumeOf(blockDim) * (kind_ == Kind::grid ? volumeOf(gridDim) : 1);
  }

  unsigned long long thread_rank() const {
    using namespace votive::detail::simulator;
    if (kind_ == Kind::lanes) return lanes_.rankOfLane(ownLane());
    if (kind_ == Kind::warps) return rankOf(threadIdx, blockDim) % size();
    const auto blocksBefore = kind_ == Kind::grid ? rankOf(blockIdx, gridDim) : 0;
    return (blocksBefore * volumeOf(blockDim)) + rankOf(threadIdx, blockDim);
  }

  void sync(VOTIVE_DETAIL_SITE) const {
    if (kind_ == Kind::lanes) __syncwarp(lanes_.mask, site);
    if (kind_ == Kind::warps) votive::detail::simulator::syncWarps(warps_, site);
    if (kind_ == Kind::block) __syncthreads(site);
    if (kind_ == Kind::grid) votive::detail::simulator::syncGrid(site);
  }

  /// Not CUDA's. For a group that is larger than a warp, all lanes.
  const votive::detail::simulator::LaneSet& lanes() const { return lanes_; }

 private:
  Kind kind_;
  votive::detail::simulator::LaneSet lanes_;
  unsigned warps_;
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(Kind::block) {}

  static void sync(VOTIVE_DETAIL_SITE) { __syncthreads(site); }
  static unsigned size() { return num_threads(); }
  static unsigned num_threads() { return static_cast<unsigned>(thread_group(Kind::block).size()); }
  static unsigned thread_rank() {
    return static_cast<unsigned>(thread_group(Kind::block).thread_rank());
  }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

class grid_group : public thread_group {
 public:
  grid_group() : thread_group(Kind::grid) {}

  /// Whether all blocks are resident, as `sync` needs.
  bool is_valid() const {
    using namespace votive::detail::simulator;
    return whyNotResident(gridDim, Block::Uninterrupted()->launch().options).empty();
  }

  static unsigned long long num_blocks() { return votive::detail::simulator::volumeOf(gridDim); }
  static unsigned long long block_rank() {
    return votive::detail::simulator::rankOf(blockIdx, gridDim);
  }
  static dim3 block_index() { return blockIdx; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_blocks() { return gridDim; }
};

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(votive::detail::simulator::LaneSet set)
      : thread_group(Kind::lanes, set) {}

  unsigned size() const { return lanes().size(); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return static_cast<unsigned>(thread_group::thread_rank()); }
  unsigned meta_group_rank() const { return lanes().part; }
  unsigned meta_group_size() const { return lanes().parts; }

  template <class T, class Rank>
  T shfl(T value, Rank source, VOTIVE_DETAIL_SITE) const {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= 32,
                  "A group shuffles trivially copyable values of at most 32 bytes.");
    const int lane = __builtin_ctz(lanes().from(static_cast<unsigned>(source) % size()));
    return votive::detail::simulator::shuffleWhole(site, lanes().mask, value,
                                                   static_cast<unsigned>(lane));
  }

  template <class T, class Distance>
  T shfl_up(T value, Distance distance, VOTIVE_DETAIL_SITE) const {
    return shflOrKeep(value, thread_rank() - static_cast<unsigned>(distance), site);
  }

  template <class T, class Distance>
  T shfl_down(T value, Distance distance, VOTIVE_DETAIL_SITE) const {
    return shflOrKeep(value, thread_rank() + static_cast<unsigned>(distance), site);
  }

  int any(int vote, VOTIVE_DETAIL_SITE) const { return __any_sync(lanes().mask, vote, site); }
  int all(int vote, VOTIVE_DETAIL_SITE) const { return __all_sync(lanes().mask, vote, site); }

  unsigned ballot(int vote, VOTIVE_DETAIL_SITE) const {
    return lanes().ranksOf(__ballot_sync(lanes().mask, vote, site));
  }

  template <class T>
  unsigned match_any(T value, VOTIVE_DETAIL_SITE) const {
    return lanes().ranksOf(::__match_any_sync(lanes().mask, value, site));
  }

  template <class T>
  unsigned match_all(T value, int& same, VOTIVE_DETAIL_SITE) const {
    return lanes().ranksOf(::__match_all_sync(lanes().mask, value, &same, site));
  }

 protected:
  template <class T>
  T shflOrKeep(T value, unsigned source, votive::detail::simulator::SourceLine site) const {
    return shfl(value, source < size() ? source : thread_rank(), site);
  }
};

inline thread_block this_thread_block() { return {}; }

/// A GPU's scratch for tiles of several warps. The simulator has its own.
template <unsigned Threads = 1024>
struct block_tile_memory {};

template <unsigned Threads>
thread_block this_thread_block(block_tile_memory<Threads>& /*scratch*/) {
  return {};
}

inline grid_group this_grid() { return {}; }

inline coalesced_group coalesced_threads(VOTIVE_DETAIL_SITE) {
  return coalesced_group({__activemask(site)});
}

inline void sync(const thread_group& group, VOTIVE_DETAIL_SITE) { group.sync(site); }
inline void synchronize(const thread_group& group, VOTIVE_DETAIL_SITE) { group.sync(site); }

template <class Group>
auto thread_rank(const Group& group) {
  return group.thread_rank();
}

template <class Group>
auto group_size(const Group& group) {
  return group.size();
}

}  // namespace cooperative_groups

// NOLINTEND(readability-identifier-naming, bugprone-derived-method-*)
