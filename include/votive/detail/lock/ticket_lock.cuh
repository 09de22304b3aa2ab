// A lock in shared memory for short sections that the lanes of a warp run side by side.
//
// From sm_70 on, a lane that sleeps or loops on an atomic lets the rest of its warp run on without
// it, and the two parts do not join again by themselves. In a loop around a branch, a warp soon
// falls apart into single lanes. So the usual path here has no such loop, which takes a fair lock:
// a waiter needs just one atomic, and can tell that the queue moves.
//
// A waiter must give way if it may be keeping the holder from running, which happens only within a
// warp. So each ticket is signed with its warp's number, and other warps sit out even a long
// section. If they gave way, they would come back in smaller groups. Those take longer over a
// priority queue, so the next waiters would give way too, and the block would never recover.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/group/coalesced_group.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Zero bytes mean unlocked.
class TicketLock {
 public:
  /// The whole group calls, each lane on its own lock. The lanes with one lock, its `peers`,
  /// acquire it once and all run `section(peers)`. The first of them releases it, so the section
  /// syncs them after the others' last access to what it guards.
  template <class Section>
  VOTIVE_DEVICE void serve(const CoalescedGroup& group, Section section) {
    // Objects in one block's shared memory differ in the low half of their addresses.
    const auto address = static_cast<unsigned>(reinterpret_cast<std::size_t>(this));
    const LaneMask peers = matchWord(address, group.members());
    if (peers == group.members()) {
      serveGroup(group, peers, section);
      return;
    }
    // One lock at a time, so that no lane waits for one while its warp holds another.
    for (LaneMask left = group.members(); left != 0;) {
      const bool mine = (peers & left & (0U - left)) != 0;
      if (mine) serveGroup(group, peers, section);
      left &= ~group.lanesWhere(mine);
    }
  }

  /// The same for `peers` that are known to be the group's only lanes with this lock.
  template <class Section>
  VOTIVE_DEVICE void serveGroup(const CoalescedGroup& group, LaneMask peers, Section& section) {
    const bool leads = group.leads(peers);
    unsigned ticket = 0;
    if (leads) {
      // Not fetchAdd, nor a limit of 2^32 - 1: the assembler would put a vote of its own around it.
      ticket = scoped::fetchInc<Order::relaxed, Scope::block>(&next_, kLastTicket, InEitherSpace{});
      if constexpr (kWaitsSplitWarps) {
        scoped::store<Order::relaxed, Scope::block>(&signatures_[ticket % kSignatures],
                                                    ownSignatureOn(ticket), InEitherSpace{});
      }
    }
    ticket = shuffleWord(ticket, lowestBit(peers), peers);

    if (ticketsBefore(ticket) != 0) {
      if constexpr (kWaitsSplitWarps) spinFor(ticket);
      if (unsigned before = ticketsBefore(ticket)) {
        do {
          pauseFor(before * kCyclesPerTicket);
        } while ((before = ticketsBefore(ticket)) != 0);
      }
    }
    section(peers);
    const unsigned following = (ticket + 1) & kLastTicket;
    if (leads) scoped::store<Order::release, Scope::block>(&serving_, following, InEitherSpace{});
    syncWarp(peers);  // shows the others what the first wrote last
  }

 private:
  /// Returns when it seems to be the turn of `ticket`, or time to give way.
  VOTIVE_DEVICE void spinFor(unsigned ticket) const {
    unsigned last = ticket;
    VOTIVE_UNROLL(1)
    for (unsigned stalls = 0; stalls < kMostStalls; ++stalls) {
      unsigned serving = 0;
      VOTIVE_UNROLL(1)
      for (unsigned looks = 0; looks < kLooksInStall; ++looks) {
        serving = detail::glanceAt(serving_, looks + stalls);
        if (serving == ticket) return;
      }
      const unsigned difference =
          detail::glanceAt(signatures_[serving % kSignatures], stalls) ^ ownSignatureOn(serving);
      const bool ofAnotherWarp = difference != 0 && difference < kSignatures;
      if (serving == last && !ofAnotherWarp) return;
      if (serving != last) stalls = 0;
      last = serving;
    }
  }

  /// The ticket's low bits tell a signature from a stale one.
  VOTIVE_DEVICE static unsigned short ownSignatureOn(unsigned ticket) {
    return static_cast<unsigned short>((ticket * kSignatures) + (threadRank() / kWarpLanes));
  }

  VOTIVE_DEVICE unsigned ticketsBefore(unsigned ticket) const {
    const unsigned serving = scoped::load<Order::acquire, Scope::block>(&serving_, InEitherSpace{});
    return (ticket - serving) & kLastTicket;
  }

  static constexpr unsigned kLastTicket = ~0U / 2;
  static constexpr unsigned kSignatures = kMaxBlockThreads / kWarpLanes;
  static constexpr unsigned kLooksInStall = 256;
  static constexpr unsigned kMostStalls = 1024;  // some milliseconds, in case of a cycle of locks
  static constexpr unsigned kCyclesPerTicket = 256;

  unsigned next_;
  unsigned serving_;
  unsigned short signatures_[kSignatures];
};

}  // namespace detail
VOTIVE_END_NAMESPACE
