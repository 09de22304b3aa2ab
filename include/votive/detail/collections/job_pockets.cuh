// The states of a JobPool's pockets: slots for one job, each of which only one thread empties.
// Any thread may fill one, and neither side takes a lock or waits.
#pragma once

#include <votive/detail/collections/requests.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Zero bytes mean that all are empty. There is one for each thread that a block can have.
class JobPockets {
 public:
  /// Calls `write(pocket)` if the pocket was empty.
  template <class Write>
  VOTIVE_DEVICE bool tryFill(unsigned pocket, Write write) {
    [[maybe_unused]] const NotWaiting asksOnce{};
    unsigned* const word = wordOf(pocket);
    const unsigned claimed = claimedBit(pocket);
    if (scoped::fetchOr<Order::acquire, Scope::block>(word, claimed, InEitherSpace{}) & claimed)
      return false;
    write(pocket);
    scoped::reduceOr<Order::release, Scope::block>(word, 2 * claimed, InEitherSpace{});
    return true;
  }

  /// The same for any of the first `count`.
  template <class Write>
  VOTIVE_DEVICE bool tryFillAny(unsigned count, Write write) {
    VOTIVE_UNROLL(1)
    for (unsigned word = 0; word < kWords; ++word) {
      for (unsigned empty = ~detail::peek(words_[word]) & kClaimed; empty != 0;
           empty &= empty - 1) {
        const unsigned pocket = word + (lowestBit(empty) / 2 * kWords);
        if (pocket >= count) break;
        if (tryFill(pocket, write)) return true;
      }
    }
    return false;
  }

  /// Its owner calls. If it is filled, calls `read()`, and empties it if that returns true.
  template <class Read>
  VOTIVE_DEVICE void tryEmpty(unsigned pocket, Read read) {
    unsigned* const word = wordOf(pocket);
    const unsigned claimed = claimedBit(pocket);
    const unsigned state = scoped::load<Order::acquire, Scope::block>(word, InEitherSpace{});
    if ((state & (2 * claimed)) != 0 && read())
      scoped::reduceAnd<Order::release, Scope::block>(word, ~(3 * claimed), InEitherSpace{});
  }

  VOTIVE_DEVICE unsigned countClaimed() const {
    unsigned count = 0;
    VOTIVE_UNROLL(1)
    for (const unsigned& word : words_) count += countBits(detail::peek(word) & kClaimed);
    return count;
  }

 private:
  // Two bits each, claimed and filled. The lanes of a warp use different banks.
  static constexpr unsigned kWords = 2 * kMaxBlockThreads / 32;
  static constexpr unsigned kClaimed = 0x55555555U;

  VOTIVE_DEVICE unsigned* wordOf(unsigned pocket) { return words_ + (pocket % kWords); }
  VOTIVE_DEVICE static unsigned claimedBit(unsigned pocket) { return 1U << (pocket / kWords * 2); }

  unsigned words_[kWords];
};

}  // namespace detail
VOTIVE_END_NAMESPACE
