// The threads that change a collection together: a whole block, or the lanes of a warp that reached
// one call at the same time. An operation is written once, for either.
//
// A crew has `threads()` members, numbered by `rank()`. Of these, `count()` have a request, and
// `place()` numbers those in rank order. For the others it is beyond any count.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/group/ballot_scan.cuh>
#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/lock/ticket_lock.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

class BlockCrew {
  using AnyTeam = Block<kMaxBlockThreads, sizeof(unsigned) * kMaxBlockThreads / kWarpLanes>;

 public:
  using Counts = BallotScan<AnyTeam>::Counts;

  static constexpr unsigned kMaxThreads = kMaxBlockThreads;

  /// Every thread calls. Passes one barrier, and uses `counts` until the next.
  VOTIVE_DEVICE BlockCrew(Counts& counts, bool active) : block_(&counts) {
    const unsigned inWarp = countBits(ballot(active) & block_.earlierLanes());
    const auto roll = BallotScan<AnyTeam>::take(block_, counts, active, kWarpLanes);
    count_ = roll.total;
    place_ = active ? roll.inEarlierWarps + inWarp : ~0U;
  }

  /// The same threads with other requests. Passes one barrier, and needs one since the last count.
  VOTIVE_DEVICE BlockCrew recount(bool active) const { return {block_.scratch<Counts>(), active}; }

  VOTIVE_DEVICE unsigned threads() const { return block_.threads(); }
  VOTIVE_DEVICE unsigned rank() const { return block_.rank(); }
  VOTIVE_DEVICE unsigned count() const { return count_; }
  VOTIVE_DEVICE unsigned place() const { return place_; }
  VOTIVE_DEVICE static void sync(CallSite site = {}) { collectiveBarrier(site); }

 private:
  AnyTeam block_;
  unsigned count_;
  unsigned place_;
};

class LaneCrew {
 public:
  static constexpr unsigned kMaxThreads = kWarpLanes;

  VOTIVE_DEVICE LaneCrew(const CoalescedGroup& group, LaneMask lanes)
      : lanes_(lanes), rank_(countBits(lanes & group.earlierLanes())) {}

  VOTIVE_DEVICE unsigned threads() const { return countBits(lanes_); }
  VOTIVE_DEVICE unsigned rank() const { return rank_; }
  VOTIVE_DEVICE unsigned count() const { return threads(); }
  VOTIVE_DEVICE unsigned place() const { return rank_; }
  VOTIVE_DEVICE void sync(CallSite site = {}) const { syncWarp(lanes_, site); }

 private:
  LaneMask lanes_;
  unsigned rank_;
};

/// The state as the last change left it, from any code and without the lock.
template <class State>
VOTIVE_DEVICE State peek(const State& state) {
  return scoped::load<Order::relaxed, Scope::block>(&state, InEitherSpace{});
}

/// From any code. The lanes that arrive together with the same `lock` acquire it once, and all run
/// `change(crew, copy)` side by side. Each must leave the same in its copy of `state`, which then
/// replaces it in one store: the instant at which all their requests take effect.
template <class State, class Change>
VOTIVE_DEVICE bool changeUnderLock(TicketLock& lock, State& state, Change change) {
  struct Here {};
  const auto group = CoalescedGroup::gather<Here>();
  bool granted = false;
  lock.serve(group, [&](LaneMask peers) {
    const LaneCrew crew(group, peers);
    State copy = state;
    granted = change(crew, copy);
    crew.sync();  // every lane has read the state
    if (crew.rank() == 0)
      scoped::store<Order::relaxed, Scope::block>(&state, copy, InEitherSpace{});
  });
  return granted;
}

/// Raises `size` by one for each request, as far as `capacity` allows. Tells whether this thread's
/// was among them, and calls `fill(position)` if so.
template <class Crew, class Fill>
VOTIVE_DEVICE bool growBy(const Crew& crew, unsigned& size, unsigned capacity, Fill fill) {
  const unsigned grants = minOf(crew.count(), capacity - size);
  if (crew.place() < grants) fill(size + crew.place());
  size += grants;
  return crew.place() < grants;
}

/// The opposite: the first request gets the last position.
template <class Crew, class Take>
VOTIVE_DEVICE bool shrinkBy(const Crew& crew, unsigned& size, Take take) {
  const unsigned grants = minOf(crew.count(), size);
  if (crew.place() < grants) take(size - 1 - crew.place());
  size -= grants;
  return crew.place() < grants;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
