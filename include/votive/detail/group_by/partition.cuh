// groupBy for a table that L2 cannot hold. The items are binned by their hash first, so that a
// bin's keys fit a block's cache, or at least its part of the table fits L2.
#pragma once

#include <optional>
#include <votive/detail/combine_by_key/binning.cuh>
#include <votive/detail/group_by/add_items.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A bin has the keys whose first slots lie in one part of the table.
template <class Key>
struct BinsByHash {
  using Staged = Bits<sizeof(Key)>;
  using Stored = Staged;

  GroupIndex<Key> table;
  unsigned count;

  template <class Given>
  VOTIVE_DEVICE static bool has(const Given& /*key*/) {
    return true;
  }
  template <class Given>
  VOTIVE_DEVICE static bool admits(const Given& /*key*/) {
    return true;
  }
  template <class Given>
  VOTIVE_DEVICE static Staged staged(const Given& key) {
    return detail::bitCast<Staged>(detail::widenedTo<Key>(key));
  }

  VOTIVE_DEVICE unsigned binOf(Staged key) const {
    return detail::slotOf(table.hashed(detail::bitCast<Key>(key)).high(), count);
  }
  VOTIVE_DEVICE static Stored stored(Staged key) { return key; }
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// Calls `add(batch)` for batches of binned items. Returns false, having done nothing, if the
/// device has no memory to spare for them.
template <class Key, class T, class Keys, class Values, class Add>
bool tryPartition(const char* call, const GroupItems<Key, T, Keys, Values>& items,
                  const BinsByHash<Key>& rule, std::size_t batchBytes, std::size_t sharedBytes,
                  cudaStream_t stream, Add add) {
  using Scratch = BinScratch<typename BinsByHash<Key>::Stored, T>;
  const std::size_t capacity = Scratch::batchSize(items.count, batchBytes);
  std::optional<Scratch> scratch;
  try {
    scratch.emplace(call, capacity, stream);
  } catch (const Error&) {
    return false;
  }
  const auto bins = scratch->bins(rule.count);
  for (std::size_t first = 0; first < items.count; first += capacity) {
    const auto batch = items.part(first, capacity);
    detail::moveToBins(call, batch.keys, batch.values, batch.count, rule, bins, sharedBytes,
                       stream);
    add(GroupItems<Key, T, const Key*, const T*>{reinterpret_cast<const Key*>(bins.keys),
                                                 bins.values, batch.count});
  }
  return true;
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
