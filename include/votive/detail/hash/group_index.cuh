// Leads from a key to its slot in a hash table that takes exactly so many keys.
//
// With all tickets out, a new key waits until one comes back or all are spent. Only then is it
// refused, so either all items of a key are taken or none is.
#pragma once

#include <votive/detail/hash/key_slots.cuh>
#include <votive/detail/hash/tickets.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct HashStatus {
  Tickets tickets;
  unsigned long long refused;  ///< items
};

/// So that a table's slots, and the tickets that are asked for in vain, count in 32 bits.
inline constexpr std::size_t kMostGroups = 2'000'000'000;

/// Half full at most, with an empty slot beyond those that a key passes over.
VOTIVE_HOST_DEVICE constexpr unsigned slotsForGroups(std::size_t groups) {
  return static_cast<unsigned>((2 * minOf(groups, kMostGroups)) + 8);
}

template <class Key>
struct GroupIndex {
  KeySlots<Key, Scope::device> keys;
  HashStatus* status;
  unsigned mostGroups;

  VOTIVE_DEVICE HashedKey<Key> hashed(const Key& key) const { return {key, keys.count()}; }

  /// The key's slot, now if not before; or kNoSlot, and the item counts as refused.
  VOTIVE_DEVICE unsigned insert(const Key& given) const {
    struct Here {};
    const auto group = CoalescedGroup::gather<Here>();
    const HashedKey<Key> key = hashed(given);
    Search search = keys.begin(key);
    Found found = keys.resume(search, key);
    // Once the table is full, one more look tells whether it has got the key meanwhile.
    for (bool full = false; group.any(found != Found::key && !full);) {
      if (const LaneMask asking = group.lanesWhere(found == Found::emptySlot && !full)) {
        // Lanes may hold different tables. Each trip serves one of them.
        const bool served = detail::shuffle(status, lowestBit(asking), group.members()) == status;
        const bool allSpent =
            status->tickets.lend(group, asking & group.lanesWhere(served), mostGroups, [&] {
              bool opened = false;
              found = keys.resume(search, key, &opened);
              return opened;
            });
        full = full || (served && allSpent);
      }
      if (found != Found::key) found = keys.resume(search, key);
    }
    if (found == Found::key) return search.slot;
    scoped::reduceAdd<Order::relaxed>(&status->refused, 1, scoped::inGlobal);
    return kNoSlot;
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
