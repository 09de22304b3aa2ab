// Merges one value from each of several threads into an ascending array, in place.
//
// Nothing is compared and swapped. Each new value counts the old and the new ones that belong below
// it, and each old value the new ones, which gives all their final positions at once. Of equal
// values, the one that came later goes below.
#pragma once

#include <votive/detail/collections/requests.cuh>
#include <votive/detail/collections/storage.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// `Searches` binary searches in step, so that their loads overlap. Adds to each `counts[search]`,
/// which starts at 0, the number of leading indices under `size` where `below(search, index)`.
template <unsigned Searches, class Below>
VOTIVE_DEVICE void countLeading(unsigned (&counts)[Searches], unsigned size, Below below) {
  for (unsigned answers = size + 1; answers > 1; answers -= answers / 2) {
    VOTIVE_UNROLL(Searches)
    for (unsigned search = 0; search < Searches; ++search) {
      const unsigned guess = counts[search] + (answers / 2);
      if (below(search, guess - 1)) counts[search] = guess;
    }
  }
}

template <class Below>
VOTIVE_DEVICE unsigned countLeading(unsigned size, Below below) {
  unsigned count[1] = {};
  detail::countLeading(count, size,
                       [&](unsigned /*search*/, unsigned index) { return below(index); });
  return count[0];
}

/// The merge's scratch, which holds nothing between calls.
template <class T, std::size_t Capacity>
class BatchMerge {
  static constexpr unsigned kRun = 32;
  static constexpr unsigned kMostInAnyBatch = 256;
  static constexpr std::size_t kStagedBytes = 4096;

 public:
  static constexpr auto kBatch = static_cast<unsigned>(
      minOf(minOf(maxOf(Capacity, kRun), kMostInAnyBatch), maxOf(kStagedBytes / sizeof(T), 1)));

  /// The whole group calls. The threads whose `place` is under `count`, from 1 to kBatch, bring a
  /// value. Either all fit beside the `size` old ones, or the array is full and the lowest `count`
  /// of old and new drop out. The result is there after the group's next sync, which also frees
  /// the scratch.
  template <class Group, class Compare>
  VOTIVE_DEVICE void run(const Group& group, Slots<T, Capacity>& items, unsigned size,
                         const T& value, unsigned place, unsigned count, Compare& compare) {
    if constexpr (Group::kMaxThreads > kWarpLanes) {
      if (minOf(size + count, Capacity) <= detail::minOf(group.threads(), kWarpLanes)) {
        if (place < count) staged_.set(place, value);
        group.sync();
        if (group.rank() < kWarpLanes) insertInWarp(group.rank(), items, size, count, compare);
        return;
      }
    }
    merge(group, items, size, value, place, count, compare);
  }

 private:
  /// For an array that has a lane for each value, where inserting them one by one takes far fewer
  /// instructions than a merge.
  template <class Compare>
  VOTIVE_DEVICE void insertInWarp(unsigned lane, Slots<T, Capacity>& items, unsigned size,
                                  unsigned count, Compare& compare) {
    const bool full = size == Capacity;
    T own = lane < size ? items.get(lane) : staged_.get(0);
    VOTIVE_UNROLL(1)
    for (unsigned place = 0; place < count; ++place) {
      const T value = staged_.get(place);
      const unsigned below = detail::countBits(detail::ballot(lane < size && compare(own, value)));
      const T neighbour = detail::shuffle(own, full ? lane + 1 : lane - 1);
      if (full ? lane + 1 < below : lane > below) detail::overwrite(own, neighbour);
      if (lane + (full ? 1 : 0) == below) detail::overwrite(own, value);
      if (!full) ++size;
    }
    if (lane < size) items.set(lane, own);
  }

  template <class Group, class Compare>
  VOTIVE_DEVICE void merge(const Group& group, Slots<T, Capacity>& items, unsigned size,
                           const T& value, unsigned place, unsigned count, Compare& compare) {
    const bool brings = place < count;
    const unsigned newBelow = sortBatch(group, value, place, count, compare);
    group.showProgress();
    unsigned oldBelow = 0;
    if (brings) {
      oldBelow = detail::countLeading(
          size, [&](unsigned i) { return static_cast<bool>(compare(items.get(i), value)); });
      gaps_[newBelow] = (oldBelow * kMostInAnyBatch) + place;
    }
    group.sync();

    // Checked in every build, since two values in one position would lose one of them.
    if (brings && (gaps_[newBelow] % kMostInAnyBatch != place ||
                   (newBelow != 0 && gap(newBelow - 1) > oldBelow))) {
      failInAnyBuild("a BlockPriorityQueue's comparison is not a consistent order: is a key NaN?",
                     {"size", size}, {"new values", count});
    }

    const unsigned dropped = size == Capacity ? count : 0;
    moveOld(group, items, size, count, dropped);
    const unsigned position = oldBelow + newBelow - dropped;
    if (brings && position < Capacity) items.set(position, value);
  }

