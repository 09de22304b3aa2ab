// Saving one stack's registers and resuming another's.
//
// swapcontext also swaps the signal mask, and that system call costs more than all the rest of a
// simulated step. It remains for other processors, and for VOTIVE_SIM_UCONTEXT.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <cstdint>
#include <votive/detail/sim/engine/sanitizers.cuh>

#if defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__)) && \
    !defined(VOTIVE_SIM_UCONTEXT)

/// Pushes the registers that a call preserves, stores the stack pointer, and pops those at `next`.
extern "C" void votiveSwitchStack(void** saved, void* next);

// The linker keeps one copy of the section, and .ifndef serves link-time optimisation.
asm(R"(
.ifndef votiveSwitchStack
.pushsection .text.votiveSwitchStack, "axG", %progbits, votiveSwitchStack, comdat
.weak votiveSwitchStack
.hidden votiveSwitchStack
.type votiveSwitchStack, %function
.balign 16
votiveSwitchStack:
)"
#if defined(__x86_64__)
    R"(
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
)"
#else
    R"(
  sub sp, sp, #176
  stp x19, x20, [sp];      stp x21, x22, [sp, #16];  stp x23, x24, [sp, #32]
  stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64];  stp d8, d9, [sp, #80]
  stp d10, d11, [sp, #96]; stp d12, d13, [sp, #112]; stp d14, d15, [sp, #128]
  stp x29, x30, [sp, #144]; str x30, [sp, #160]
  mov x9, sp
  str x9, [x0]
  mov sp, x1
  ldp x19, x20, [sp];      ldp x21, x22, [sp, #16];  ldp x23, x24, [sp, #32]
  ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64];  ldp d8, d9, [sp, #80]
  ldp d10, d11, [sp, #96]; ldp d12, d13, [sp, #112]; ldp d14, d15, [sp, #128]
  ldp x29, x30, [sp, #144]; ldr x9, [sp, #160]
  add sp, sp, #176
  ret x9
)"
#endif
    R"(
.size votiveSwitchStack, . - votiveSwitchStack
.popsection
.endif
)");

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

class Registers {
 public:
  /// Makes the first switch to these call `entry`, with a null address to return to.
  void prepare(void (*entry)(), void* stack, std::size_t stackBytes) {
#if defined(__x86_64__)
    constexpr std::size_t kFrameWords = 8;
#else
    constexpr std::size_t kFrameWords = 22;
#endif
    auto* frame = static_cast<std::uintptr_t*>(stack) + (stackBytes / 16 * 2) - kFrameWords;
    std::fill_n(frame, kFrameWords, 0);
    frame[kFrameWords - 2] = reinterpret_cast<std::uintptr_t>(entry);
    top_ = frame;
  }

  VOTIVE_DETAIL_UNWATCHED VOTIVE_DETAIL_HOT void switchTo(Registers& next) {
    votiveSwitchStack(&top_, next.top_);
  }

 private:
  void* top_ = nullptr;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#else

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

class Registers {
 public:
  void prepare(void (*entry)(), void* stack, std::size_t stackBytes) {
    getcontext(&state_);
    state_.uc_stack.ss_sp = stack;
    state_.uc_stack.ss_size = stackBytes;
    state_.uc_link = nullptr;
    makecontext(&state_, entry, 0);
  }

  void switchTo(Registers& next) { swapcontext(&state_, &next.state_); }

 private:
  ucontext_t state_{};
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#endif
