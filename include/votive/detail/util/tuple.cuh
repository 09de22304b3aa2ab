// A tuple that is trivially copyable, and a loop whose index is a constant. NVRTC has neither
// cheaply.
#pragma once

#include <votive/detail/util/foreign.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <std::size_t I>
using Index = stl::integral_constant<std::size_t, I>;

/// Calls `visit(Index<I>{})` for each I below `Count`, in order.
VOTIVE_DETAIL_MAY_CALL_HOST
template <std::size_t Count, std::size_t I = 0, class Visit>
VOTIVE_HOST_DEVICE void forEachIndex([[maybe_unused]] const Visit& visit) {
  if constexpr (I < Count) {
    visit(Index<I>{});
    detail::forEachIndex<Count, I + 1>(visit);
  }
}

template <class Head, class... Rest>
struct Tuple {
  Head head;
  Tuple<Rest...> rest;

  Tuple() = default;
  VOTIVE_HOST_DEVICE constexpr explicit Tuple(Head first, Rest... others)
      : head(first), rest(others...) {}
};

template <class Head>
struct Tuple<Head> {
  Head head;

  Tuple() = default;
  VOTIVE_HOST_DEVICE constexpr explicit Tuple(Head only) : head(only) {}
};

template <std::size_t I, class AnyTuple>
VOTIVE_HOST_DEVICE constexpr auto& tupleAt(AnyTuple& tuple) {
  if constexpr (I == 0) {
    return tuple.head;
  } else {
    return detail::tupleAt<I - 1>(tuple.rest);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
