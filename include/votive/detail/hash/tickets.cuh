// The tickets that keep a hash table to exactly so many keys.
//
// A thread needs a ticket to open a slot, and gives it back if another thread came first. No holder
// of a ticket waits for anything. One counter would limit the rate of new keys, so the tickets are
// dealt out among several, and a warp that finds its own empty tries the others.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/group/coalesced_group.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

class Tickets {
  static constexpr unsigned kCounters = 16;

 public:
  /// For a time when none is out.
  VOTIVE_HOST_DEVICE std::size_t spent() const {
    std::size_t sum = 0;
    for (const Counter& counter : counters_) sum += spentIn(counter.word);
    return sum;
  }

  /// The whole group calls. Those of the `asking` lanes that get one of the `total` tickets run
  /// `use()`, which tells whether it has spent it. Returns whether all had been spent before; what
  /// their holders did is then visible.
  template <class Use>
  VOTIVE_DEVICE bool lend(const CoalescedGroup& group, LaneMask asking, unsigned total, Use use) {
    const unsigned asked = countBits(asking);
    Loan loan{};
    if (group.leads(asking)) loan = borrow(asked, total);
    const unsigned granted = shuffleWord(loan.granted, lowestBit(asking), group.members());
    const bool holds = (asking & group.ownLane()) != 0 && granted != kAllSpent &&
                       countBits(asking & group.earlierLanes()) < granted;
    const unsigned long long spent = detail::countBits(group.lanesWhere(holds && use()));
    group.sync();  // extends the leader's acquire and release to the other lanes
    if (loan.word != nullptr)
      scoped::reduceAdd<Order::release>(loan.word, (spent << 32) + spent - asked, scoped::inGlobal);
    return granted == kAllSpent;
  }

 private:
  static constexpr unsigned kAllSpent = ~0U;

  /// The low half of the word counts the tickets that are asked for or spent, and the high half
  /// those that are spent.
  struct Counter {
    unsigned long long word;
    char restOfLine[120];
  };

  struct Loan {
    unsigned long long* word;  ///< that counts the request, if any does
    unsigned granted;
  };

  VOTIVE_HOST_DEVICE static unsigned outIn(unsigned long long word) {
    return static_cast<unsigned>(word);
  }
  VOTIVE_HOST_DEVICE static unsigned spentIn(unsigned long long word) {
    return static_cast<unsigned>(word >> 32);
  }

  VOTIVE_DEVICE Loan borrow(unsigned asked, unsigned total) {
    const auto warp = static_cast<unsigned>(gridRank() / kWarpLanes);
    bool allSpent = true;
    VOTIVE_UNROLL(1)
    for (unsigned i = 0; i < kCounters; ++i) {
      const unsigned number = (warp + i) % kCounters;
      const unsigned share = (total + number) / kCounters;
      unsigned long long* const word = &counters_[number].word;
      // Looking before asking keeps a crowd of vain requests from hiding a free ticket for ever.
      const auto seen = scoped::load<Order::relaxed>(word, scoped::inGlobal);
      allSpent = allSpent && spentIn(seen) == share;
      if (outIn(seen) >= share) continue;
      const unsigned before =
          outIn(scoped::fetchAdd<Order::relaxed>(word, asked, scoped::inGlobal));
      return {word, share - minOf(before, share)};
    }
    if (allSpent) scoped::fence<Order::acquire>();
    return {nullptr, allSpent ? kAllSpent : 0};
  }

  Counter counters_[kCounters];
};

}  // namespace detail
VOTIVE_END_NAMESPACE
