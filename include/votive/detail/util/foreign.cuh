// Recognises other libraries' spans and vectors by their members, so that none need be included.
#pragma once

#include <votive/config.cuh>

/// Before a template for both sides, lets it call members that exist only on the host.
#if defined(__NVCC__)
#define VOTIVE_DETAIL_MAY_CALL_HOST VOTIVE_DETAIL_PRAGMA(nv_exec_check_disable)
#else
#define VOTIVE_DETAIL_MAY_CALL_HOST
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The elements of a `std::span` or a `cuda::std::span`.
template <class Other, class = decltype(Other::extent),
          class = decltype(stl::declval<const Other&>().size_bytes())>
using InStandardSpan = typename Other::element_type;

/// The elements of a Thrust vector that kernels reach, whose data() wraps its pointer in a class.
template <class Vector, class = decltype(stl::declval<Vector&>().size())>
using InDeviceVector = stl::remove_reference_t<decltype(*stl::declval<Vector&>().data().get())>;

template <class Vector, class = void>
inline constexpr bool kIsDeviceVector = false;

template <class Vector>
inline constexpr bool kIsDeviceVector<Vector, stl::void_t<InDeviceVector<Vector>>> = true;

/// For a view of `To` over elements of `From`, which may only add const.
template <class From, class To>
using IfViewable = stl::enable_if_t<stl::is_same_v<From, To> || stl::is_same_v<const From, To>>;

}  // namespace detail
VOTIVE_END_NAMESPACE
