// Having data() and size() does not make a container contiguous: a row of an Eigen matrix has both.
// The libraries with such views say so through further members.
#pragma once

#include <votive/detail/util/foreign.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Range>
using InnerStrideOf = decltype(stl::declval<Range&>().innerStride());

template <class Range>
using OuterStrideOf =
    decltype(stl::declval<Range&>().outerStride() - stl::declval<Range&>().innerSize());

template <class Range>
using IsContiguousOf = decltype(stl::declval<Range&>().is_contiguous());

template <class Range>
using SpanIsContiguousOf = decltype(stl::declval<Range&>().span_is_contiguous());

template <template <class> class Member, class Range, class = void>
inline constexpr bool kHasMember = false;

template <template <class> class Member, class Range>
inline constexpr bool kHasMember<Member, Range, stl::void_t<Member<Range>>> = true;

/// False if `range` tells that its elements are not the `size()` that follow `data()`.
VOTIVE_DETAIL_MAY_CALL_HOST
template <class Range>
VOTIVE_HOST_DEVICE bool isContiguous([[maybe_unused]] Range& range) {
  if constexpr (kHasMember<InnerStrideOf, Range> && kHasMember<OuterStrideOf, Range>) {  // Eigen
    const auto run = range.innerSize();
    return range.size() <= 1 || ((run == 1 || range.innerStride() == 1) &&
                                 (run == range.size() || range.outerStride() == run));
  } else if constexpr (kHasMember<InnerStrideOf, Range>) {
    return range.size() <= 1 || range.innerStride() == 1;
  } else if constexpr (kHasMember<IsContiguousOf, Range>) {  // xtensor
    return range.is_contiguous();
  } else if constexpr (kHasMember<SpanIsContiguousOf, Range>) {  // Kokkos
    return range.span_is_contiguous();
  } else {
    return true;
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
