// Preconditions that are checked when VOTIVE_CHECKS is on.
#pragma once

#include <votive/detail/arch/block.cuh>
#include <votive/detail/arch/failure.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

VOTIVE_HOST_DEVICE constexpr void expect(bool holds, const char* fault, Evidence a, Evidence b) {
  if (kChecks && !holds) fail(fault, a, b);
}

/// The barrier inside every collective. With checks on, it notices threads that have left the
/// kernel.
VOTIVE_DEVICE void collectiveBarrier(CallSite site = {}) {
  if constexpr (kChecks) {
    const unsigned arrived = syncBlockCount(true, site);
    expect(arrived == blockThreads(),
           "every thread of the block must make a collective call: pass active = false instead of "
           "returning early",
           {"arrived", arrived}, {"threads", blockThreads()});
  } else {
    syncBlock(site);
  }
}

/// It depends on the answer alone, so that several pointers give one error.
template <bool IsPointer>
VOTIVE_HOST_DEVICE constexpr bool refusePointer() {
  static_assert(!IsPointer,
                "A pointer has no size: pass votive::Span(pointer, count), or for a grid "
                "votive::PitchedSpan<T, 2>(pointer, {width, height}).");
  return !IsPointer;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
