// Chooses the algorithm of combineByKey.
#pragma once

#include <votive/detail/combine_by_key/binned.cuh>
#include <votive/detail/combine_by_key/cached.cuh>
#include <votive/detail/combine_by_key/checks.cuh>
#include <votive/detail/combine_by_key/privatized.cuh>
#include <votive/detail/combine_by_key/sorted.cuh>
#include <votive/detail/combine_by_key/sorted_rows.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline ReproducibleSum reproducible(Sum /*op*/) { return {}; }

template <class Op>
Op reproducible(const Op& op) {
  return op;
}

template <class... Ops>
auto reproducible(const Fields<Ops...>& fields);

template <class... Ops, std::size_t... I>
auto reproducibleFields(const Fields<Ops...>& fields, std::index_sequence<I...> /*indices*/) {
  const auto& operations = FieldsAccess::operations(fields);
  return Fields<decltype(detail::reproducible(std::declval<Ops>()))...>(
      detail::reproducible(detail::tupleAt<I>(operations))...);
}

template <class... Ops>
auto reproducible(const Fields<Ops...>& fields) {
  return detail::reproducibleFields(fields, std::index_sequence_for<Ops...>{});
}

/// Every device has the least.
inline std::size_t sharedLimitOf(const CombineOptions& options) {
  return maxOf(options.sharedBytes, 48 << 10);
}

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// For one of Votive's operations.
template <class T, class Op, class Source>
void combineKnown(const Source& source, Destination<T> out, const Op& op,
                  const ScatterLimits& limits, cudaStream_t stream) {
  if (source.size() == 0) return;
  if constexpr (kMaySort<T, Op, Source>) {
    if (out.size != 0 && detail::sortingPays<T, Op>(source, out, limits))
      return detail::reduceSorted(source, out, op, limits, stream);
  }
  if constexpr (kRoundsOnce<T, Op>) {
    detail::scatterThroughScratch(source, out, op, limits, stream);
  } else {
    detail::scatter<T, Op>(source, UserTable<T, Op>({out.data, out.size}), {0, out.size, true},
                           limits, stream);
  }
}

template <class T, class Op, class Source>
void combineKnown(const Source& source, Destination<T> out, const Op& op,
                  const CombineOptions& options) {
  const ScatterLimits limits{sharedLimitOf(options)};
  // Nothing else that Votive's operations do depends on the order.
  if constexpr (RunsOf<T, Op>::kAnyAddsFloats) {
    if (options.deterministic)
      return detail::combineKnown(source, out, detail::reproducible(op), limits, options.stream);
  }
  detail::combineKnown(source, out, op, limits, options.stream);
}

/// For a functor of the user's.
template <class Keys, class Values, class T, class Op>
void combineOpaque(const ReduceByKeyParams<Keys, Values, T, Op>& job, const T& identity,
                   const CombineOptions& options) {
  if (job.count == 0) return;
  // The items of an empty table are all rejected, which needs no order.
  if (options.deterministic && job.range.size != 0)
    return detail::combineSorted(job, options.stream);

  BinnedLimits limits;
  limits.sharedBytes = minOf(sharedLimitOf(options), mostSharedBytes(kCombineByKey));
  if (detail::fitsPrivatized<T>(job.range.size, limits.sharedBytes))
    return detail::combinePrivatized(job, limits.sharedBytes, options.stream);

  // Binning takes five launches and a pass over the table, which few items do not repay.
  const bool cached = detail::fitsCache(job);
  const std::size_t least = cached ? detail::maxOf(4 * job.range.size, 1 << 22) : 1 << 18;
  if (job.count >= least && detail::tryCombineBinned(job, options.stream, limits)) return;
  cached ? detail::combineCached(job, identity, options.stream)
         : detail::combineSorted(job, options.stream);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
