// One thread's attempts at a lock. None of them waits: that is the group's business.
//
// A lock is one word. Its lowest bit says that it is held, and the others count the claims that
// wait for it. A claim spaces its attempts in proportion to that count, so the word sees the same
// traffic from two waiters as from ten thousand. Unlike a queue, this never keeps a free lock for a
// warp that is asleep or busy with another lock.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/core/values.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// `CyclesPerWaiter` is best at about a third of the time for which the lock is held.
template <Scope S, unsigned CyclesPerWaiter = S == Scope::block ? 512 : 768>
class BackoffLock {
 public:
  VOTIVE_DEVICE explicit BackoffLock(unsigned* word) : word_(word) {}

  /// One attempt that leaves no trace if it fails.
  VOTIVE_DEVICE bool tryOnce() {
    seen_ = scoped::fetchOr<Order::acquire, S>(word_, kHeld, InEitherSpace{});
    return (seen_ & kHeld) == 0;
  }

  /// One attempt of a claim that goes on until it succeeds.
  VOTIVE_DEVICE bool tryAcquire() {
    if (tryOnce()) return true;
    if (share_ == kHeld) scoped::reduceAdd<Order::relaxed, S>(word_, kWaiter, InEitherSpace{});
    share_ = kHeld + kWaiter;
    return false;
  }

  VOTIVE_DEVICE void release() {
    scoped::reduceAdd<Order::release, S>(word_, 0U - share_, InEitherSpace{});
  }

  /// The cycles to let pass after a failed attempt.
  VOTIVE_DEVICE unsigned backoffCycles() const { return ((seen_ / kWaiter) + 1) * CyclesPerWaiter; }

 private:
  static constexpr unsigned kHeld = 1;
  static constexpr unsigned kWaiter = 2;

  unsigned* word_;
  unsigned seen_ = 0;
  unsigned share_ = kHeld;  // what this claim has added to the word by the time it holds it
};

/// Two locks, or one twice. Everyone takes the lower address first, so no cycle of waits can form.
template <Scope S>
class BackoffLockPair {
 public:
  VOTIVE_DEVICE BackoffLockPair(unsigned* a, unsigned* b)
      : first_(minOf(a, b)), second_(maxOf(a, b)), distinct_(a != b) {}

  VOTIVE_DEVICE bool tryAcquire() {
    holdsFirst_ = holdsFirst_ || first_.tryAcquire();
    return holdsFirst_ && (!distinct_ || second_.tryAcquire());
  }

  VOTIVE_DEVICE void release() {
    if (distinct_) second_.release();
    first_.release();
  }

  VOTIVE_DEVICE unsigned backoffCycles() const {
    return holdsFirst_ ? second_.backoffCycles() : first_.backoffCycles();
  }

 private:
  BackoffLock<S> first_;
  BackoffLock<S> second_;
  bool distinct_;
  bool holdsFirst_ = false;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
