#pragma once

#include <string>
#include <type_traits>
#include <votive/detail/combine_by_key/binned.cuh>
#include <votive/detail/combine_by_key/cached.cuh>
#include <votive/detail/combine_by_key/privatized.cuh>
#include <votive/detail/combine_by_key/sorted.cuh>
#include <votive/detail/dispatch/operands.cuh>

VOTIVE_BEGIN_NAMESPACE

struct CombineOptions {
  cudaStream_t stream = nullptr;

  /// Gives the same bits on every run, also where `op` rounds. It sorts, and is slower.
  bool deterministic = false;

  /// A counter in device memory, to which the number of keys outside the table is added. Without
  /// one, such a key stops the kernel with a message.
  unsigned long long* rejected = nullptr;

  /// These options on another stream, which may also be a `cuda::stream_ref`.
  [[nodiscard]] CombineOptions on(detail::AnyStream other) const {
    CombineOptions options = *this;
    options.stream = other.handle;
    return options;
  }
};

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

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// `table[keys[i]] = op(table[keys[i]], values[i])` for every i, in any order and grouping. `op` is
/// associative, commutative and pure, and `op(x, identity)` is `x`. The three arrays are Spans of
/// device memory, or anything else with data() and size().
///
///     votive::combineByKey(keys, values, means, Merge{}, Mean{0, 0});
///
/// Returns once the work is queued on `options.stream`; nothing else may use the table until that
/// is done. Throws Error for arrays that do not match, that overlap or that kernels cannot reach.
template <class Keys, class Values, class Table, class Op>
void combineByKey(Keys&& keys, Values&& values, Table&& table, Op op,
                  const detail::TableElement<Table>& identity, const CombineOptions& options = {}) {
  using Key = std::remove_const_t<detail::TableElement<Keys>>;
  using T = detail::TableElement<Table>;
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "A table's elements must be trivially copyable, and not const.");
  static_assert(std::is_same_v<const detail::TableElement<Values>, const T>,
                "The values have the type of the table's elements.");
  static_assert(!std::is_pointer_v<Op>,
                "A kernel cannot call a function by its address on the host: pass a function "
                "object or a device lambda.");

  const auto job = detail::checkedParams<Key, T, Op>(detail::spanOf(keys), detail::spanOf(values),
                                                     detail::spanOf(table), op, identity, options);
  if (job.count == 0) return;

  // The items of an empty table are all rejected, which needs no order.
  if (options.deterministic && job.range.size != 0) {
    detail::combineSorted(job, options.stream);
  } else {
    detail::combineInAnyOrder(job, identity, options.stream);
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
