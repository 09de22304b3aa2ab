// A value under one of Votive's own operations, as a list of runs. A run is one or more adjacent
// numbers of one type under one operation, such as a member or all of a float4. Everything that
// these operations do is written for a run.
#pragma once

#include <votive/detail/core/members.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

struct Sum;
struct Min;
struct Max;
struct ArgMin;
struct ArgMax;
struct ExactSum;
class FixedSum;

template <class... Ops>
class Fields;

namespace detail {

/// What `deterministic` makes of Sum: ExactSum for floating point, and Sum for integers.
struct ReproducibleSum {};

template <class Op>
inline constexpr bool kIsFields = false;

template <class... Ops>
inline constexpr bool kIsFields<Fields<Ops...>> = true;

template <class Op, class... Candidates>
inline constexpr bool kIsOneOf = (stl::is_same_v<Op, Candidates> || ...);

/// Whether Votive knows what `Op` does. Any other is opaque.
template <class Op>
inline constexpr bool kIsKnown =
    kIsFields<Op> ||
    kIsOneOf<Op, Sum, Min, Max, ArgMin, ArgMax, ExactSum, FixedSum, ReproducibleSum>;

/// For ArgMin and ArgMax, the `Number` is a pair.
template <class NumberType, class Op, std::size_t Count>
struct Run {
  using Number = NumberType;
  using Operation = Op;

  static constexpr std::size_t kCount = Count;
  static constexpr bool kExact = stl::is_same_v<Op, ExactSum>;
  static constexpr bool kFixed = stl::is_same_v<Op, FixedSum>;
  static constexpr bool kAddsFloats = stl::is_same_v<Op, Sum> && kIsFloat<Number>;
};

template <class... Runs>
struct RunList {
  static constexpr std::size_t kSize = sizeof...(Runs);
  static constexpr std::size_t kNumbers = (0 + ... + Runs::kCount);
  static constexpr bool kAnyExact = (Runs::kExact || ...);
  static constexpr bool kAnyFixed = (Runs::kFixed || ...);
  static constexpr bool kAnyAddsFloats = (Runs::kAddsFloats || ...);
  static constexpr bool kAnyAddsFloat16 =
      ((Runs::kAddsFloats && kIsFloat16<typename Runs::Number>) || ...);

  template <class T>
  static constexpr bool kAlignedIn = ((alignof(typename Runs::Number) <= alignof(T)) && ...);

  /// Whether a total needs more room than the value has.
  static constexpr bool kNeedsState = kAnyExact || kAnyFixed;

