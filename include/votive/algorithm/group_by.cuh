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
/// reduce-by-key without a sort. `op` is Sum, Min, Max, ArgMin, ArgMax, ExactSum, FixedSum or
/// Fields of those.
///
///     const auto [customers, spent] = votive::groupBy(ids, amounts, votive::Sum{});
///
/// `keys` and `values` are Spans of device memory, anything else with data() and size(), or
/// `generated`. A key is any trivially copyable type of up to 32 bytes, and see KeyTraits. The
/// results have the types of the inputs, unless you name wider ones: `groupBy<int, double>`. A
/// `generated` device lambda needs a trailing return type, unless you name both types.
///
/// Waits for `options.stream`, on which the results are allocated and later released. Throws Error
/// for arrays that do not match or that kernels cannot reach, if there is too little memory, and if
/// a FixedSum is out of range.
template <class Key = void, class Total = void, class Keys, class Values, class Op,
          class = std::enable_if_t<detail::kIsKnown<Op>>>
auto groupBy(Keys&& keys, Values&& values, Op op, GroupOptions options = {}) {
  using T = detail::ItemOf<Total, Values>;
  return detail::checkAndGroup<detail::ItemOf<Key, Keys>>(
      keys, values, op, votive::identityOf<T>(op), options.expectedGroups, options.stream);
}

/// The same for a functor of your own, which is associative, commutative and pure, and where
/// `op(x, identity)` is `x`.
///
///     const auto [ids, means] = votive::groupBy(keys, values, Merge{}, Mean{0, 0});
template <class Key = void, class Total = void, class Keys, class Values, class Op,
          class = std::enable_if_t<!detail::kIsKnown<Op>>>
auto groupBy(Keys&& keys, Values&& values, Op op, const detail::ItemOf<Total, Values>& identity,
             GroupOptions options = {}) {
  return detail::checkAndGroup<detail::ItemOf<Key, Keys>>(keys, values, op, identity,
                                                          options.expectedGroups, options.stream);
}

/// @cond
// Generic code passes an identity with any operation. Braces in its place mean the options.
template <class Key = void, class Total = void, class Keys, class Values, class Op, class Identity,
          class = std::enable_if_t<detail::kIsKnown<Op> &&
                                   std::is_convertible_v<Identity, detail::ItemOf<Total, Values>>>>
auto groupBy(Keys&& keys, Values&& values, Op op, const Identity& /*identity*/,
             GroupOptions options = {}) {
  return votive::groupBy<Key, Total>(keys, values, op, options);
}

template <class Key = void, class Total = void, class Keys, class Values, class Op,
          class = std::enable_if_t<!detail::kIsKnown<Op>>>
Groups<detail::ItemOf<Key, Keys>, detail::ItemOf<Total, Values>> groupBy(Keys&& /*keys*/,
                                                                         Values&& /*values*/,
                                                                         Op /*op*/) {
  static_assert(detail::kIsKnown<Op>, "With a functor of your own, pass its identity after it.");
  return {};
}
/// @endcond

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

VOTIVE_END_NAMESPACE
