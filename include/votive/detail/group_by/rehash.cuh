// Moves the groups of one hash table into a larger one. No total is rounded on the way.
#pragma once

#include <votive/detail/hash/hash_table.cuh>
#include <votive/detail/scatter_table/totals.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, class Op>
VOTIVE_DEVICE void moveTotal(const ReplicatedTable<T, Op>& from, unsigned source,
                             const ReplicatedTable<T, Op>& to, unsigned target) {
  if constexpr (kIsKnown<Op>) {
    detail::forEachRunOf<RunsOf<T, Op>>([&](auto run) {
      VOTIVE_UNROLL(1)
      for (std::size_t i = 0; i < decltype(run)::kCount; ++i) {
        RunningTotalOf<decltype(run)> total;
        from.readInto(total, run, source, i, {});
        if constexpr (decltype(run)::kExact) {
          total.addTo(to.store().digits(run, target, i));
        } else {
          to.store().mergeNumber(run, target, i, total.word());
        }
      }
    });
    if (RunsOf<T, Op>::kAnyFixed && from.store().status()->outOfRange != 0) to.reportOutOfRange();
  } else {
    to.merge(target, from.checkedTotal(source));
  }
}

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// The table over `memory` is empty. It takes over the counts of groups and of refused items as
/// they are.
template <class Key, class T, class Op>
__global__ void __launch_bounds__(kTotalsThreads)
    rehash(HashTable<Key, T, Op> from, void* memory, std::size_t mostGroups) {
  const auto to = from.over(memory, mostGroups, from.totals.op(), from.totals.identity());
  [[maybe_unused]] const NotWaiting moving{};
  if (gridRank() == 0) *to.groups.status = *from.groups.status;
  for (const auto [i, active] : votive::gridStride(from.keys().count())) {
    const auto slot = static_cast<unsigned>(i);
    if (!active || !from.keys().isTaken(slot)) continue;
    const unsigned target =
        to.keys().insert(to.groups.hashed(from.keys().keyAt(slot)), to.keys().count());
    detail::moveTotal(from.totals, slot, to.totals, target);
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
