// A hash table in global memory: a status, the keys, and a ReplicatedTable with a total for each
// slot.
#pragma once

#include <votive/detail/accumulate/replicated_table.cuh>
#include <votive/detail/hash/group_index.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Key, class T, class Op>
struct HashTable {
  using Keys = KeySlots<Key, Scope::device>;
  using Totals = ReplicatedTable<T, Op>;

  static constexpr std::size_t kStatusBytes = roundUp(sizeof(HashStatus), kPartAlignment);

  GroupIndex<Key> groups;
  Totals totals;

  VOTIVE_HOST_DEVICE static constexpr std::size_t slotBytes() {
    return Keys::kSlotBytes + Totals::slotBytes();
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesBeforeTotals(std::size_t mostGroups) {
    return kStatusBytes +
           detail::roundUp(std::size_t{slotsForGroups(mostGroups)} * Keys::kSlotBytes,
                           kPartAlignment);
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(std::size_t mostGroups) {
    return bytesBeforeTotals(mostGroups) + Totals::bytesFor(slotsForGroups(mostGroups));
  }

  /// Over `bytesFor(mostGroups)` of memory.
  VOTIVE_HOST_DEVICE static HashTable over(void* memory, std::size_t mostGroups, const Op& op,
                                           const T& identity) {
    char* const start = static_cast<char*>(memory);
    const unsigned count = slotsForGroups(mostGroups);
    return {{Keys(start + kStatusBytes, count), static_cast<HashStatus*>(memory),
             static_cast<unsigned>(mostGroups)},
            Totals::over(start + bytesBeforeTotals(mostGroups), count, op, identity)};
  }

  VOTIVE_HOST_DEVICE const Keys& keys() const { return groups.keys; }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
