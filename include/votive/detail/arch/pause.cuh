// Letting time pass without touching memory.
#pragma once

#include <votive/detail/arch/target.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The multiprocessor's cycle counter, which wraps.
VOTIVE_DEVICE unsigned cycleCount() {
  unsigned cycles = 0;
#if defined(__CUDA_ARCH__)
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles));
#elif defined(VOTIVE_SIMULATOR)
  cycles = static_cast<unsigned>(simulator::cycles());
#endif
  return cycles;
}

/// Waits for about `cycles`, at most 2^30. A sleep alone would not do: sleepers wake in bunches.
VOTIVE_DEVICE void pauseFor([[maybe_unused]] unsigned cycles) {
#if defined(__CUDA_ARCH__)
  constexpr unsigned kSlack = 256;  // not worth the instructions that waiting for it would take
  const unsigned start = cycleCount();
  for (unsigned past = kSlack; past < cycles; past = cycleCount() - start + kSlack) {
#if VOTIVE_DETAIL_ARCH >= 700
    // A sleep may last twice as long as asked, and a nanosecond has up to two cycles.
    __nanosleep((cycles - past + kSlack) / 4);
#endif
  }
#elif defined(VOTIVE_SIMULATOR)
  __nanosleep(cycles);
#endif
}

/// Whether a waiting lane can let the rest of its warp run on without it.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
inline constexpr bool kWaitsSplitWarps = true;
#else
inline constexpr bool kWaitsSplitWarps = false;
#endif

/// What 2 or 4 bytes of shared memory seem to hold. It promises nothing, but unlike a loop of
/// atomic loads, a loop of these keeps the warp together. `turn` differs from pass to pass, and is
/// under 2^16.
template <class Word>
VOTIVE_DEVICE unsigned glanceAt(const Word& word, [[maybe_unused]] unsigned turn) {
#if defined(__CUDA_ARCH__)
  // A weak load, at an address that the assembler cannot see to be the same each time.
  const void* const pointer = __builtin_addressof(word);
  const unsigned address = static_cast<unsigned>(__cvta_generic_to_shared(pointer)) + (turn >> 16);
  unsigned seen = 0;
  if constexpr (sizeof(Word) == 2) {  // NOLINT(bugprone-branch-clone): it does not read asm
    asm volatile("ld.shared.u16 %0, [%1];" : "=r"(seen) : "r"(address) : "memory");
  } else {
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(seen) : "r"(address) : "memory");
  }
  return seen;
#else
  return word;
#endif
}

}  // namespace detail
VOTIVE_END_NAMESPACE
