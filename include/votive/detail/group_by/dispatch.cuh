// Chooses the size of groupBy's table, and the way of the items into it.
//
// The first attempt takes a small table, which serves most calls and fails early for the others.
// Those count their keys roughly, and try again.
#pragma once

#include <votive/detail/combine_by_key/checks.cuh>
#include <votive/detail/group_by/collect.cuh>
#include <votive/detail/group_by/empty_table.cuh>
#include <votive/detail/group_by/estimate.cuh>
#include <votive/detail/group_by/partition.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr const char* kGroupBy = "votive::groupBy";

/// What the choice of an algorithm depends on. Tests lower these.
struct GroupLimits {
  std::size_t firstTableBytes = 8 << 20;
  std::size_t nearTableBytes = 12 << 20;            ///< a larger one is not sure to stay in L2
  std::size_t sharedBytes = 194 << 10;              ///< loads in flight need the rest as L1
  std::size_t batchBytes = std::size_t{448} << 20;  ///< so that the pool keeps it

  std::size_t fewestCached = 1 << 17;
  std::size_t fewestBinned = 1 << 22;
  std::size_t binBytes = 2 << 20;
  std::size_t fill = 3;
  std::size_t eighths = 8;
  std::size_t blocksEach = 1;
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class Key, class T, class Op, class Items>
void addGroupItems(const Items& items, const TrialTable<Key, T, Op>& table,
                   const GroupLimits& limits, cudaStream_t stream) {
  // A wider total would not stay in a thread's registers.
  if constexpr (sizeof(T) <= 256) {
    const std::size_t sharedBytes = minOf(limits.sharedBytes, mostSharedBytes(kGroupBy));
    const auto shape = GroupCacheShape<Key, T, Op>::plan(sharedBytes);
    const std::size_t blocks = limits.blocksEach * multiprocessors(kGroupBy);

    if constexpr (sizeof(T) <= 64) {
      const std::size_t groups = table.table.groups.mostGroups;
      const std::size_t tableBytes = table.table.keys().count() * table.table.slotBytes();
      // A block's stretch may lie in two bins, and its cache should keep room to spare.
      const std::size_t cachedBins =
          detail::ceilDiv(limits.fill * groups, detail::maxOf(shape.count, 1));
      const bool caches = cachedBins <= kMostBins && shape.count != 0;
      const std::size_t bins = detail::minOf(
          caches ? cachedBins : detail::ceilDiv(tableBytes, limits.binBytes), kMostBins);
      const auto add = [&](const auto& batch) {
        caches ? detail::launchGroupThroughCache(batch, table, shape, detail::roundUp(bins, blocks),
                                                 stream)
               : detail::launchGroupDirectly(batch, table, stream);
      };
      if (tableBytes > limits.nearTableBytes && items.count >= limits.fewestBinned &&
          detail::tryPartition(kGroupBy, items, {table.table.groups, static_cast<unsigned>(bins)},
                               limits.batchBytes, mostSharedBytes(kGroupBy), stream, add))
        return;
    }
    if (items.count >= limits.fewestCached && shape.count != 0)
      return detail::launchGroupThroughCache(items, table, shape, blocks, stream);
  }
  detail::launchGroupDirectly(items, table, stream);
}

/// `expected` is the user's estimate of the number of groups, or zero.
template <class Key, class T, class Op, class Keys, class Values>
Groups<Key, T> groupItems(const GroupItems<Key, T, Keys, Values>& items, const Op& op,
                          const T& identity, std::size_t expected, const GroupLimits& limits,
                          cudaStream_t stream) {
  if (items.count == 0) return {};
  using Table = HashTable<Key, T, Op>;
  const std::size_t most = detail::minOf(items.count, kMostGroups);
  const std::size_t few = detail::maxOf(limits.firstTableBytes / Table::slotBytes() / 2, 1);
  std::size_t groups = detail::minOf(detail::maxOf(expected, few), most);

  // In a table that is half full, a key in a billion goes further than 100 slots.
  constexpr unsigned kUsualReach = 256;
  unsigned reach = groups == few ? 32 : kUsualReach;
  for (bool first = true;; first = false) {
    {
      const Scratch<char> memory(kGroupBy, Table::bytesFor(groups), stream);
      const Table table =
          detail::makeEmptyTable<Key>(kGroupBy, memory.data(), groups, op, identity, stream);
      if (groups == items.count) reach = table.keys().count();
      detail::addGroupItems(items, TrialTable<Key, T, Op>{table, reach}, limits, stream);
      const TakenSlots<Key, T, Op> taken(kGroupBy, table, stream);
      if (taken.refused() == 0) return taken.gather();
    }
    if (groups == kMostGroups)
      throwError(kGroupBy, {"there are more than ", kMostGroups, " distinct keys"});

    // Only a poor hash of the user's leads to a third attempt.
    const std::size_t wanted =
        first ? detail::estimateGroups<Key>(kGroupBy, items, stream) * limits.eighths / 8
              : 2 * groups;
    groups = detail::minOf(detail::maxOf(wanted, groups), most);
    reach = first ? kUsualReach : 4 * minOf(reach, 1U << 29);
  }
}

template <class Key, class T, class Keys, class Values>
auto checkedGroupItems(Keys& keyRange, Values& valueRange, cudaStream_t stream) {
  const auto keys = detail::argumentOf(kGroupBy, "keys", keyRange);
  const auto values = detail::argumentOf(kGroupBy, "values", valueRange);
  detail::checkCounts(kGroupBy, keys.count, values.count, "value");
  detail::refuseCapture(kGroupBy, stream);
  detail::checkUsable(kGroupBy, keys.operand, stream);
  detail::checkUsable(kGroupBy, values.operand, stream);
  return GroupItems<Key, T, decltype(keys.input), decltype(values.input)>{keys.input, values.input,
                                                                          keys.count};
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
