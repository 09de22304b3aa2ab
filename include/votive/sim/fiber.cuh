// Stacks and context switches for simulated threads.
#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <vector>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// A place where execution can stop and go on later.
class Context {
 public:
  Context() = default;
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() = default;

  /// Makes the next switch to this context call `entry`, which must not return.
  void restart(void (*entry)(), void* stack, std::size_t stackBytes) {
    getcontext(&state_);
    state_.uc_stack.ss_sp = stack;
    state_.uc_stack.ss_size = stackBytes;
    state_.uc_link = nullptr;
    makecontext(&state_, entry, 0);
  }

  void switchTo(Context& next) { swapcontext(&state_, &next.state_); }

 private:
  ucontext_t state_{};
};

/// A context with a stack of its own, below which lies a guard that makes an overflow fault.
class Fiber : public Context {
 public:
  explicit Fiber(std::size_t stackBytes)
      : stackBytes_(stackBytes),
        mapping_(mmap(nullptr, kGuardBytes + stackBytes, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
    if (mapping_ != MAP_FAILED && mprotect(stack(), stackBytes, PROT_READ | PROT_WRITE) == 0)
      return;
    const int cause = errno;
    if (mapping_ != MAP_FAILED) munmap(mapping_, kGuardBytes + stackBytes);
    throw std::system_error(cause, std::generic_category(),
                            "no room for a thread's stack; lower residentBlocks or stackBytes in "
                            "votive::sim::options()");
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() { munmap(mapping_, kGuardBytes + stackBytes_); }

  void restart(void (*entry)()) { Context::restart(entry, stack(), stackBytes_); }

 private:
  // A GPU thread has at most 512 KiB of local memory, so no valid frame can step over the guard.
  static constexpr std::size_t kGuardBytes = std::size_t{512} << 10;

  void* stack() const { return static_cast<char*>(mapping_) + kGuardBytes; }

  std::size_t stackBytes_;
  void* mapping_;
};

/// Keeps fibers from one launch to the next: mapping a stack costs more than most threads' work.
class FiberPool {
 public:
  /// Takes back all fibers, and makes those lent from now on have stacks of `stackBytes`.
  void reclaim(std::size_t stackBytes) {
    if (stackBytes != stackBytes_) fibers_.clear();
    stackBytes_ = stackBytes;
    lent_ = 0;
  }

  Fiber& lend() {
    if (lent_ == fibers_.size()) fibers_.push_back(std::make_unique<Fiber>(stackBytes_));
    return *fibers_[lent_++];
  }

 private:
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::size_t stackBytes_ = 0;
  std::size_t lent_ = 0;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
