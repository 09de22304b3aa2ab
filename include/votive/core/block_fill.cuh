#pragma once

#include <votive/core/span.cuh>
#include <votive/detail/arch/block.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/util/contiguous.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Sets every element of a Span, or of another contiguous container, to `value`. Every
/// thread of the block calls, with the same arguments. It begins and ends with a barrier, so the
/// elements may be read right before it and right after.
///
///     __shared__ int counts[64];
///     votive::blockFill(counts, 0);
template <class Range>
VOTIVE_DEVICE void blockFill(Range&& range,
                             detail::stl::remove_pointer_t<decltype(range.data())> value) {
  const auto size = static_cast<std::size_t>(range.size());
  if (!detail::isContiguous(range)) {
    detail::failInAnyBuild("blockFill of a strided container", {"size", size},
                           {"stride needed", 1});
  }
  detail::shareWithBlock(range.data());
  detail::collectiveBarrier();
  for (std::size_t i = detail::threadRank(); i < size; i += detail::blockThreads()) {
    detail::overwrite(range.data()[i], value);
  }
  detail::collectiveBarrier();
}

/// The same for an array of any number of dimensions.
template <class T, std::size_t Size>
VOTIVE_DEVICE void blockFill(T (&array)[Size], detail::stl::remove_all_extents_t<T> value) {
  using Element = decltype(value);
  constexpr std::size_t kBytes = sizeof(array);
  votive::blockFill(Span<Element>(reinterpret_cast<Element*>(array), kBytes / sizeof(Element)),
                    value);
}

VOTIVE_END_NAMESPACE
