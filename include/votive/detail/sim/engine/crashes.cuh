// A kernel that crashes ends the program. This says first which thread it was, and under which
// seed. It cannot for an overflowed stack under ThreadSanitizer, nor for g++'s -fsanitize=undefined
// without UBSAN_OPTIONS=abort_on_error=1.
#pragma once

#include <csignal>
#include <cstddef>
#include <iterator>
#include <votive/detail/sim/engine/block.cuh>
#include <votive/detail/sim/engine/sanitizers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Sees the fatal signals for as long as it lives, and hands each on to whoever had it before.
class CrashWatch {
 public:
  CrashWatch() {
    if constexpr (kSanitized)
      __sanitizer_set_death_callback(
          [] { announce("a sanitizer stopped it (for a stack overflow, raise stackBytes)"); });
    struct sigaction action{};
    action.sa_sigaction = &onSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (std::size_t i = 0; i < kWatched; ++i) sigaction(kSignals[i].number, &action, &previous[i]);
  }
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;

  ~CrashWatch() {
    for (std::size_t i = 0; i < kWatched; ++i) sigaction(kSignals[i].number, &previous[i], nullptr);
  }

 private:
  struct Signal {
    int number;
    const char* cause;
  };

  static constexpr Signal kSignals[] = {
      {SIGABRT, "aborted"},
      {SIGILL, "ran an illegal instruction"},
      {SIGSEGV,
       "used a bad address, or overflowed its stack (then raise stackBytes in "
       "votive::sim::options())"},
      {SIGBUS, "used a bad address"},
      {SIGFPE, "divided an integer by zero, or overflowed in a division"}};

  // A sanitizer has more to say about the last three.
  static constexpr std::size_t kWatched = kSanitized ? 2 : std::size(kSignals);

  static void announce(const char* cause) {
    if (const Block* block = Block::active()) block->printLastWords(cause);
  }

  static void onSignal(int number, siginfo_t* info, void* /*interrupted*/) {
    std::size_t i = 0;
    while (kSignals[i].number != number) ++i;
    announce(kSignals[i].cause);
    sigaction(number, &previous[i], nullptr);
    if (info->si_code <= 0) std::raise(number);  // it was sent; a fault comes again by itself
  }

  static inline struct sigaction previous[kWatched];
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
