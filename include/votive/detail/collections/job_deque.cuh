// The jobs of a GridJobPool that lie in one block's shared memory.
//
// The block alternates between two phases, with a barrier between them. While jobs run, threads
// only push, each with one atomic. Between rounds, all threads take, and each works out the same
// new ends in its registers. So no lock is needed, and nothing here waits.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/collections/storage.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A push draws a ticket. Tickets only rise, so a take from the top shifts their positions instead.
struct alignas(8) DequeWindow {
  unsigned bottom;  ///< the ticket of the oldest job
  unsigned shift;   ///< from a ticket to its position

  /// These two remove `count` jobs, and return the position of the oldest of them.
  VOTIVE_DEVICE unsigned dropOldest(unsigned count) {
    bottom += count;
    return bottom - count + shift;
  }

  VOTIVE_DEVICE unsigned dropNewest(unsigned count, unsigned size) {
    bottom += count;
    shift -= count;
    return bottom + shift + size - count;
  }
};

template <class Job, std::size_t Capacity>
class JobDeque {
 public:
  /// One thread calls, before a barrier. The window starts as zeros.
  VOTIVE_DEVICE void reset() { nextTicket_ = 0; }

  /// While jobs run, from any code. False if it is full, or not open for this `pool`.
  VOTIVE_DEVICE bool tryPush(const Job& job, const void* pool) {
    if (pool != pool_) return false;
    const DequeWindow window = window_;
    const unsigned ticket =
        scoped::fetchAdd<Order::relaxed, Scope::block>(&nextTicket_, 1, InEitherSpace{});
    if (ticket - window.bottom < Capacity) {
      jobs_.set((ticket + window.shift) % Capacity, job);
      return true;
    }
    // This leaves it full, so no ticket is drawn twice with success.
    scoped::reduceAdd<Order::relaxed, Scope::block>(&nextTicket_, ~0U, InEitherSpace{});
    return false;
  }

  // Between rounds.

  VOTIVE_DEVICE unsigned size(DequeWindow window) const { return nextTicket_ - window.bottom; }
  VOTIVE_DEVICE Job at(unsigned position) const { return jobs_.get(position % Capacity); }

  /// One thread calls these two. Pools of one type share a deque, and a copy of a view may outlive
  /// its run, so the deque remembers whose jobs it holds.
  VOTIVE_DEVICE void open(DequeWindow window, const void* pool) {
    window_ = window;
    pool_ = pool;
  }
  VOTIVE_DEVICE void close() { pool_ = nullptr; }

 private:
  alignas(16) DequeWindow window_;
  const void* pool_;
  unsigned nextTicket_;
  Slots<Job, Capacity> jobs_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
