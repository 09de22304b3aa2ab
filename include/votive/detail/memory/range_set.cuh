#pragma once

#include <iterator>
#include <set>
#include <utility>
#include <votive/config.cuh>
#include <votive/detail/util/arithmetic.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// From `begin` up to `end`, and never empty.
struct ByteRange {
  std::size_t begin, end;

  std::size_t size() const { return end - begin; }
};

/// A set of bytes, kept as the fewest ranges. Each call takes logarithmic time, and a step for each
/// range that it visits or joins.
class RangeSet {
 public:
  bool empty() const { return ranges_.empty(); }

  bool covers(ByteRange range) const {
    const auto first = firstBeyond(range.begin);
    return first != ranges_.end() && first->begin <= range.begin && range.end <= first->end;
  }

  bool overlaps(ByteRange range) const {
    const auto first = firstBeyond(range.begin);
    return first != ranges_.end() && first->begin < range.end;
  }

  /// Calls `visit` with each part of `range` that is in the set.
  template <class Visit>
  void forEachIn(ByteRange range, Visit visit) const {
    for (auto part = firstBeyond(range.begin); part != ranges_.end() && part->begin < range.end;
         ++part) {
      visit(ByteRange{maxOf(part->begin, range.begin), minOf(part->end, range.end)});
    }
  }

  /// After this, the next `add` or `remove` cannot throw.
  void makeRoom() {
    if (!spare_.empty()) return;
    Tree one{Entry{}};
    spare_ = one.extract(one.begin());
  }

  void add(ByteRange range) {
    const auto first = range.begin == 0 ? ranges_.begin() : firstBeyond(range.begin - 1);
    if (first == ranges_.end() || range.end < first->begin) return insert(first, range);
    for (auto next = std::next(first); next != ranges_.end() && next->begin <= range.end;) {
      range.end = maxOf(range.end, next->end);
      spare_ = ranges_.extract(next++);
    }
    first->begin = minOf(first->begin, range.begin);
    first->end = maxOf(first->end, range.end);
  }

  void add(const RangeSet& other) {
    for (const Entry& entry : other.ranges_) add({entry.begin, entry.end});
  }

  void remove(ByteRange range) {
    auto part = firstBeyond(range.begin);
    if (part != ranges_.end() && part->begin < range.begin) {
      if (range.end < part->end) {
        insert(part, {part->begin, range.begin});
      } else {
        (part++)->end = range.begin;
      }
    }
    while (part != ranges_.end() && part->end <= range.end) spare_ = ranges_.extract(part++);
    if (part != ranges_.end()) part->begin = maxOf(part->begin, range.end);
  }

 private:
  /// It grows and shrinks in place, which never takes it past another.
  struct Entry {
    mutable std::size_t begin, end;

    bool operator<(const Entry& other) const { return end < other.end; }
  };

  using Tree = std::set<Entry>;

  /// The first range that holds `byte` or a later one.
  Tree::const_iterator firstBeyond(std::size_t byte) const {
    return ranges_.upper_bound({byte, byte});
  }

  void insert(Tree::const_iterator before, ByteRange range) {
    makeRoom();
    spare_.value() = {range.begin, range.end};
    ranges_.insert(before, std::exchange(spare_, {}));
  }

  Tree ranges_;            // with gaps between them
  Tree::node_type spare_;  // so that a view which goes to and fro allocates nothing
};

}  // namespace detail
VOTIVE_END_NAMESPACE