  template <class... More>
  VOTIVE_HOST_DEVICE constexpr RunList<Runs..., More...> operator+(
      RunList<More...> /*more*/) const {
    return {};
  }
};

template <std::size_t I, class First, class... Rest>
VOTIVE_HOST_DEVICE constexpr auto runAt(RunList<First, Rest...> /*runs*/) {
  if constexpr (I == 0) {
    return First{};
  } else {
    return detail::runAt<I - 1>(RunList<Rest...>{});
  }
}

template <class Runs, std::size_t I>
using RunAt = decltype(detail::runAt<I>(Runs{}));

/// Fields gives each part an operation of its own. But over an array of structs, it goes to each.
template <class T, class Op>
VOTIVE_HOST_DEVICE constexpr bool splitsOperation() {
  if constexpr (kIsFields<Op> && kIsArray<T>) {
    return isNumber<ArrayElement<T>>();
  } else {
    return kIsFields<Op>;
  }
}

struct FieldsAccess {
  template <class AnyFields>
  VOTIVE_HOST_DEVICE static constexpr const auto& operations(const AnyFields& fields) {
    return fields.operations_;
  }
};

/// The operation for part `I` of a `T`.
template <class T, std::size_t I, class Op>
VOTIVE_HOST_DEVICE constexpr const auto& operationAt(const Op& op) {
  if constexpr (splitsOperation<T, Op>()) {
    return detail::tupleAt<I>(FieldsAccess::operations(op));
  } else {
    return op;
  }
}

template <class T, std::size_t I, class Op>
using OperationAt = stl::decay_t<decltype(detail::operationAt<T, I>(stl::declval<const Op&>()))>;

template <class T, class Op>
VOTIVE_HOST_DEVICE constexpr auto runsOf();

template <class T, class Op>
using RunsOf = decltype(detail::runsOf<stl::remove_cv_t<T>, Op>());

template <class T, class Op, std::size_t Parts>
VOTIVE_HOST_DEVICE constexpr auto runsOfFirstParts() {
  if constexpr (Parts == 0) {
    return RunList<>{};
  } else {
    return detail::runsOfFirstParts<T, Op, Parts - 1>() +
           RunsOf<PartType<T, Parts - 1>, OperationAt<T, Parts - 1, Op>>{};
  }
}

template <class First, class... Rest>
VOTIVE_HOST_DEVICE constexpr bool areAlike(RunList<First, Rest...> /*runs*/) {
  return (
      stl::is_same_v<Run<typename Rest::Number, typename Rest::Operation, First::kCount>, First> &&
      ...);
}

/// Whether a `T` is one run, without padding.
template <class T, class Op>
inline constexpr bool kIsOneRun =
    RunsOf<T, Op>::kSize == 1 &&
    RunsOf<T, Op>::kNumbers * sizeof(typename RunAt<RunsOf<T, Op>, 0>::Number) == sizeof(T);

template <class T, class Op>
VOTIVE_HOST_DEVICE constexpr bool repeatsOneRun() {
  if constexpr (kIsArray<T> && !splitsOperation<T, Op>()) {
    // Each FixedSum among Fields has a quantum of its own, so only its own runs can be joined.
    return kIsOneRun<ArrayElement<T>, Op> &&
           !(kIsFields<Op> && RunsOf<ArrayElement<T>, Op>::kAnyFixed);
  } else {
    return false;
  }
}

template <class... Ops>
VOTIVE_HOST_DEVICE constexpr std::size_t fieldCount(const Fields<Ops...>* /*fields*/) {
  return sizeof...(Ops);
}

template <class T, class Op>
VOTIVE_HOST_DEVICE constexpr bool fitsFields() {
  if constexpr (splitsOperation<T, Op>()) {
    return detail::fieldCount(static_cast<Op*>(nullptr)) == partCount<T>();
  } else {
    return true;
  }
}

/// After a failed assertion it returns a harmless list, so that the compiler says no more.
template <class T, class Op>
VOTIVE_HOST_DEVICE constexpr auto runsOf() {
  constexpr bool kArg = kIsOneOf<Op, ArgMin, ArgMax>;
  constexpr std::size_t kParts = partCount<T>();
  using Harmless = RunList<Run<unsigned char, Sum, sizeof(T)>>;

  if constexpr (!fitsFields<T, Op>()) {
    static_assert(fitsFields<T, Op>(),
                  "Fields takes one operation for each member of the struct, in order. The struct "
                  "is an aggregate of at most 16 members, without a base class.");
    return Harmless{};
  } else if constexpr (kArg && kIsPair<T>) {
    static_assert(isNumber<decltype(T::first)>() && stl::is_integral_v<decltype(T::second)>,
                  "ArgMin and ArgMax take a pair of a number and an integer index.");
    return RunList<Run<T, Op, 1>>{};
  } else if constexpr (isNumber<T>() && stl::is_same_v<Op, ReproducibleSum>) {
    return RunList<Run<T, stl::conditional_t<kIsFloat<T>, ExactSum, Sum>, 1>>{};
  } else if constexpr (isNumber<T>() && !kArg) {
    static_assert(kIsFloat<T> || !kIsOneOf<Op, ExactSum, FixedSum>,
                  "ExactSum and FixedSum take floating-point numbers. Sum is exact on integers.");
    return RunList<Run<T, Op, 1>>{};
  } else if constexpr (kParts == 0) {
    static_assert(!kArg, "ArgMin and ArgMax take a votive::Pair<Value, Index> or an AlignedPair.");
    static_assert(kArg,
                  "Sum, Min and Max take numbers, and arrays and aggregates of them. For any other "
                  "type, pass a functor of your own and its identity.");
    return Harmless{};
  } else if constexpr (repeatsOneRun<T, Op>()) {
    using Each = RunAt<RunsOf<ArrayElement<T>, Op>, 0>;
    return RunList<Run<typename Each::Number, typename Each::Operation, kParts * Each::kCount>>{};
  } else {
    using Runs = decltype(detail::runsOfFirstParts<T, Op, kParts>());
    static_assert(Runs::template kAlignedIn<T>, "The hardware's atomics take no packed struct.");
    using First = RunAt<Runs, 0>;
    constexpr bool kAlike = detail::areAlike(Runs{});
    static_assert(!kIsOneOf<Op, Min, Max> || (kAlike && !kIsPair<T>),
                  "Min and Max go number by number, so they take a struct only if its members have "
                  "one type. For a value with its index use ArgMin or ArgMax, and else Fields.");
    if constexpr (kAlike && !(kIsFields<Op> && Runs::kAnyFixed) &&
                  Runs::kNumbers * sizeof(typename First::Number) == sizeof(T)) {
      return RunList<Run<typename First::Number, typename First::Operation, Runs::kNumbers>>{};
    } else {
      return Runs{};
    }
  }
}

/// Whether `Op` is known, and its totals need more room than a `T` has.
template <class T, class Op>
VOTIVE_HOST_DEVICE constexpr bool needsState() {
  if constexpr (kIsKnown<Op>) {
    return RunsOf<T, Op>::kNeedsState;
  } else {
    return false;
  }
}

/// Run number `I` of a value.
template <class AnyRun, std::size_t I>
struct RunOfValue : AnyRun {
  static constexpr std::size_t kIndex = I;
};

/// Calls `visit(run, op, numbers...)` for each run, with its operation and with a pointer to it in
/// each of the objects, which have one type.
VOTIVE_DETAIL_MAY_CALL_HOST
template <std::size_t First = 0, std::size_t Part = 0, class Op, class Visit, class Object,
          class... More>
VOTIVE_HOST_DEVICE void forEachRun(const Op& op, const Visit& visit, Object& object,
                                   More&... more) {
  using T = stl::remove_cv_t<Object>;
  if constexpr (kIsOneRun<T, Op> && !(kIsFields<Op> && RunsOf<T, Op>::kAnyFixed)) {
    using Only = RunOfValue<RunAt<RunsOf<T, Op>, 0>, First>;
    using Number = typename Only::Number;
    if constexpr (Only::kFixed) {
      visit(Only{}, op, detail::elementsOf<Number>(object), detail::elementsOf<Number>(more)...);
    } else {
      visit(Only{}, typename Only::Operation{}, detail::elementsOf<Number>(object),
            detail::elementsOf<Number>(more)...);
    }
  } else if constexpr (Part < partCount<T>()) {
    constexpr std::size_t kRuns = RunsOf<PartType<T, Part>, OperationAt<T, Part, Op>>::kSize;
    detail::forEachRun<First>(detail::operationAt<T, Part>(op), visit, detail::partAt<Part>(object),
                              detail::partAt<Part>(more)...);
    detail::forEachRun<First + kRuns, Part + 1>(op, visit, object, more...);
  }
}

/// Calls `visit(run)` for each of a list.
template <class Runs, class Visit>
VOTIVE_DEVICE void forEachRunOf(const Visit& visit) {
  detail::forEachIndex<Runs::kSize>([&](auto index) {
    constexpr std::size_t kIndex = decltype(index)::value;
    visit(RunOfValue<RunAt<Runs, kIndex>, kIndex>{});
  });
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
