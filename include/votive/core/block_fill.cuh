#pragma once

#include <votive/arch/block.cuh>
#include <votive/core/bits.cuh>
#include <votive/core/checks.cuh>
#include <votive/core/span.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Sets every element to `value`. Every thread of the block calls, with the same arguments. It
/// begins and ends with a barrier, so the elements may be read right before it and right after.
///
///     __shared__ int counts[64];
///     votive::blockFill(counts, 0);
template <class T>
VOTIVE_DEVICE void blockFill(Span<T> span, detail::NonDeduced<T> value) {
  detail::shareWithBlock(span.data());
  detail::collectiveBarrier();
  for (std::size_t i = detail::threadRank(); i < span.size(); i += detail::blockThreads()) {
    detail::overwrite(span.data()[i], value);
  }
  detail::collectiveBarrier();
}

template <class T, std::size_t Size>
VOTIVE_DEVICE void blockFill(T (&array)[Size], detail::NonDeduced<T> value) {
  blockFill(Span<T>(array), value);
}

VOTIVE_END_NAMESPACE
