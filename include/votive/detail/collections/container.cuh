// The calls that the stack, the queue and the priority queue share.
#pragma once

#include <votive/detail/collections/requests.cuh>
#include <votive/detail/collections/storage.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

namespace bases {

/// `Derived` has `insert(group, state, value)` and `remove(group, state, value)`, which tell
/// whether this thread's request was granted. `State` has a `size`, and is empty as zero bytes.
///
/// Every thread of the block makes a collective call, and those with nothing to do pass
/// `active = false`. The result is that of the active threads going in rank order. It comes after
/// the calls that any thread made before it, and before those made after it, with no barrier from
/// the user.
template <class Derived, class T, std::size_t Capacity, class State>
class Container : public SharedObject {
 public:
  using value_type = T;

  /// Collective. Comes before any other call, and leaves it empty.
  VOTIVE_DEVICE void init() {
    initWith([&] { reset(); });
  }

  /// Collective.
  VOTIVE_DEVICE void clear() {
    expectInitialised();
    Container::init();
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t capacity() { return Capacity; }

  /// From any code. All threads get the same answer unless a tryPush or tryPop may be under way.
  VOTIVE_DEVICE std::size_t size() const { return state().size; }
  VOTIVE_DEVICE bool empty() const { return size() == 0; }
  VOTIVE_DEVICE bool full() const { return size() == Capacity; }

  /// Collective. False for a thread that is inactive or finds no room.
  VOTIVE_DEVICE bool push(const T& value, bool active = true) {
    return changeTogether(active, [&](const Requests<BlockGroup>& group, State& copy) {
      return derived().insert(group, copy, value);
    });
  }

  /// Collective. False, with `value` untouched, for a thread that is inactive or finds nothing.
  VOTIVE_DEVICE bool pop(T& value, bool active = true) {
    return changeTogether(active, [&](const Requests<BlockGroup>& group, State& copy) {
      return derived().remove(group, copy, value);
    });
  }

  /// From any code, and linearizable. False only if it was full.
  VOTIVE_DEVICE bool tryPush(const T& value) {
    State& shared = states_[current()];
    if (detail::peek(shared).size == Capacity) return false;
    return detail::changeUnderLock(lock_, shared,
                                   [&](const Requests<CoalescedGroup>& group, State& copy) {
                                     return derived().insert(group, copy, value);
                                   });
  }

  /// From any code, and linearizable. False, with `value` untouched, only if it was empty. The
  /// caller sees what was written before the value's push.
  VOTIVE_DEVICE bool tryPop(T& value) {
    State& shared = states_[current()];
    if (detail::poll(shared).size == 0) return false;  // so threads that poll do not crowd the lock
    return detail::changeUnderLock(lock_, shared,
                                   [&](const Requests<CoalescedGroup>& group, State& copy) {
                                     return derived().remove(group, copy, value);
                                   });
  }

 protected:
  static constexpr auto kCapacity = static_cast<unsigned>(Capacity);

  VOTIVE_DEVICE void reset() {
    states_[0] = {};
    current_ = 0;
    lock_ = {};
  }

  VOTIVE_DEVICE State state() const { return detail::peek(states_[current()]); }

  /// Collective. Passes one barrier, and needs one since the last such call.
  VOTIVE_DEVICE Requests<BlockGroup> requestsOf(bool active) {
    return numberRequests(counts_, active);
  }

  /// As changeUnderLock, for the whole block. Passes two barriers: the new state goes beside the
  /// old one, because other threads may still be reading that.
  template <class Change>
  VOTIVE_DEVICE auto changeTogether(bool active, Change change) {
    const unsigned old = current();
    const auto group = requestsOf(active);
    State copy = states_[old];
    const auto result = change(group, copy);
    if (group.rank() == 0) {
      states_[old ^ 1] = copy;
      current_ = old ^ 1;
    }
    group.sync();
    return result;
  }

  VOTIVE_DEVICE Slots<T, Capacity>& items() { return items_; }
  VOTIVE_DEVICE const Slots<T, Capacity>& items() const { return items_; }

 private:
  VOTIVE_DEVICE Derived& derived() { return static_cast<Derived&>(*this); }

  VOTIVE_DEVICE unsigned current() const {
    expectInitialised();
    return current_;
  }

  unsigned current_;
  TicketLock lock_;
  State states_[2];
  RequestScan::Counts counts_;
  Slots<T, Capacity> items_;
};

}  // namespace bases

using bases::Container;

}  // namespace detail
VOTIVE_END_NAMESPACE
