// The types of the hints that follow a scoped operation's operands.
#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

// An access takes at most one hint of each of these kinds.
enum class Space { none, global, shared };
enum class CacheOperator { none, ca, cg, cs, lu, cv, wb, wt };
enum class L1Priority { none, normal, unchanged, first, last, noAllocate };
enum class L2Priority { none, normal, unchanged, first, last, byPolicy };
enum class Prefetch : std::size_t { none, bytes64 = 64, bytes128 = 128, bytes256 = 256 };

template <class Kind, Kind Value>
struct Hint {};

/// Stands where a caller gave no hint. An access takes any number of these.
enum class Filler { none };
using NoHint = Hint<Filler, Filler::none>;

template <L2Priority Priority>
using L2Hint = Hint<L2Priority, Priority>;

template <std::size_t Bytes>
VOTIVE_HOST_DEVICE constexpr Prefetch prefetchOf() {
  static_assert(Bytes == 64 || Bytes == 128 || Bytes == 256, "A prefetch is 64, 128 or 256 bytes.");
  return Prefetch{Bytes};
}

}  // namespace detail
VOTIVE_END_NAMESPACE
