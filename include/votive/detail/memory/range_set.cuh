#pragma once

#include <algorithm>
#include <vector>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// From `begin` up to `end`, and never empty.
struct ByteRange {
  std::size_t begin, end;

  std::size_t size() const { return end - begin; }
};

/// A set of bytes, kept as the fewest ranges.
class RangeSet {
 public:
  using Iterator = std::vector<ByteRange>::const_iterator;

  bool empty() const { return ranges_.empty(); }
  Iterator begin() const { return ranges_.begin(); }
  Iterator end() const { return ranges_.end(); }

  bool covers(ByteRange range) const {
    const auto first = firstBeyond(range.begin);
    return first != end() && first->begin <= range.begin && range.end <= first->end;
  }

  bool overlaps(ByteRange range) const {
    const auto first = firstBeyond(range.begin);
    return first != end() && first->begin < range.end;
  }

  /// Calls `visit` with each part of `range` that is in the set.
  template <class Visit>
  void forEachIn(ByteRange range, Visit visit) const {
    for (auto part = firstBeyond(range.begin); part != end() && part->begin < range.end; ++part) {
      visit(ByteRange{maxOf(part->begin, range.begin), minOf(part->end, range.end)});
    }
  }

  /// After this, the next `add` or `remove` cannot throw.
  void makeRoom() {
    if (ranges_.size() == ranges_.capacity()) ranges_.reserve((2 * ranges_.size()) + 1);
  }

  void add(ByteRange range) {
    if (covers(range)) return;
    makeRoom();
    const auto first = range.begin == 0 ? begin() : firstBeyond(range.begin - 1);
    auto last = first;
    for (; last != end() && last->begin <= range.end; ++last) {
      range = {minOf(range.begin, last->begin), maxOf(range.end, last->end)};
    }
    ranges_.insert(ranges_.erase(first, last), range);
  }

  void remove(ByteRange range) {
    if (!overlaps(range)) return;
    makeRoom();
    const auto first = firstBeyond(range.begin);
    auto last = first;
    while (last != end() && last->begin < range.end) ++last;
    const ByteRange whole{first->begin, (last - 1)->end};
    auto next = ranges_.erase(first, last);
    if (range.end < whole.end) next = ranges_.insert(next, {range.end, whole.end});
    if (whole.begin < range.begin) ranges_.insert(next, {whole.begin, range.begin});
  }

 private:
  /// The first range that holds `byte` or a later one.
  Iterator firstBeyond(std::size_t byte) const {
    return std::partition_point(begin(), end(), [=](ByteRange range) { return range.end <= byte; });
  }

  std::vector<ByteRange> ranges_;  // in order, and with gaps between them
};

}  // namespace detail
VOTIVE_END_NAMESPACE
