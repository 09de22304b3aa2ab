// Stacks and context switches for simulated threads.
#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <vector>
#include <votive/detail/sim/engine/registers.cuh>
#include <votive/detail/sim/engine/sanitizers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// A place where execution can stop and go on later.
class Context {
 public:
  Context() = default;
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() = default;

  /// Call it with memory unwatched, which is also how a new fiber starts.
  VOTIVE_DETAIL_UNWATCHED VOTIVE_DETAIL_STEP void switchTo(Context& next) {
    if constexpr (kAddressSanitizer) {
      next.previous_ = this;
      __sanitizer_start_switch_fiber(&fakeStack_, next.stack_, next.stackBytes_);
    }
    if constexpr (sim::kFindsRaces) {
      identity_ = __tsan_get_current_fiber();
      __tsan_switch_to_fiber(next.identity_, kNoSync);
    }
    registers_.switchTo(next.registers_);
    arrive();
  }

  /// Ends a switch. A new fiber's entry calls it first.
  VOTIVE_DETAIL_HOT void arrive() {
    if constexpr (kAddressSanitizer) {
      __sanitizer_finish_switch_fiber(fakeStack_, &previous_->stack_, &previous_->stackBytes_);
    }
  }

  /// What ThreadSanitizer knows it by.
  void* identity() const { return identity_; }

 private:
  friend class Fiber;

  Registers registers_;
  const void* stack_ = nullptr;
  std::size_t stackBytes_ = 0;
  void* identity_ = nullptr;
  void* fakeStack_ = nullptr;
  Context* previous_ = nullptr;
};

/// A context with a stack of its own, below which lies a guard that makes an overflow fault.
class Fiber : public Context {
 public:
  /// `entry` must not return.
  Fiber(void (*entry)(), std::size_t stackBytes)
      : mapping_(mmap(nullptr, kGuardBytes + stackBytes, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
    if (mapping_ == MAP_FAILED || mprotect(stack(), stackBytes, PROT_READ | PROT_WRITE) != 0) {
      const int cause = errno;
      if (mapping_ != MAP_FAILED) munmap(mapping_, kGuardBytes + stackBytes);
      throw std::system_error(cause, std::generic_category(),
                              "no room for a thread's stack; lower residentBlocks or stackBytes in "
                              "votive::sim::options()");
    }
    stack_ = stack();
    stackBytes_ = stackBytes;
    // Stacks whose tops lay a power of two apart would all compete for the same cache sets.
    const std::size_t stagger = reinterpret_cast<std::uintptr_t>(mapping_) / 4096 % 61 * 64;
    registers_.prepare(entry, stack(), stackBytes - stagger);
    if constexpr (sim::kFindsRaces) {
      identity_ = __tsan_create_fiber(kNoSync);
      actAs(identity_, watchMemory, false);
    }
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  ~Fiber() {
    if constexpr (sim::kFindsRaces) {
      actAs(identity_, watchMemory, true);  // or it refuses
      __tsan_destroy_fiber(identity_);
    }
    if constexpr (kAddressSanitizer) __asan_unpoison_memory_region(stack_, stackBytes_);
    munmap(mapping_, kGuardBytes + stackBytes_);
  }

  /// In the middle of a kernel. If its launch fails, it stays so and cannot serve another.
  bool busy = false;

 private:
  // A GPU thread has at most 512 KiB of local memory, so no valid frame can step over the guard.
  // One more page spreads the stacks over the sets of the TLB.
  static constexpr std::size_t kGuardBytes = std::size_t{516} << 10;

  void* stack() const { return static_cast<char*>(mapping_) + kGuardBytes; }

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

  /// `entry` is the same at every call.
  Fiber& lend(void (*entry)()) {
    if (lent_ == fibers_.size()) fibers_.emplace_back();
    std::unique_ptr<Fiber>& fiber = fibers_[lent_++];
    if (!fiber || fiber->busy) fiber = std::make_unique<Fiber>(entry, stackBytes_);
    return *fiber;
  }

 private:
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::size_t stackBytes_ = 0;
  std::size_t lent_ = 0;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
