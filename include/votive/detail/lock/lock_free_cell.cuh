// A cell (see reference.cuh) that the hardware's atomics cover whole.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/group/coalesced_group.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

VOTIVE_HOST_DEVICE constexpr bool isAtomicSize(std::size_t bytes, std::size_t widest) {
  return bytes <= widest && (bytes & (bytes - 1)) == 0;
}

/// `O` is Order::relaxed or Order::acqRel.
template <std::size_t Bytes, Scope S, Order O>
class LockFreeCell {
 public:
  using Raw = Bits<Bytes>;

  static constexpr bool kLockFree = true;

  VOTIVE_HOST_DEVICE explicit LockFreeCell(void* object) : raw_(static_cast<Raw*>(object)) {}

  VOTIVE_DEVICE Raw load() const {
    if constexpr (kNarrow) {
      return swapInWord({}, [](Raw) { return false; });
    } else {
      return scoped::load<kLoadOrder, S>(raw(), InEitherSpace{});
    }
  }

  VOTIVE_DEVICE void store(Raw value) const {
    if constexpr (kHasOrders && !kNarrow) {
      scoped::store<kStoreOrder, S>(raw(), value, InEitherSpace{});
    } else {
      [[maybe_unused]] const NotWaiting storing{};
      exchange(value);  // before sm_70, an atomic in shared memory need not exclude a store
    }
  }

  VOTIVE_DEVICE Raw exchange(Raw value) const {
    if constexpr (kNarrow) {
      return swapInWord(value, [](Raw) { return true; });
    } else {
      return scoped::exchange<O, S>(raw(), value, InEitherSpace{});
    }
  }

  VOTIVE_DEVICE Raw compareAndSwap(Raw expected, Raw desired) const {
    if constexpr (kNarrow) {
      return swapInWord(desired, [=](Raw found) { return detail::sameBits(found, expected); });
    } else {
      return scoped::compareAndSwap<O, S>(raw(), expected, desired, InEitherSpace{});
    }
  }

  template <class Number>
  VOTIVE_DEVICE Number fetchAdd(Number value) const {
    return scoped::fetchAdd<O, S>(reinterpret_cast<Number*>(raw_), value, InEitherSpace{});
  }

  /// The lanes at one address hand the value from one to the next, and their leader commits all
  /// their changes with one compare-and-swap.
  template <class Change>
  VOTIVE_DEVICE Raw modify(Change change) const {
    [[maybe_unused]] const NotWaiting updating{};
    struct Here {};
    const auto group = CoalescedGroup::gather<Here>();
    Raw before{};
    bool waiting = true;
    for (unsigned backoffCycles = kLeastBackoffCycles;;
         backoffCycles = minOf(2 * backoffCycles, kMostBackoffCycles)) {
      Raw after{};
      if (waiting) {
        after = before = load();
        waiting =
            change(after) && !detail::sameBits(after, before);  // else the load was the whole call
      }
      const LaneMask waiters = group.lanesWhere(waiting);
      if (waiters == 0) return before;

      const LaneMask peers = group.lanesAt(raw_) & (waiting ? waiters : 0);
      const Raw last = handAlong(group, peers, before, after, change);
      group.sync();  // extends the leader's release to its peers
      const bool swapped =
          group.leads(peers) && detail::sameBits(compareAndSwap(before, last), before);
      group.sync();  // and its acquire
      if ((group.lanesWhere(swapped) & peers) != 0) waiting = false;
      if (!group.any(waiting)) return before;
      group.backOff(backoffCycles);
    }
  }

 private:
  static constexpr Order kLoadOrder = O == Order::relaxed ? O : Order::acquire;
  static constexpr Order kStoreOrder = O == Order::relaxed ? O : Order::release;

  /// Not every chip has atomics for less than a word. Accesses are atomic with each other only at
  /// one size, so loads and stores take the whole word too.
  static constexpr bool kNarrow = Bytes < 4;

  // In cycles. At the most, all warps of a GPU together try less often than one address can serve.
  static constexpr unsigned kLeastBackoffCycles = 64;
  static constexpr unsigned kMostBackoffCycles = S == Scope::block ? 1024 : 65536;

  VOTIVE_DEVICE Raw* raw() const {
    static_assert(
        Bytes <= kWidestAtomicBytes,
        "AtomicRef takes 16 bytes only from sm_90 on. Compile for that, or use LockedRef; "
        "votive::isLockFree<T> tells which.");
    return raw_;
  }

  /// Starts each lane but the first of a group again, from the `after` of the lane before it.
  /// Returns the last one's.
  template <class Change>
  VOTIVE_DEVICE static Raw handAlong(const CoalescedGroup& group, LaneMask peers, Raw& before,
                                     Raw after, Change& change) {
    const LaneMask earlier = peers & group.earlierLanes();
    for (unsigned turn = 1; group.any(countBits(earlier) >= turn); ++turn) {
      const Raw handed = detail::shuffle(after, highestBit(earlier), group.members());
      if (countBits(earlier) == turn) {
        after = before = handed;
        change(after);
      }
    }
    return detail::shuffle(after, highestBit(peers), group.members());
  }

  /// Stores `value` if `allowed(found)`, by swapping the word around the object. That succeeds only
  /// with the neighbours' current bytes, so it never undoes a write to them.
  template <class Allowed>
  VOTIVE_DEVICE Raw swapInWord(Raw value, Allowed allowed) const {
    const auto offset = static_cast<unsigned>(reinterpret_cast<std::size_t>(raw_) % 4);
    auto* const word = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(raw_) - offset);
    const unsigned shift = 8 * offset;
    [[maybe_unused]] const RacesOnPurpose withTheNeighbours{};
    unsigned seen = scoped::load<kLoadOrder, S>(word, InEitherSpace{});
    while (true) {
      const auto found = bitCast<Raw>(seen >> shift);
      if (!allowed(found)) return found;
      const unsigned flips = (detail::bitCast<unsigned>(found) ^ detail::bitCast<unsigned>(value))
                             << shift;
      const unsigned current =
          scoped::compareAndSwap<O, S>(word, seen, seen ^ flips, InEitherSpace{});
      if (current == seen) return found;
      seen = current;
    }
  }

  Raw* raw_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
