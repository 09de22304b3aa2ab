// The reductions and scans of cooperative groups. They combine in CUDA's order, so that a sum of
// floats has a GPU's bits.
#pragma once

#include <votive/detail/sim/groups/partitions.cuh>

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names

namespace cooperative_groups {

#define VOTIVE_DETAIL_OPERATION(name, result)                       \
  template <class T>                                                \
  struct name {                                                     \
    T operator()(T a, T b) const { return static_cast<T>(result); } \
  };

VOTIVE_DETAIL_OPERATION(plus, a + b)
VOTIVE_DETAIL_OPERATION(less, b < a ? b : a)
VOTIVE_DETAIL_OPERATION(greater, a < b ? b : a)
VOTIVE_DETAIL_OPERATION(bit_and, (a & b))
VOTIVE_DETAIL_OPERATION(bit_or, a | b)
VOTIVE_DETAIL_OPERATION(bit_xor, a ^ b)

#undef VOTIVE_DETAIL_OPERATION

template <class T, class Op = plus<T>>
T inclusive_scan(const coalesced_group& group, T value, Op op = {}, VOTIVE_DETAIL_SITE) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance, site);
    if (distance <= group.thread_rank()) value = op(value, earlier);
  }
  return value;
}

template <class T, class Op = plus<T>>
T exclusive_scan(const coalesced_group& group, T value, Op op = {}, VOTIVE_DETAIL_SITE) {
  const T earlier =
      group.shfl_up(cooperative_groups::inclusive_scan(group, value, op, site), 1, site);
  return group.thread_rank() == 0 ? T{} : earlier;
}

template <unsigned Size, class T, class Op>
T reduce(const thread_block_tile<Size>& tile, T value, Op op, VOTIVE_DETAIL_SITE) {
  if constexpr (Size > 32) {
    const thread_block_tile<32> warp({~0U});
    const auto oneForEachWarp = cooperative_groups::tiled_partition<Size / 32>(warp);
    const T part = tile.fromWarp(cooperative_groups::reduce(warp, value, op, site),
                                 oneForEachWarp.thread_rank(), site);
    return cooperative_groups::reduce(oneForEachWarp, part, op, site);
  } else {
    for (unsigned flip = Size / 2; flip != 0; flip /= 2) {
      value = op(value, tile.shfl_xor(value, flip, site));
    }
    return value;
  }
}

template <class T, class Op>
T reduce(const coalesced_group& group, T value, Op op, VOTIVE_DETAIL_SITE) {
  if (group.size() == warpSize) {
    return cooperative_groups::reduce(thread_block_tile<warpSize>(group.lanes()), value, op, site);
  }
  return group.shfl(cooperative_groups::inclusive_scan(group, value, op, site), group.size() - 1,
                    site);
}

}  // namespace cooperative_groups

// NOLINTEND(readability-identifier-naming)