  static constexpr auto kMovesPerTrip = static_cast<unsigned>(
      minOf(ceilDiv(kVectorBytes, maxOf(sizeof(T), 8)), ceilDiv(Capacity, kRun)));

  /// The number of old values below the new one that is `index`-th from the bottom.
  VOTIVE_DEVICE unsigned gap(unsigned index) const { return gaps_[index] / kMostInAnyBatch; }

  /// Returns the number of new values below this thread's. It compares with all of its own run, and
  /// searches the other runs once they are sorted.
  template <class Group, class Compare>
  VOTIVE_DEVICE unsigned sortBatch(const Group& group, const T& value, unsigned place,
                                   unsigned count, Compare& compare) {
    const bool brings = place < count;
    const auto earlierIsBelow = [&](unsigned i) {
      return static_cast<bool>(compare(staged_.get(i), value));
    };
    const auto laterIsBelow = [&](unsigned i) {
      return !static_cast<bool>(compare(value, staged_.get(i)));
    };
    const unsigned runStart = place - (place % kRun);
    const unsigned runEnd = minOf(runStart + kRun, count);
    if (brings) staged_.set(place, value);
    group.sync();

    unsigned total = 0;
    if (brings) {
      VOTIVE_UNROLL(4)
      for (unsigned i = runStart; i < place; ++i) total += earlierIsBelow(i) ? 1U : 0U;
      VOTIVE_UNROLL(4)
      for (unsigned i = place + 1; i < runEnd; ++i) total += laterIsBelow(i) ? 1U : 0U;
    }
    if (detail::minOf(kBatch, Group::kMaxThreads) <= kRun || count <= kRun) return total;

    group.sync();
    if (brings) staged_.set(runStart + total, value);
    group.sync();
    if (!brings) return 0;
    VOTIVE_UNROLL(1)
    for (unsigned run = 0; run < runStart; run += kRun) {
      total += detail::countLeading(kRun, [&](unsigned i) { return earlierIsBelow(run + i); });
    }
    VOTIVE_UNROLL(1)
    for (unsigned run = runEnd; run < count; run += kRun) {
      total += detail::countLeading(minOf(count - run, kRun),
                                    [&](unsigned i) { return laterIsBelow(run + i); });
    }
    return total;
  }

  /// Values move up if none is dropped, and else down. The trips start at the end that they move
  /// to, so that a trip overwrites only what has been read.
  template <class Group>
  VOTIVE_DEVICE void moveOld(const Group& group, Slots<T, Capacity>& items, unsigned size,
                             unsigned count, unsigned dropped) {
    const unsigned moving = detail::minOf(dropped != 0 ? gap(count - 1) : size - gap(0), size);
    VOTIVE_UNROLL(1)
    for (unsigned moved = 0; moved < moving; moved += kMovesPerTrip * group.threads()) {
      group.showProgress();
      const auto turn = [&](unsigned move) {
        return moved + (move * group.threads()) + group.rank();
      };
      const auto source = [&](unsigned move) {
        return dropped != 0 ? turn(move) : size - 1 - turn(move);
      };
      unsigned newBelow[kMovesPerTrip] = {};
      detail::countLeading(newBelow, turn(0) < moving ? count : 0, [&](unsigned move, unsigned i) {
        return gaps_[i] < (source(move) + 1) * kMostInAnyBatch;
      });

      Bits<sizeof(T)> held[kMovesPerTrip] = {};
      VOTIVE_UNROLL(kMovesPerTrip)
      for (unsigned move = 0; move < kMovesPerTrip; ++move) {
        if (turn(move) < moving) held[move] = items.bits(source(move));
      }
      group.sync();
      VOTIVE_UNROLL(kMovesPerTrip)
      for (unsigned move = 0; move < kMovesPerTrip; ++move) {
        const unsigned position = source(move) + newBelow[move] - dropped;
        if (turn(move) < moving && position < Capacity) items.bits(position) = held[move];
      }
    }
  }

  Slots<T, kBatch> staged_;

  // For the new values from the bottom up: gap() * kMostInAnyBatch + the place it came from.
  unsigned gaps_[kBatch];
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
