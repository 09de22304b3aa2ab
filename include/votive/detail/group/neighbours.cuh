// Warp aggregation that costs next to nothing where there is nothing to aggregate.
//
// Finding all lanes with one key takes longer than a hardware atomic does. Comparing each lane with
// the next takes one shuffle, and catches what matters: a warp that shares its key, and sorted
// keys.
//
// A whole warp has paths of its own. With a mask that is not a constant, the compiler may check
// before each shuffle that all lanes passed the same one, and that takes longer than the shuffle.
#pragma once

#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/group/peers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The lanes that arrive together, chained wherever one has the key of the next.
class Neighbours {
 public:
  /// `key` is a few words without padding. The first alone tells most keys apart.
  template <class Site, class Key>
  VOTIVE_DEVICE static Neighbours find(const Key& key) {
    const auto group = CoalescedGroup::gather<Site>();
    if (group.members() == kAllLanes)
      return among(CoalescedGroup::wholeWarp(), group.lane() + 1, key);
    return among(group, nextIn(group), key);
  }

  /// Whether the next two lanes have this one's key.
  VOTIVE_DEVICE bool repeatsTwice() const {
    return linked() && (links_ >> nextIn(group_) & 1U) != 0;
  }

  /// All lanes call. Combines each chain's values into the `value` of its first lane, and tells
  /// whether this lane is a first one.
  template <class T, class Op>
  VOTIVE_DEVICE bool aggregate(T& value, Op op) const {
    if (links_ == 0) return true;
    if (group_.members() != kAllLanes) {
      detail::overwrite(value,
                        detail::combineChains(group_, linked() ? nextIn(group_) : ~0U, value, op));
      // The lane before this one is linked if the links hold the highest of the earlier members.
      const LaneMask earlier = group_.members() & group_.earlierLanes();
      return (earlier & links_) <= (earlier & ~links_);
    }

    // `reach` has the lanes whose chain goes on for `distance` more.
    LaneMask reach = links_;
#if !defined(__CUDA__)  // clang cannot unroll it, and would warn
    VOTIVE_UNROLL(sizeof(T) <= 16 ? 5 : 1)
#endif
    for (unsigned distance = 1; distance < kWarpLanes && reach != 0; distance *= 2) {
      const T later = detail::shuffle(value, group_.lane() + distance);
      if ((reach & group_.ownLane()) != 0) detail::applyStep(value, later, op);
      reach &= reach >> distance;
    }
    return ((links_ << 1) & group_.ownLane()) == 0;
  }

 private:
  VOTIVE_DEVICE Neighbours(const CoalescedGroup& group, LaneMask links)
      : group_(group), links_(links) {}

  VOTIVE_DEVICE static unsigned nextIn(const CoalescedGroup& group) {
    return lowestBit(group.members() & (~1U << group.lane()));
  }

  template <class Key>
  VOTIVE_DEVICE static Neighbours among(const CoalescedGroup& group, unsigned next,
                                        const Key& key) {
    const auto words = detail::bitCast<Bits<sizeof(Key)>>(key);
    const auto agrees = [&](unsigned word) {
      return detail::shuffleWord(word, next, group.members()) == word;
    };

    bool equal = agrees(words.units[0]) && next < kWarpLanes;
    LaneMask links = group.lanesWhere(equal);
    if (links != 0 && words.kUnits > 1) {
      VOTIVE_UNROLL(8)
      for (std::size_t i = 1; i < words.kUnits; ++i) equal = agrees(words.units[i]) && equal;
      links = group.lanesWhere(equal);
    }
    return {group, links};
  }

  VOTIVE_DEVICE bool linked() const { return (links_ & group_.ownLane()) != 0; }

  CoalescedGroup group_;
  LaneMask links_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
