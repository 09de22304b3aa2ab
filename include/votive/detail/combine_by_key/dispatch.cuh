// Checks the operands of combineByKey, and chooses its algorithm.
#pragma once

#include <string>
#include <type_traits>
#include <votive/algorithm/combine_options.cuh>
#include <votive/detail/combine_by_key/binned.cuh>
#include <votive/detail/combine_by_key/cached.cuh>
#include <votive/detail/combine_by_key/privatized.cuh>
#include <votive/detail/combine_by_key/sorted.cuh>
#include <votive/detail/dispatch/operands.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Table>
using TableElement = typename decltype(spanOf(std::declval<Table&>()))::element_type;

template <class Key, class T, class Op>
ReduceByKeyParams<Key, T, Op> checkedParams(Span<const Key> keys, Span<const T> values,
                                            Span<T> table, const Op& op, const T& identity,
                                            const CombineOptions& options) {
  unsigned long long* const rejected = options.rejected;
  if (keys.size() != values.size()) {
    throw Error(kCombineByKey, "there are " + std::to_string(keys.size()) + " keys and " +
                                   std::to_string(values.size()) +
                                   " values; each value needs one key");
  }
  const Operand operands[] = {operandOf("keys", keys), operandOf("values", values),
                              operandOf("table", table),
                              operandOf("rejected", Span(rejected, rejected != nullptr ? 1 : 0))};
  constexpr std::size_t kFirstWritten = 2;
  for (std::size_t i = 0; i < std::size(operands); ++i) {
    checkUsable(kCombineByKey, operands[i], options.stream);
    for (std::size_t j = 0; j < i && i >= kFirstWritten; ++j) {
      checkApart(kCombineByKey, operands[i], operands[j]);
    }
  }
  return {bitCast<Bits<sizeof(T)>>(identity), keys.data(), values.data(), keys.size(), table.data(),
          {table.size(), rejected},           op};
}

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class Key, class T, class Op>
void combineInAnyOrder(const ReduceByKeyParams<Key, T, Op>& job, const T& identity,
                       cudaStream_t stream) {
  if (fitsPrivatized<T>(job.range.size)) return combinePrivatized(job, stream);

  // Binning takes five launches and a pass over the table, which few items do not repay.
  const bool cached = fitsCache(job);
  const std::size_t least = cached ? maxOf(4 * job.range.size, 1 << 22) : 1 << 18;
  if (job.count >= least && tryCombineBinned(job, stream)) return;
  cached ? combineCached(job, identity, stream) : combineSorted(job, stream);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
