#pragma once

#include <votive/detail/hash/hash_table.cuh>
#include <votive/detail/scatter_table/totals.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// Over fresh memory of the table's `bytesFor(mostGroups)`.
template <class Key, class T, class Op>
HashTable<Key, T, Op> makeEmptyTable(const char* call, void* memory, std::size_t mostGroups,
                                     const Op& op, const T& identity, cudaStream_t stream) {
  const auto table = HashTable<Key, T, Op>::over(memory, mostGroups, op, identity);
  detail::zeroOnStream(call, memory, table.bytesFor(mostGroups), stream);
  if constexpr (!kIsKnown<Op>) detail::launchReset(table.totals, stream);
  return table;
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
