// The hash table of one attempt of groupBy. It counts no keys: a key that finds no slot nearby
// shows that the table is too small, and the attempt is given up.
#pragma once

#include <votive/detail/hash/hash_table.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Key, class T, class Op>
struct TrialTable {
  HashTable<Key, T, Op> table;
  unsigned reach;  ///< the most slots that a key tries

  VOTIVE_DEVICE HashedKey<Key> hashed(const Key& key) const { return table.groups.hashed(key); }

  /// kNoSlot fails the attempt.
  VOTIVE_DEVICE unsigned insert(const HashedKey<Key>& key) const {
    const unsigned slot = table.keys().insert(key, reach);
    if (slot == kNoSlot) scoped::store<Order::relaxed>(refused(), 1, scoped::inGlobal);
    return slot;
  }

  VOTIVE_DEVICE bool add(const HashedKey<Key>& key, const T& value) const {
    const unsigned slot = insert(key);
    if (slot != kNoSlot) table.totals.add(slot, value);
    return slot != kNoSlot;
  }

  /// At Scope::block the answer is cheap, and may be old.
  template <Scope S>
  VOTIVE_DEVICE bool hasFailed() const {
    return scoped::load<Order::relaxed, S>(refused(), scoped::inGlobal) != 0;
  }

 private:
  VOTIVE_DEVICE unsigned long long* refused() const {
    return __builtin_addressof(table.groups.status->refused);
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
