// Which of a ScatterTable's slots takes an item.
//
// The L2 cache serves one line at a time, so a small table has copies and the warps spread over
// them. A large table has copies only of its hot keys. A key counts as hot once three neighbouring
// lanes have had it, if it then finds the tag of its hash free.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/core/keys.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

class SlotMap {
  static constexpr unsigned kMostCopies = 512;
  static constexpr unsigned kHotKeys = 256;
  static constexpr unsigned kHotCopies = 32;

 public:
  static constexpr std::size_t kTagBytes = kHotKeys * sizeof(unsigned);

  SlotMap() = default;

  /// One slot for each key.
  VOTIVE_HOST_DEVICE constexpr explicit SlotMap(std::size_t keys) : keys_(keys) {}

  /// With the copies that pay. `tags` are kTagBytes of zeros.
  VOTIVE_HOST_DEVICE constexpr SlotMap(std::size_t keys, std::size_t slotBytes, unsigned* tags)
      : keys_(keys), tags_(tags) {
    const std::size_t mostSlots = minOf(std::size_t{1} << 18, (std::size_t{16} << 20) / slotBytes);
    while (copies_ < kMostCopies && keys <= mostSlots / copies_ / 2) copies_ *= 2;
    hasHotKeys_ = copies_ < kHotCopies && keys > kHotKeys * kHotCopies;
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t keys() const { return keys_; }
  VOTIVE_HOST_DEVICE constexpr unsigned copies() const { return copies_; }
  VOTIVE_HOST_DEVICE constexpr bool hasHotKeys() const { return hasHotKeys_; }

  VOTIVE_HOST_DEVICE constexpr std::size_t slotCount() const {
    return (keys_ * copies_) + (hasHotKeys_ ? kHotKeys * kHotCopies : 0);
  }

  /// `repeats` says that the next lanes have this key too.
  VOTIVE_DEVICE std::size_t slotFor(std::size_t key, bool repeats) const {
    const auto warp = static_cast<unsigned>(gridRank() / kWarpLanes);
    // Before sm_70 the tag would come from L2, which costs more than it saves.
    if (kHasOrders && mayBeHot(key)) {
      // At block scope it may come from L1. A tag never changes once it is taken, so an old value
      // only sends the item to the key's usual slot.
      unsigned* const tag = tags_ + hashOf(key);
      unsigned owner = scoped::load<Order::relaxed, Scope::block>(tag, scoped::inGlobal);
      if (owner == 0 && repeats)
        owner = scoped::compareAndSwap<Order::relaxed>(tag, 0, tagOf(key), scoped::inGlobal);
      if (owner == tagOf(key)) return hotSlot(key, warp % kHotCopies);
    }
    // Only a small table has copies, so 32 bits hold their offsets.
    const unsigned offset = (warp & (copies_ - 1)) * static_cast<unsigned>(keys_);
    return offset + key;
  }

  /// While nothing is being added.
  VOTIVE_DEVICE bool isHot(std::size_t key) const {
    return mayBeHot(key) && tags_[hashOf(key)] == tagOf(key);
  }

  /// Calls `visit(slot)` for every `step`-th slot of a key from number `first` on, while nothing is
  /// being added.
  template <class Visit>
  VOTIVE_DEVICE void forEachSlot(std::size_t key, unsigned first, unsigned step,
                                 Visit visit) const {
    const unsigned count = copies_ + (isHot(key) ? kHotCopies : 0);
    for (unsigned copy = first; copy < count; copy += step) {
      visit(copy < copies_ ? (copy * keys_) + key : hotSlot(key, copy - copies_));
    }
  }

 private:
  VOTIVE_DEVICE bool mayBeHot(std::size_t key) const { return hasHotKeys_ && key < ~0U; }
  VOTIVE_DEVICE static unsigned tagOf(std::size_t key) { return static_cast<unsigned>(key) + 1; }
  VOTIVE_DEVICE static unsigned hashOf(std::size_t key) {
    return slotOf(hashKey(tagOf(key)), kHotKeys);
  }

  VOTIVE_DEVICE std::size_t hotSlot(std::size_t key, unsigned copy) const {
    return (keys_ * copies_) + ((copy * kHotKeys) + hashOf(key));
  }

  std::size_t keys_ = 0;
  unsigned* tags_ = nullptr;
  unsigned copies_ = 1;
  bool hasHotKeys_ = false;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
