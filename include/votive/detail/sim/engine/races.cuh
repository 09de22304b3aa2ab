// CUDA's memory model in ThreadSanitizer's terms. Each simulated thread is a fiber to it, and a
// switch orders nothing: only what is in this file does.
//
// ThreadSanitizer has neither fences nor scopes. It has tokens: whoever acquires one comes after
// all who released it. Where tokens are coarser than the model, they order too much, so a race may
// be missed but none is invented. A barrier costs the square of the resident threads.
#pragma once

#include <array>
#include <cstdint>
#include <vector>
#include <votive/detail/sim/engine/report.cuh>
#include <votive/detail/sim/engine/sanitizers.cuh>
#include <votive/detail/sim/engine/thread.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// What the threads of one block, or of the device, synchronise through.
struct ScopeTokens {
  std::array<char, 64> ofWord{};  ///< for releases by an atomic, by its address
  char ofFences = 0;              ///< a fence cannot know which atomic will publish it
};

/// One resident block's part.
class Races {
 public:
  Races(std::vector<Thread>& threads, ScopeTokens& device) : threads_(threads), device_(device) {}
  Races(const Races&) = delete;
  Races& operator=(const Races&) = delete;

  /// Puts the threads before what the host does next.
  ~Races() {
    if constexpr (sim::kFindsRaces) {
      forEachFiber(threads_, everyone, __tsan_release, &boundary_);
      __tsan_acquire(&boundary_);
    }
  }

  /// Puts the threads after the host, and after the block whose shared memory they inherit.
  void start([[maybe_unused]] uint3 block, [[maybe_unused]] std::uint64_t seed) {
    if constexpr (sim::kFindsRaces) {
      __tsan_release(&boundary_);
      unite(threads_, everyone, &boundary_);
      const std::string name = "seed " + std::to_string(seed) + ", block " + describe(block);
      for (const Thread& thread : threads_) {
        __tsan_set_fiber_name(thread.fiber->identity(),
                              (name + ", thread " + describe(thread.index)).c_str());
      }
    }
  }

  void passBarrier() {
    const auto waits = [](const Thread& thread) { return !thread.finished(); };
    unite(threads_, waits, &barrier_);
  }

  /// The token is the lowest lane's, so it holds nothing that this lane would not bring anyway.
  static void syncLanes(Warp warp, unsigned lanes) {
    const auto takesPart = [=](const Thread& thread) { return (lanes & thread.bit()) != 0; };
    unite(warp, takesPart, &warp.lowest(lanes));
  }

  /// After an atomic has read `address`.
  void read([[maybe_unused]] Thread& thread, [[maybe_unused]] const void* address) {
    if constexpr (sim::kFindsRaces) {
      const std::uint64_t word = std::uint64_t{1} << wordOf(address);
      thread.wordsRead |= word;
      if (!acquires(thread.order)) return;
      acquire(word, thread.scope);
      if (thread.scope == Scope::system) __tsan_acquire(const_cast<void*>(address));
    }
  }

  /// After an atomic has written `address`.
  void wrote([[maybe_unused]] const Thread& thread, [[maybe_unused]] const void* address) {
    if constexpr (sim::kFindsRaces) {
      if (!releases(thread.order)) return;
      within(thread.scope,
             [&](ScopeTokens& tokens) { __tsan_release(&tokens.ofWord[wordOf(address)]); });
      if (thread.scope == Scope::system) __tsan_release(const_cast<void*>(address));
    }
  }

  void fence([[maybe_unused]] Thread& thread, [[maybe_unused]] Order order,
             [[maybe_unused]] Scope scope) {
    if constexpr (sim::kFindsRaces) {
      if (acquires(order) && thread.wordsRead != 0) {
        acquire(thread.wordsRead, scope);
        if (scope >= Scope::device) thread.wordsRead = 0;
      }
      if (releases(order)) {
        within(scope, [](ScopeTokens& tokens) { __tsan_release(&tokens.ofFences); });
      }
    }
  }

 private:
  static bool everyone(const Thread& /*thread*/) { return true; }

  static std::size_t wordOf(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) / sizeof(unsigned) % 64;
  }

  /// Calls `act(token)` in the name of each thread that `counts`.
  template <class Threads, class Counts>
  static void forEachFiber(Threads& threads, Counts counts, void (*act)(void*), void* token) {
    for (const Thread& thread : threads) {
      if (thread.fiber != nullptr && counts(thread)) actAs(thread.fiber->identity(), act, token);
    }
  }

  template <class Threads, class Counts>
  static void unite([[maybe_unused]] Threads& threads, [[maybe_unused]] Counts counts,
                    [[maybe_unused]] void* token) {
    if constexpr (sim::kFindsRaces) {
      forEachFiber(threads, counts, __tsan_release, token);
      forEachFiber(threads, counts, __tsan_acquire, token);
    }
  }

  /// A launch has no clusters, so each block is its own.
  template <class Act>
  void within(Scope scope, Act act) {
    act(block_);
    if (scope >= Scope::device) act(device_);
  }

  void acquire(std::uint64_t words, Scope scope) {
    within(scope, [=](ScopeTokens& tokens) {
      __tsan_acquire(&tokens.ofFences);
      for (std::uint64_t left = words; left != 0; left &= left - 1) {
        __tsan_acquire(&tokens.ofWord[static_cast<unsigned>(__builtin_ctzll(left))]);
      }
    });
  }

  std::vector<Thread>& threads_;
  ScopeTokens& device_;
  ScopeTokens block_;
  [[maybe_unused]] char boundary_ = 0;
  char barrier_ = 0;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
