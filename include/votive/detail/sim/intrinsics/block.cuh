// Barriers, fences and the other intrinsics that concern a block or a single thread.
#pragma once

#include <votive/detail/sim/engine/block.cuh>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names

/// The last parameter of each intrinsic, which records the caller's line for reports.
#define VOTIVE_DETAIL_SITE ::votive::detail::simulator::SourceLine site = {}

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

VOTIVE_DETAIL_STEP inline Block::Tally barrier(const char* name, SourceLine site, int predicate) {
  return Block::Uninterrupted()->barrier({name, site}, predicate != 0);
}

/// An intrinsic inside a scoped operation takes the line of that.
VOTIVE_DETAIL_STEP inline Call attribute(const Call& call, const Thread& thread) {
  const SourceLine& site = thread.caller != nullptr ? *thread.caller : call.site;
  return {call.name, {site.file, site.line}, call.instantiation};
}

/// Simulated memory is sequentially consistent, so but for Races a fence is a scheduling point.
inline void fence(Call call, Order order, Scope scope) {
  const Block::Uninterrupted block;
  call = attribute(call, block->thread());
  if (mutationAt(call.site) == Mutation::none) block->races().fence(block->thread(), order, scope);
  block->yield(call);
}

// Threads take their steps one after another that a GPU takes at once, so a cycle lasts for many.
inline constexpr std::uint64_t kStepsPerCycle = 16;

inline std::uint64_t cycles() {
  return Block::Uninterrupted()->launch().progress.clock / kStepsPerCycle;
}

/// Alarms fall on multiples of `kGrain`, so that the lanes of a warp mostly wake together.
/// Time leaps while all threads sleep or spin, so a polling loop that sleeps simulates much faster.
inline void sleep(const Call& call, std::uint64_t cycles) {
  constexpr std::uint64_t kGrain = 1024;
  const Block::Uninterrupted block;
  const std::uint64_t end = block->launch().progress.clock + (cycles * kStepsPerCycle);
  block->thread().alarm = ((end / kGrain) + 1) * kGrain;
  block->yield(call);
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

inline void __syncthreads(VOTIVE_DETAIL_SITE) {
  votive::detail::simulator::barrier(__func__, site, 0);
}

inline int __syncthreads_count(int predicate, VOTIVE_DETAIL_SITE) {
  return static_cast<int>(votive::detail::simulator::barrier(__func__, site, predicate).votes);
}

inline int __syncthreads_or(int predicate, VOTIVE_DETAIL_SITE) {
  return votive::detail::simulator::barrier(__func__, site, predicate).votes != 0 ? 1 : 0;
}

inline int __syncthreads_and(int predicate, VOTIVE_DETAIL_SITE) {
  const auto tally = votive::detail::simulator::barrier(__func__, site, predicate);
  return tally.votes == tally.threads ? 1 : 0;
}

inline void __threadfence_block(VOTIVE_DETAIL_SITE) {
  votive::detail::simulator::fence({__func__, site}, votive::Order::acqRel, votive::Scope::block);
}

inline void __threadfence(VOTIVE_DETAIL_SITE) {
  votive::detail::simulator::fence({__func__, site}, votive::Order::acqRel, votive::Scope::device);
}

inline void __threadfence_system(VOTIVE_DETAIL_SITE) {
  votive::detail::simulator::fence({__func__, site}, votive::Order::acqRel, votive::Scope::system);
}

inline void __nanosleep(unsigned nanoseconds, VOTIVE_DETAIL_SITE) {
  votive::detail::simulator::sleep({__func__, site}, nanoseconds);
}

[[noreturn]] inline void __trap(VOTIVE_DETAIL_SITE) {
  namespace simulator = votive::detail::simulator;
  simulator::Block::current().fail("called " +
                                   simulator::describe(simulator::Call{__func__, site}));
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
