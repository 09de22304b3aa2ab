// How every host call reads a container.
#pragma once

#include <iterator>
#include <type_traits>
#include <utility>
#include <votive/core/span.cuh>
#include <votive/detail/runtime/throw_error.cuh>
#include <votive/detail/util/contiguous.cuh>
#include <votive/detail/util/foreign.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Container, class = decltype(std::data(std::declval<Container&>()))>
auto dataOf(Container& container) {
  if constexpr (kIsDeviceVector<Container>) {
    return container.data().get();
  } else {
    return std::data(container);
  }
}

/// The element type, const or not, of a C array, a Thrust vector or anything whose data() is a
/// pointer.
template <class Container, class Pointer = decltype(detail::dataOf(std::declval<Container&>())),
          class = decltype(std::size(std::declval<Container&>()))>
using ContainedIn = std::enable_if_t<std::is_pointer_v<Pointer>, std::remove_pointer_t<Pointer>>;

/// The elements of such a container. Throws if they lie apart.
template <class Container>
auto spanOf(Container& container, const char* call = "votive") {
  if constexpr (detail::refusePointer<std::is_pointer_v<Container>>()) {
    if (!detail::isContiguous(container)) {
      throwError(call, {"the container is strided: its elements are not adjacent in memory. Make a "
                        "contiguous copy"});
    }
    return Span(detail::dataOf(container), static_cast<std::size_t>(std::size(container)));
  } else {
    return Span(container, 0);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
