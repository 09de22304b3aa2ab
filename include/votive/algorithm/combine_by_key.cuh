#pragma once

#include <type_traits>
#include <votive/algorithm/combine_options.cuh>
#include <votive/algorithm/generated.cuh>
#include <votive/detail/combine_by_key/dispatch.cuh>

VOTIVE_BEGIN_NAMESPACE

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// `table[keys[i]] = op(table[keys[i]], values[i])` for every i, in any order and grouping: a
/// scatter-add, histogram or reduce-by-key. `op` is Sum, Min, Max, ArgMin, ArgMax, ExactSum,
/// FixedSum or Fields of those.
///
///     votive::combineByKey(keys, values, sums, votive::Sum{});
///
/// The three arrays are Spans of device memory, or anything else with data() and size(). Keys and
/// values may also be `generated`, and values may be narrower than the table's elements, if all
/// convert exactly. If `values` and `table` are both a `PitchedSpan<.., 2>`, each key has a whole
/// row. A 16-bit table is summed in float, and rounded once.
///
/// Returns once the work is queued on `options.stream`; nothing else may use the table until that
/// is done. Throws Error for arrays that do not match, that overlap or that kernels cannot reach,
/// for a pitch that is no multiple of the element's size, and if there is no memory for scratch.
/// The table is then untouched.
///
/// It takes no scratch but in two cases. ExactSum, FixedSum and a Sum into 16 bits take a wider
/// table of up to 448 MiB; a larger one takes several passes, or a sort. Many wide rows take 16
/// bytes each, for a sort.
template <class Keys, class Values, class Table, class Op,
          class = std::enable_if_t<detail::kIsKnown<Op>>>
void combineByKey(Keys&& keys, Values&& values, Table&& table, Op op, CombineOptions options = {}) {
  options.stream = detail::streamOfThisFile(options.stream);
  constexpr bool kRows = detail::kIsRows<std::decay_t<Table>>;
  constexpr bool kAlike = kRows == detail::kIsRows<std::decay_t<Values>>;
  if constexpr (!kAlike) {
    static_assert(kAlike, "For rows, the values and the table are both a PitchedSpan<.., 2>.");
  } else if constexpr (kRows) {
    if constexpr (detail::checkTypes<typename std::decay_t<Table>::element_type, Op>()) {
      const auto [source, out] = detail::checkedRows(keys, values, table, options);
      detail::combineKnown(source, out, op, options);
    }
  } else if constexpr (detail::checkTypes<detail::TableElement<Table>, Op>()) {
    using T = detail::TableElement<Table>;
    const Span<T> span = detail::spanOf(table, detail::kCombineByKey);
    detail::combineKnown(detail::checkedItems(keys, values, span, options),
                         detail::Destination<T>{span.data(), span.size()}, op, options);
  }
}

/// The same for a functor of your own, which is associative, commutative and pure, and where
/// `op(x, identity)` is `x`. It takes no rows. The functor and its identity are kernel arguments,
/// so together they have at most 3,900 bytes.
///
///     votive::combineByKey(keys, values, means, Merge{}, Mean{0, 0});
///
/// Its scratch depends on the first of these that applies:
/// - The table fits in shared memory, at 4 more bytes an element: a table for each multiprocessor.
/// - The items are binned: a value and 2 bytes for each item, up to 448 MiB, and 128 KiB for each
///   multiprocessor. Binning needs at least 2^18 items. If the elements need no locks, it needs
///   2^22 items and four for each element. Elements have at most 64 bytes, and the table splits
///   into at most 1024 bins that each fit in shared memory.
/// - The elements need no locks: none.
/// - Otherwise, and always with `deterministic`: about 18 bytes and a seventh of a value for each
///   item, 2^24 items at a time.
template <class Keys, class Values, class Table, class Op>
void combineByKey(Keys&& keys, Values&& values, Table&& table, Op op,
                  [[maybe_unused]] const detail::TableElement<Table>& identity,
                  CombineOptions options = {}) {
  options.stream = detail::streamOfThisFile(options.stream);
  if constexpr (detail::kIsKnown<Op>) {
    votive::combineByKey(keys, values, table, op, options);
  } else if constexpr (detail::checkTypes<detail::TableElement<Table>, Op>()) {
    detail::combineOpaque(
        detail::checkedParams(keys, values, detail::spanOf(table, detail::kCombineByKey), op,
                              identity, options),
        identity, options);
  }
}

/// @cond
template <class Keys, class Values, class Table, class Op,
          class = std::enable_if_t<!detail::kIsKnown<Op>>>
void combineByKey(Keys&& /*keys*/, Values&& /*values*/, Table&& /*table*/, Op /*op*/) {
  static_assert(detail::kIsKnown<Op>, "With a functor of your own, pass its identity after it.");
}
/// @endcond

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
