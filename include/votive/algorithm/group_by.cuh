#pragma once

#include <type_traits>
#include <votive/algorithm/generated.cuh>
#include <votive/algorithm/groups.cuh>
#include <votive/atomic/key_traits.cuh>
#include <votive/detail/group_by/dispatch.cuh>

VOTIVE_BEGIN_NAMESPACE

struct GroupOptions {
  cudaStream_t stream = nullptr;

  /// About how many distinct keys there are, if you know. With many, that saves a pass over the
  /// keys. A wrong number costs only time and memory.
  std::size_t expectedGroups = 0;

  /// These options on another stream, which may also be a `cuda::stream_ref`.
  [[nodiscard]] GroupOptions on(AnyStream other) const { return {other.handle, expectedGroups}; }
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// Returns each distinct key with the merge of its values, as Groups: a hash aggregation, or
/// reduce-by-key without a sort. `op` is associative, commutative and pure, and `op(x, identity)`
/// is `x`.
///
///     const auto [ids, means] = votive::groupBy(keys, values, Merge{}, Mean{0, 0});
///
/// `keys` and `values` are Spans of device memory, anything else with data() and size(), or
/// `generated`. A key is any trivially copyable type of up to 32 bytes, and see KeyTraits. The
/// results have the types of the inputs, unless you name wider ones: `groupBy<int, double>`.
///
/// Waits for `options.stream`, on which the results are allocated and later released. Throws Error
/// for arrays that do not match or that kernels cannot reach, and if there is too little memory.
template <class Key = void, class Total = void, class Keys, class Values, class Op>
auto groupBy(Keys&& keys, Values&& values, Op op, const detail::ItemOf<Total, Values>& identity,
             GroupOptions options = {}) {
  using T = detail::ItemOf<Total, Values>;
  detail::checkTypes<T, Op>();
  cudaStream_t stream = detail::streamOfThisFile(options.stream);
  return detail::groupItems(
      detail::checkedGroupItems<detail::ItemOf<Key, Keys>, T>(keys, values, stream), op, identity,
      options.expectedGroups, {detail::l2CacheBytes(detail::kGroupBy)}, stream);
}

/// The same for Sum, Min, Max, ArgMin, ArgMax, ExactSum, FixedSum or Fields of those, which know
/// their identity. Throws Error if a FixedSum is out of range.
///
///     const auto [customers, spent] = votive::groupBy(ids, amounts, votive::Sum{});
template <class Key = void, class Total = void, class Keys, class Values, class Op>
auto groupBy(Keys&& keys, Values&& values, Op op, GroupOptions options = {}) {
  static_assert(detail::kIsKnown<Op>, "With a functor of your own, pass its identity after it.");
  using T = detail::ItemOf<Total, Values>;
  if constexpr (detail::kIsKnown<Op>) {
    return votive::groupBy<Key, T>(keys, values, op, votive::identityOf<T>(op), options);
  } else {
    return Groups<detail::ItemOf<Key, Keys>, T>{};
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
