// The outputs of a stencil, and how its functor's result is shared out among them.
#pragma once

#include <utility>
#include <votive/core/pitched_span.cuh>
#include <votive/detail/core/members.cuh>
#include <votive/detail/stencil/fields.cuh>
#include <votive/detail/stencil/reduction.cuh>
#include <votive/detail/tile/reach.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Out>
inline constexpr bool kIsReduction = false;

template <class T, class Op>
inline constexpr bool kIsReduction<Reduction<T, Op>> = true;

template <class T, int Rank>
PitchedSpan<stl::remove_const_t<T>, Rank> targetOf(PitchedSpan<T, Rank> view) {
  static_assert(!stl::is_const_v<T>, "A stencil's output is not const.");
  if constexpr (stl::is_const_v<T>) {
    return {};
  } else {
    return view;
  }
}

template <class T, class Op>
Reduction<T, Op> targetOf(const Reduction<T, Op>& reduction) {
  return reduction;
}

template <class Out>
inline constexpr bool kIsOutput = kIsReduction<Out> || kIsInput<Out>;

/// Each is a PitchedSpan or a Reduction.
template <class... Outs>
struct Outputs {
  static constexpr std::size_t kCount = sizeof...(Outs);

  /// What one cell gives to each.
  using Values = Tuple<BitsOf<typename Outs::value_type>...>;

  Tuple<Outs...> targets;

  /// `visit(number, target)` for each grid, or for each Reduction.
  VOTIVE_DETAIL_MAY_CALL_HOST
  template <bool Reductions, std::size_t Number = 0, class Visit>
  VOTIVE_HOST_DEVICE void forEach([[maybe_unused]] const Visit& visit) const {
    if constexpr (Number < kCount) {
      const auto& target = detail::tupleAt<Number>(targets);
      if constexpr (kIsReduction<stl::decay_t<decltype(target)>> == Reductions)
        visit(Index<Number>{}, target);
      forEach<Reductions, Number + 1>(visit);
    }
  }

  template <class Result>
  VOTIVE_DEVICE static Values valuesOf(Result result) {
    if constexpr (kCount == 1 || stl::is_same_v<Result, NoResult<false>>) {
      return Values(bitsAs<Outs>(result)...);
    } else {
      static_assert(detail::partCount<Result>() == kCount,
                    "For several outputs, a stencil's functor returns a Pair, an Array or a struct "
                    "with one member for each.");
      return valuesOfParts(result, std::index_sequence_for<Outs...>{});
    }
  }

 private:
  template <class Out, class Value>
  VOTIVE_DEVICE static auto bitsAs(Value& value) {
    using T = typename Out::value_type;
    return detail::bitCast<BitsOf<T>>(static_cast<T>(value));
  }

  template <class Result, std::size_t... Part>
  VOTIVE_DEVICE static Values valuesOfParts(Result& result, std::index_sequence<Part...> /*all*/) {
    return Values(bitsAs<Outs>(detail::partAt<Part>(result))...);
  }
};

template <class... Outs>
Outputs<Outs...> outputsOf(const Outputs<Outs...>& several) {
  return several;
}

template <class Out, class Target = decltype(detail::targetOf(std::declval<const Out&>()))>
Outputs<Target> outputsOf(const Out& one) {
  return {Tuple<Target>(detail::targetOf(one))};
}

template <class Out>
struct TotalOf {
  VOTIVE_DEVICE explicit TotalOf(const Out& /*grid*/) {}
};

template <class T, class Op>
struct TotalOf<Reduction<T, Op>> : ThreadTotal<T, Op> {
  VOTIVE_DEVICE explicit TotalOf(const Reduction<T, Op>& target) : ThreadTotal<T, Op>(target) {}
};

/// One thread's share of every Reduction among the outputs.
template <class... Outs>
class ThreadTotals {
 public:
  VOTIVE_DEVICE explicit ThreadTotals(const Outputs<Outs...>& outputs)
      : ThreadTotals(outputs, std::index_sequence_for<Outs...>{}) {}

  VOTIVE_DEVICE void add(const typename Outputs<Outs...>::Values& values) {
    outputs_.template forEach<true>([&](auto number, const auto& target) {
      using T = typename stl::decay_t<decltype(target)>::value_type;
      constexpr std::size_t kNumber = decltype(number)::value;
      detail::tupleAt<kNumber>(totals_).add(target,
                                            detail::bitCast<T>(detail::tupleAt<kNumber>(values)));
    });
  }

  /// The whole warp calls this and the next.
  template <int Count>
  VOTIVE_DEVICE void addAll(const typename Outputs<Outs...>::Values (&values)[Count],
                            [[maybe_unused]] bool active) {
    outputs_.template forEach<true>([&](auto number, const auto& target) {
      using T = typename stl::decay_t<decltype(target)>::value_type;
      using Number = decltype(number);
      detail::tupleAt<Number::value>(totals_).template addAll<Count>(target, active, [&](int n) {
        return detail::bitCast<T>(detail::tupleAt<Number::value>(values[n]));
      });
    });
  }

  VOTIVE_DEVICE void commit() {
    outputs_.template forEach<true>([&](auto number, const auto& target) {
      detail::tupleAt<decltype(number)::value>(totals_).commit(target);
    });
  }

 private:
  template <std::size_t... Number>
  VOTIVE_DEVICE ThreadTotals(const Outputs<Outs...>& outputs,
                             std::index_sequence<Number...> /*all*/)
      : outputs_(outputs), totals_(TotalOf<Outs>(detail::tupleAt<Number>(outputs.targets))...) {}

  const Outputs<Outs...>& outputs_;
  Tuple<TotalOf<Outs>...> totals_;
};

/// What a kernel of one step needs besides the functor and the inputs.
template <int Rank, class GivenRadius, class GivenBorder, class... Outs>
struct StencilTask {
  using Radius = GivenRadius;
  using Border = GivenBorder;
  using AllOutputs = Outputs<Outs...>;
  using AllTotals = ThreadTotals<Outs...>;

  static constexpr int kRank = Rank;
  static constexpr bool kReduces = (kIsReduction<Outs> || ...);

  Extents<Rank> extents;
  Point<Rank> first;  ///< the place that a window reports for the views' first cell
  Radius radius;
  Border border;
  AllOutputs outputs;

  VOTIVE_HOST_DEVICE constexpr Offset reach() const { return detail::reachOf<Rank>(radius); }
};

template <int Rank, class Radius, class Border, class... Outs>
StencilTask<Rank, Radius, Border, Outs...> taskOf(Extents<Rank> extents, Point<Rank> first,
                                                  Radius radius, const Border& border,
                                                  const Outputs<Outs...>& outputs) {
  return {extents, first, radius, border, outputs};
}

}  // namespace detail
VOTIVE_END_NAMESPACE
