// Warp aggregation that costs next to nothing where there is nothing to aggregate.
//
// Finding all lanes with one key takes longer than a hardware atomic does. Comparing each lane with
// the next takes one shuffle, and catches what matters: a warp that shares its key, and sorted
// keys.
#pragma once

#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/group/peers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The lanes that arrive together, chained wherever one has the key of the next.
class Neighbours {
 public:
  /// `hint` is a part of the key: lanes whose hints differ have different keys. `key` is trivially
  /// copyable and has no padding. It is compared only where hints agree.
  template <class Site, class Key>
  VOTIVE_DEVICE static Neighbours find(unsigned hint, const Key& key) {
    const auto group = CoalescedGroup::gather<Site>();
    const unsigned next = lowestBit(group.members() & (~1U << group.lane()));
    const bool alike = shuffleWord(hint, next, group.members()) == hint && next < kWarpLanes;
    if (!group.any(alike)) return {group, next, 0};

    const auto own = detail::bitCast<Bits<sizeof(Key)>>(key);
    const bool equal = detail::sameBits(detail::shuffle(own, next, group.members()), own);
    return {group, next, group.lanesWhere(alike && equal)};
  }

  /// Whether the next lane has this one's key.
  VOTIVE_DEVICE bool repeats() const { return (links_ & group_.ownLane()) != 0; }

  /// All lanes call. Combines each chain's values into the `value` of its first lane, and tells
  /// whether this lane is a first one.
  template <class T, class Op>
  VOTIVE_DEVICE bool aggregate(T& value, Op op) const {
    if (links_ == 0) return true;
    detail::overwrite(value, detail::combineChains(group_, repeats() ? next_ : ~0U, value, op));
    // The lane before this one is linked if the links hold the highest of the earlier members.
    const LaneMask earlier = group_.members() & group_.earlierLanes();
    return (earlier & links_) <= (earlier & ~links_);
  }

 private:
  VOTIVE_DEVICE Neighbours(const CoalescedGroup& group, unsigned next, LaneMask links)
      : group_(group), next_(next), links_(links) {}

  CoalescedGroup group_;
  unsigned next_;
  LaneMask links_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
