// What may follow the operands of a scoped operation: cache hints, and the state space.
#pragma once

#include <votive/detail/arch/hint_kinds.cuh>

VOTIVE_BEGIN_NAMESPACE

namespace scoped {

/// The caller's promise of where the address lies. Without one, addressing is generic, which
/// for some atomics is a longer sequence: a reduction becomes an atomic, and a float add branches
/// on the kind of memory. `inShared` means the block's own shared memory.
inline constexpr detail::Hint<detail::Space, detail::Space::global> inGlobal{};
inline constexpr detail::Hint<detail::Space, detail::Space::shared> inShared{};

}  // namespace scoped

/// Hints change the speed of an access, never its meaning. They need global memory, and a chip
/// that lacks one drops it. A call takes at most one of each kind.
namespace cache {

#define VOTIVE_DETAIL_HINT(Kind, value) detail::Hint<detail::Kind, detail::Kind::value>

/// Cache operators, for weak accesses. One implies a priority, so it goes with no L1 or L2 priority
/// but a Policy. They order nothing.
inline constexpr VOTIVE_DETAIL_HINT(CacheOperator, ca) ca{};  ///< load: keep at all levels
inline constexpr VOTIVE_DETAIL_HINT(CacheOperator, cg) cg{};  ///< keep in L2, not in L1
inline constexpr VOTIVE_DETAIL_HINT(CacheOperator, cs) cs{};  ///< streaming: used once
inline constexpr VOTIVE_DETAIL_HINT(CacheOperator, lu) lu{};  ///< load: the last use
inline constexpr VOTIVE_DETAIL_HINT(CacheOperator, cv) cv{};  ///< load: fetch again
inline constexpr VOTIVE_DETAIL_HINT(CacheOperator, wb) wb{};  ///< store: write back
inline constexpr VOTIVE_DETAIL_HINT(CacheOperator, wt) wt{};  ///< store: write through L2

/// How soon the line leaves L1, for loads and stores.
inline constexpr VOTIVE_DETAIL_HINT(L1Priority, normal) l1EvictNormal{};
inline constexpr VOTIVE_DETAIL_HINT(L1Priority, unchanged) l1EvictUnchanged{};
inline constexpr VOTIVE_DETAIL_HINT(L1Priority, first) l1EvictFirst{};
inline constexpr VOTIVE_DETAIL_HINT(L1Priority, last) l1EvictLast{};
inline constexpr VOTIVE_DETAIL_HINT(L1Priority, noAllocate) l1NoAllocate{};

/// How soon the line leaves L2, for everything but compare-and-swap.
inline constexpr VOTIVE_DETAIL_HINT(L2Priority, normal) l2EvictNormal{};
inline constexpr VOTIVE_DETAIL_HINT(L2Priority, unchanged) l2EvictUnchanged{};
inline constexpr VOTIVE_DETAIL_HINT(L2Priority, first) l2EvictFirst{};
inline constexpr VOTIVE_DETAIL_HINT(L2Priority, last) l2EvictLast{};

#undef VOTIVE_DETAIL_HINT

/// A load also brings this many bytes into L2: 64 or 128 from sm_75 on, and 256 from sm_80 on.
template <std::size_t Bytes>
inline constexpr detail::Hint<detail::Prefetch, detail::prefetchOf<Bytes>()> prefetch{};

/// Two L2 priorities, and which accesses get which. Made by `fractionalPolicy` or `rangePolicy`.
struct Policy : detail::L2Hint<detail::L2Priority::byPolicy> {
  unsigned long long bits;  ///< opaque, as PTX's createpolicy gives them
};

}  // namespace cache
VOTIVE_END_NAMESPACE
