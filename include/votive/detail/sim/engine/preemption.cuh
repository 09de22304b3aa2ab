// A loop on a volatile variable calls no intrinsic, so it never gives the scheduler a turn. A
// signal takes the processor from it.
#pragma once

#include <link.h>
#include <pthread.h>
#include <ucontext.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <votive/detail/sim/engine/block.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Handles SIGURG for as long as it lives. That signal is ignored by default and by debuggers.
class Preemption {
 public:
  /// Only the program or library that holds `kernel` is ever interrupted: a thread stopped inside
  /// malloc or printf would keep a lock that the next one needs.
  explicit Preemption(const void* kernel) {
    dl_iterate_phdr(&findSegment, static_cast<void*>(&kernel));
    struct sigaction action{};
    action.sa_sigaction = &onSignal;
    action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;  // the handler may be left for long
    sigaction(SIGURG, &action, &previous_);
  }
  Preemption(const Preemption&) = delete;
  Preemption& operator=(const Preemption&) = delete;
  ~Preemption() { sigaction(SIGURG, &previous_, nullptr); }

  /// ThreadSanitizer would hold the signal back and deliver it inside its own code.
  static void interrupt(pthread_t thread) {
    if (!sim::kFindsRaces) pthread_kill(thread, SIGURG);
  }

 private:
  static int findSegment(dl_phdr_info* object, std::size_t /*size*/, void* kernel) {
    const auto address = reinterpret_cast<std::uintptr_t>(*static_cast<const void**>(kernel));
    for (int i = 0; i < object->dlpi_phnum; ++i) {
      const auto& segment = object->dlpi_phdr[i];
      const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
      if (segment.p_type == PT_LOAD && address - start < segment.p_memsz) {
        codeStart = start;
        codeBytes = segment.p_memsz;
        return 1;
      }
    }
    return 0;
  }

  static std::uintptr_t programCounter([[maybe_unused]] const ucontext_t& interrupted) {
#if defined(__x86_64__)
    return static_cast<std::uintptr_t>(interrupted.uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
    return interrupted.uc_mcontext.pc;
#else
    return 0;
#endif
  }

  static void onSignal(int /*signal*/, siginfo_t* /*info*/, void* interrupted) {
    Block* block = Block::active();
    const std::uintptr_t at = programCounter(*static_cast<ucontext_t*>(interrupted));
    if (block == nullptr || at - codeStart >= codeBytes) return;
    const int savedErrno = errno;
    block->preempt();
    errno = savedErrno;
  }

  static inline std::atomic<std::uintptr_t> codeStart{0};
  static inline std::atomic<std::uintptr_t> codeBytes{0};
  struct sigaction previous_{};
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
