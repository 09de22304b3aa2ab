// What the simulator tells AddressSanitizer and ThreadSanitizer. Without them it is all empty.
#pragma once

#include <cstddef>
#include <votive/sim/sanitizers.cuh>

#if defined(__SANITIZE_ADDRESS__) || VOTIVE_DETAIL_HAS_FEATURE(address_sanitizer)
#define VOTIVE_DETAIL_ASAN 1
#else
#define VOTIVE_DETAIL_ASAN 0
#endif

/// For a function that starts or stops the watch on memory, or changes fibers.
#define VOTIVE_DETAIL_UNWATCHED __attribute__((no_sanitize("thread")))

/// A STEP is scheduling that runs millions of times and touches none of a kernel's memory, and HOT
/// marks its parts. Sanitizers would make it several times slower, so they check it only on
/// request.
#if defined(VOTIVE_SIM_SANITIZE_SCHEDULER)
#define VOTIVE_DETAIL_STEP
#else
#define VOTIVE_DETAIL_STEP __attribute__((no_sanitize("address", "thread", "undefined")))
#endif
#define VOTIVE_DETAIL_HOT VOTIVE_DETAIL_STEP __attribute__((always_inline))

// Declared here because not every installation has the sanitizers' headers, and none has them all.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void __tsan_acquire(void* token);
void __tsan_release(void* token);
void* __tsan_get_current_fiber();
void* __tsan_create_fiber(unsigned flags);
void __tsan_destroy_fiber(void* fiber);
void __tsan_switch_to_fiber(void* fiber, unsigned flags);
void __tsan_set_fiber_name(void* fiber, const char* name);
void __tsan_ignore_thread_begin();
void __tsan_ignore_thread_end();
void AnnotateBenignRaceSized(const char* file, int line, const volatile void* memory,
                             std::size_t bytes, const char* reason);

void __sanitizer_start_switch_fiber(void** fakeStack, const void* stack, std::size_t bytes);
void __sanitizer_finish_switch_fiber(void* fakeStack, const void** oldStack, std::size_t* oldBytes);
void __sanitizer_set_death_callback(void (*callback)());
void __asan_poison_memory_region(const volatile void* memory, std::size_t bytes);
void __asan_unpoison_memory_region(const volatile void* memory, std::size_t bytes);
void __lsan_disable();
void __lsan_enable();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

inline constexpr bool kAddressSanitizer = VOTIVE_DETAIL_ASAN != 0;
inline constexpr bool kSanitized = kAddressSanitizer || sim::kFindsRaces;

/// Makes a switch of fibers order nothing.
inline constexpr unsigned kNoSync = 1;

/// The scheduler's data passes from thread to thread without any order that a kernel may count on,
/// so ThreadSanitizer watches only the kernel's own code. Calls nest.
VOTIVE_DETAIL_UNWATCHED inline void watchMemory([[maybe_unused]] bool watch) {
  if constexpr (sim::kFindsRaces) {
    (watch ? __tsan_ignore_thread_end : __tsan_ignore_thread_begin)();
  }
}

/// Calls `act(argument)` in the name of `fiber`, on the caller's stack.
template <class Argument>
VOTIVE_DETAIL_UNWATCHED void actAs(void* fiber, void (*act)(Argument), Argument argument) {
  void* const self = __tsan_get_current_fiber();
  if (fiber != self) __tsan_switch_to_fiber(fiber, kNoSync);
  act(argument);
  if (fiber != self) __tsan_switch_to_fiber(self, kNoSync);
}

/// Marks scheduling on an operating-system thread. A failed kernel's locals are never destroyed, so
/// what is allocated meanwhile is no leak.
class Unwatched {
 public:
  Unwatched() {
    watchMemory(false);
    if constexpr (kAddressSanitizer) __lsan_disable();
  }
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;
  ~Unwatched() {
    if constexpr (kAddressSanitizer) __lsan_enable();
    watchMemory(true);
  }
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
