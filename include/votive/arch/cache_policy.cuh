// L2 policies, which give one priority to some accesses and another to the rest.
#pragma once

#include <votive/arch/hints.cuh>
#include <votive/detail/arch/failure.cuh>
#include <votive/detail/arch/ptx_names.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <L2Priority Primary, L2Priority Secondary>
VOTIVE_HOST_DEVICE constexpr void checkPriorities() {
  static_assert(Primary != L2Priority::byPolicy,
                "A policy is made of priorities, not of policies.");
  static_assert(Secondary == L2Priority::first || Secondary == L2Priority::unchanged,
                "A policy's secondary priority is l2EvictFirst or l2EvictUnchanged.");
}

}  // namespace detail

namespace cache {

/// Gives `primary` to a `fraction` of the accesses, above 0 and at most 1, and `secondary` to the
/// rest. Device code only; make it once, outside the loop.
///
///     const auto keepHalf = cache::fractionalPolicy(cache::l2EvictLast, 0.5F);
///     float weight = scoped::loadWeak(weights + i, keepHalf);
template <detail::L2Priority Primary, detail::L2Priority Secondary = detail::L2Priority::unchanged>
VOTIVE_DEVICE Policy fractionalPolicy(detail::L2Hint<Primary> /*primary*/, float fraction,
                                      detail::L2Hint<Secondary> /*secondary*/ = {}) {
  detail::checkPriorities<Primary, Secondary>();
  const bool valid = fraction > 0 && fraction <= 1;
  if (detail::kChecks && !valid) {
    detail::fail("a policy's fraction is out of range", {"must be above", 0}, {"and at most", 1});
  }
  Policy policy{};
#if VOTIVE_DETAIL_COMPOSES_PTX
  if constexpr (detail::kHasL2Policies) {
    asm("createpolicy.fractional%2%3.b64 %0, %1;"
        : "=l"(policy.bits)
        : "f"(fraction), "C"(detail::kPtx<Primary>), "C"(detail::kPtx<Secondary>));
  }
#endif
  return policy;
}

/// Gives `primary` to the first `primaryBytes` of global memory from `base`, and `secondary` to the
/// rest of `totalBytes`, which is less than 4 GiB. Device code only.
///
///     const auto keepTop = cache::rangePolicy(cache::l2EvictLast, tree, topBytes, treeBytes);
///     Node node = scoped::loadWeak(tree + i, keepTop);
template <detail::L2Priority Primary, detail::L2Priority Secondary = detail::L2Priority::unchanged>
VOTIVE_DEVICE Policy rangePolicy(detail::L2Hint<Primary> /*primary*/,
                                 [[maybe_unused]] const void* base, std::size_t primaryBytes,
                                 std::size_t totalBytes,
                                 detail::L2Hint<Secondary> /*secondary*/ = {}) {
  detail::checkPriorities<Primary, Secondary>();
  if (detail::kChecks && (primaryBytes > totalBytes || totalBytes > ~0U)) {
    detail::fail("a policy needs primaryBytes <= totalBytes < 4 GiB",
                 {"primaryBytes", primaryBytes}, {"totalBytes", totalBytes});
  }
  Policy policy{};
#if VOTIVE_DETAIL_COMPOSES_PTX
  if constexpr (detail::kHasL2Policies) {
    asm("createpolicy.range%4%5.b64 %0, [%1], %2, %3;"
        : "=l"(policy.bits)
        : "l"(base), "r"(static_cast<unsigned>(primaryBytes)),
          "r"(static_cast<unsigned>(totalBytes)), "C"(detail::kPtx<Primary>),
          "C"(detail::kPtx<Secondary>));
  }
#endif
  return policy;
}

}  // namespace cache
VOTIVE_END_NAMESPACE
