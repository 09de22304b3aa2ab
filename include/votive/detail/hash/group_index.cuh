// Leads from a key to its slot in a hash table that takes exactly so many keys.
//
// A thread needs a ticket to open a slot, and gives it back if another thread came first. With all
// tickets out, a new key waits until one comes back or all are spent. Only then is it refused, so
// either all items of a key are taken or none is. No holder of a ticket waits for anything.
#pragma once

#include <votive/detail/hash/key_slots.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct HashStatus {
  /// The low half counts the tickets that are out or spent, and the high half those that are spent.
  unsigned long long tickets;
  unsigned long long refused;  ///< items

  VOTIVE_HOST_DEVICE static unsigned out(unsigned long long word) {
    return static_cast<unsigned>(word);
  }
  VOTIVE_HOST_DEVICE static unsigned spent(unsigned long long word) {
    return static_cast<unsigned>(word >> 32);
  }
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
    unsigned slot = keys.firstFor(key);
    bool searching = true;
    bool full = false;
    do {
      Probe found = Probe::same;
      while (searching &&
             (found = keys.probe(slot, key, false, [](unsigned /*slot*/) {})) == Probe::other)
        slot = keys.after(slot);
      if (found == Probe::empty && full) slot = kNoSlot;

      // A table that turns out to be full may have got the key meanwhile, so the slot is probed
      // again.
      const bool asks = found == Probe::empty && !full && hasTickets(full);
      if (const LaneMask asking = group.lanesWhere(asks)) {
        withTickets(group, asking,
                    [&](auto onOpen) { found = keys.probe(slot, key, true, onOpen); });
      }
      searching = searching && found != Probe::same && slot != kNoSlot;
    } while (group.any(searching));

    const LaneMask refused = group.lanesWhere(slot == kNoSlot);
    if (group.leads(refused))
      scoped::reduceAdd<Order::relaxed>(&status->refused, countBits(refused), scoped::inGlobal);
    return slot;
  }

 private:
  /// Looking before asking keeps a crowd of vain requests from hiding a free ticket for ever.
  VOTIVE_DEVICE bool hasTickets(bool& full) const {
    const auto tickets = scoped::load<Order::relaxed>(&status->tickets, scoped::inGlobal);
    full = HashStatus::spent(tickets) == mostGroups;
    if (full) scoped::load<Order::acquire>(&status->tickets, scoped::inGlobal);  // shows all keys
    return HashStatus::out(tickets) < mostGroups;
  }

  /// The whole group calls. Those of the `asking` lanes that get a ticket run `open(onOpen)`.
  template <class Open>
  VOTIVE_DEVICE void withTickets(const CoalescedGroup& group, LaneMask asking, Open open) const {
    const unsigned asked = countBits(asking);
    unsigned first = 0;
    if (group.leads(asking)) {
      first = HashStatus::out(
          scoped::fetchAdd<Order::relaxed>(&status->tickets, asked, scoped::inGlobal));
    }
    const unsigned ticket = shuffleWord(first, lowestBit(asking), group.members()) +
                            countBits(asking & group.earlierLanes());
    bool opened = false;
    if ((asking & group.ownLane()) != 0 && ticket < mostGroups)
      open([&](unsigned /*slot*/) { opened = true; });

    const unsigned long long spent = countBits(group.lanesWhere(opened));
    group.sync();  // extends the release to the other lanes' keys; no test can see it missing
    if (group.leads(asking)) {
      scoped::reduceAdd<Order::release>(&status->tickets, (spent << 32) + spent - asked,
                                        scoped::inGlobal);
    }
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
