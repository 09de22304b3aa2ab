#pragma once

#include <type_traits>
#include <votive/algorithm/combine_options.cuh>
#include <votive/detail/combine_by_key/dispatch.cuh>

VOTIVE_BEGIN_NAMESPACE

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
