// The threads that change a collection together: a whole block, or the lanes of a warp that reached
// one call at the same time. An operation is written once, for either.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/group/ballot_scan.cuh>
#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/lock/ticket_lock.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A group of which `count()` threads have a request. `place()` numbers those in rank order, and
/// for the others is beyond any count.
template <class Group>
class Requests : public Group {
 public:
  VOTIVE_DEVICE Requests(const Group& group, unsigned count, unsigned place,
                         TicketLock* held = nullptr)
      : Group(group), count_(count), place_(place), held_(held) {}

  VOTIVE_DEVICE unsigned count() const { return count_; }
  VOTIVE_DEVICE unsigned place() const { return place_; }

  /// For each step of a change that can take long.
  VOTIVE_DEVICE void showProgress() const {
    if constexpr (Group::kMaxThreads == kWarpLanes) held_->showProgress();
  }

 private:
  unsigned count_;
  unsigned place_;
  TicketLock* held_;  // by a coalesced group
};

using RequestScan = BallotScan<kMaxBlockThreads / kWarpLanes>;

/// Every thread of the block calls. Passes one barrier, and uses `counts` until the next.
VOTIVE_DEVICE Requests<BlockGroup> numberRequests(RequestScan::Counts& counts, bool active) {
  const BlockGroup block;
  const unsigned inWarp = countBits(ballot(active) & block.earlierLanes());
  const auto scan = RequestScan::take(block, counts, active, kWarpLanes);
  return {block, scan.total, active ? scan.inEarlierWarps + inWarp : ~0U};
}

/// The state as the last change left it, from any code and without the lock.
template <class State>
VOTIVE_DEVICE State poll(const State& state) {
  return scoped::load<Order::relaxed, Scope::block>(__builtin_addressof(state), InEitherSpace{});
}

/// The same, for a caller that does not wait for a change.
template <class State>
VOTIVE_DEVICE State peek(const State& state) {
  [[maybe_unused]] const NotWaiting looksOnce{};
  return detail::poll(state);
}

/// The section of the two calls below.
template <class State, class Change>
VOTIVE_DEVICE bool changeState(const Requests<CoalescedGroup>& group, State& state,
                               Change& change) {
  State copy = state;
  const bool granted = change(group, copy);
  group.sync();  // every lane has read the state
  if (group.rank() == 0)
    scoped::store<Order::relaxed, Scope::block>(__builtin_addressof(state), copy, InEitherSpace{});
  return granted;
}

/// From any code. The lanes that arrive together with the same `lock` acquire it once, and all run
/// `change(group, copy)` side by side. Each must leave the same in its copy of `state`, which then
/// replaces it in one store: the instant at which all their requests take effect.
template <class State, class Change>
VOTIVE_DEVICE bool changeUnderLock(TicketLock& lock, State& state, Change change) {
  struct Here {};
  const auto arrived = CoalescedGroup::gather<Here>();
  bool granted = false;
  lock.serve(arrived, [&](LaneMask peers) {
    const CoalescedGroup lanes = arrived.partition(peers);
    granted = detail::changeState({lanes, lanes.threads(), lanes.rank(), &lock}, state, change);
  });
  return granted;
}

/// The same in far fewer instructions, when the whole warp calls with one lock. Only the lanes that
/// are `active` have a request.
template <class State, class Change>
VOTIVE_DEVICE bool changeAsWarp(TicketLock& lock, State& state, bool active, Change change) {
  const LaneMask asking = ballot(active);
  if (asking == 0) return false;
  const auto warp = CoalescedGroup::wholeWarp();
  const unsigned place = active ? countBits(asking & warp.earlierLanes()) : ~0U;
  bool granted = false;
  const auto section = [&](LaneMask /*peers*/) {
    granted = detail::changeState({warp, countBits(asking), place, &lock}, state, change);
  };
  lock.serveGroup(warp, kAllLanes, section);
  return granted;
}

/// Raises `size` by one for each request, as far as `capacity` allows. Tells whether this thread's
/// was among them, and calls `fill(position)` if so.
template <class Group, class Fill>
VOTIVE_DEVICE bool growBy(const Group& group, unsigned& size, unsigned capacity, Fill fill) {
  const unsigned grants = detail::minOf(group.count(), capacity - size);
  if (group.place() < grants) fill(size + group.place());
  size += grants;
  return group.place() < grants;
}

/// The opposite: the first request gets the last position.
template <class Group, class Take>
VOTIVE_DEVICE bool shrinkBy(const Group& group, unsigned& size, Take take) {
  const unsigned grants = detail::minOf(group.count(), size);
  if (group.place() < grants) take(size - 1 - group.place());
  size -= grants;
  return group.place() < grants;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
