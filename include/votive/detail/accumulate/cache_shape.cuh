// How a BlockCache divides its memory, and how its slots find their owners.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/core/keys.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct CacheShape {
  unsigned count;   ///< of slots
  unsigned copies;  ///< the slots of each key: a power of two
  unsigned window;  ///< the digits of each exact sum: a power of two
  bool tagged;      ///< whether the table is too large, so that keys share the slots

  /// For `count` slots, with `tagBytes` beside each.
  template <class Store>
  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(std::size_t count, std::size_t tagBytes,
                                                           unsigned window = Store::kLeastWindow) {
    return detail::roundUp(Store::kHeaderBytes + (detail::roundUp(count, Store::kGranule) *
                                                  (Store::slotBytes(window) + tagBytes)),
                           4);
  }

  /// Spare room goes to a wider window first, and then to copies, on which lanes collide less. The
  /// count is zero if nothing fits.
  template <class Store>
  VOTIVE_HOST_DEVICE static constexpr CacheShape plan(std::size_t keys, unsigned bytes) {
    const auto fits = [&](std::size_t slotCount, unsigned digits) {
      return bytesFor<Store>(slotCount, 0, digits) <= bytes;
    };
    CacheShape shape{0, 1, Store::kLeastWindow, keys > bytes || !fits(keys, Store::kLeastWindow)};
    if (shape.tagged) {
      const unsigned room = detail::maxOf(bytes / 4 * 4, Store::kHeaderBytes) - Store::kHeaderBytes;
      shape.count = room / (Store::slotBytes(shape.window) + 4) / Store::kGranule * Store::kGranule;
      return shape;
    }
    while (shape.window < Store::kMostWindow && fits(keys, 2 * shape.window)) shape.window *= 2;
    while (shape.copies < Store::kMostCopies && fits(2 * shape.copies * keys, shape.window))
      shape.copies *= 2;
    shape.count = static_cast<unsigned>(detail::roundUp(keys * shape.copies, Store::kGranule));
    return shape;
  }

  /// Among tagged slots. Consecutive keys mostly get consecutive ones, and so reach the table
  /// together.
  VOTIVE_DEVICE unsigned slotFor(unsigned key) const {
    const unsigned kept = count >= 2 * kWarpLanes ? key % kWarpLanes : 0;
    const unsigned slot =
        slotOf(hashKey(count >= 2 * kWarpLanes ? key / kWarpLanes : key), count) + kept;
    return slot < count ? slot : slot - count;
  }
};

/// Whether a tag in shared memory is `owner`, now if not before. Zero means free.
VOTIVE_DEVICE bool claimTag(unsigned* tag, unsigned owner) {
  unsigned found = scoped::load<Order::relaxed, Scope::block>(tag, scoped::inShared);
  if (found == 0)
    found = scoped::compareAndSwap<Order::relaxed, Scope::block>(tag, 0, owner, scoped::inShared);
  return found == owner || found == 0;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
