#pragma once

#include <votive/detail/core/keys.cuh>
#include <votive/detail/core/members.cuh>
#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/group/peers.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What warpCombineByKey gives a lane.
template <class T>
struct WarpTotal {
  T total;     ///< of all lanes with this key, if this lane leads them
  bool leads;  ///< true for exactly one lane of each key
};

/// Warp aggregation, from any code: the lanes that reach this call together combine their values by
/// key, in lane order. Which lanes those are is up to the hardware, so each leader must still
/// commit its total atomically. `op` is associative and pure. It costs one match, and up to five
/// rounds of shuffles.
///
///     const auto [total, leads] = votive::warpCombineByKey(key, value, votive::Sum{});
///     if (leads) atomicAdd(&table[key], total);
template <class Key, class T, class Op>
VOTIVE_DEVICE WarpTotal<T> warpCombineByKey(Key key, const T& value, Op op) {
  static_assert(detail::movesAsBytes<T>(),
                "The value must be trivially copyable, since it moves between threads.");
  struct Here {};
  const auto group = detail::CoalescedGroup::gather<Here>();
  const detail::LaneMask peers = detail::lanesWithKey(key, true, group.members());
  return {detail::combineInLaneOrder(group, peers, value, op), group.leads(peers)};
}

VOTIVE_END_NAMESPACE
