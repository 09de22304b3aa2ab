// Turns the addresses of a request into transactions.
#pragma once

#include <votive/tile/coalescing.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::size_t kSectorBytes = 32;
inline constexpr std::size_t kHalfWarp = 16;

VOTIVE_HOST_DEVICE constexpr std::size_t requestLanes(Coalescing rule) {
  return rule == Coalescing::sectors ? 2 * kHalfWarp : kHalfWarp;
}

/// Moving all addresses by a multiple of this changes no count. It is at most 32 words.
VOTIVE_HOST_DEVICE constexpr std::size_t segmentBytes(Coalescing rule, std::size_t wordBytes) {
  if (rule == Coalescing::strict) return kHalfWarp * wordBytes;
  return rule == Coalescing::lenient ? kSectorBytes * minOf(wordBytes, 4) : kSectorBytes;
}

/// Adds up requests, each given as runs of consecutive words in ascending order of address.
class Coalescer {
 public:
  VOTIVE_HOST_DEVICE constexpr Coalescer(Coalescing rule, std::size_t wordBytes)
      : strict_(rule == Coalescing::strict),
        wordBytes_(wordBytes),
        segment_(segmentBytes(rule, wordBytes)) {}

  /// The lanes from `lane` on read `words` words from `address` on. Only a run of one word may
  /// repeat an address.
  VOTIVE_HOST_DEVICE constexpr void add(std::size_t lane, std::size_t address, std::size_t words) {
    const std::size_t last = address + (words * wordBytes_) - 1;
    if (!open_ || last != high_) traffic_.bytesNeeded += words * wordBytes_;
    if (strict_) {
      if (!open_) low_ = address;
      inOrder_ = inOrder_ && address % segment_ == lane * wordBytes_ && together(low_, address);
    } else {
      coverSegments(address, last);
    }
    high_ = last;
    open_ = true;
  }

  VOTIVE_HOST_DEVICE constexpr void endRequest() {
    if (!open_) return;
    ++traffic_.requests;
    if (!strict_) {
      fetchShrunk(low_, high_);
    } else if (inOrder_ && wordBytes_ >= 4) {
      fetch(wordBytes_ == 16 ? 2 : 1, minOf(segment_, 128));
    } else {
      fetch(kHalfWarp, kSectorBytes);
    }
    open_ = false;
    inOrder_ = true;
  }

  VOTIVE_HOST_DEVICE constexpr Traffic traffic() const { return traffic_; }

 private:
  VOTIVE_HOST_DEVICE constexpr bool together(std::size_t a, std::size_t b) const {
    return (a ^ b) < segment_;
  }

  /// Fetches all but the last segment, which the next run may share.
  VOTIVE_HOST_DEVICE constexpr void coverSegments(std::size_t first, std::size_t last) {
    if (!open_ || !together(low_, first)) {
      if (open_) fetchShrunk(low_, high_);
      low_ = first;
    }
    if (together(low_, last)) return;
    fetchShrunk(low_, low_ | (segment_ - 1));
    fetch((last / segment_) - (low_ / segment_) - 1, segment_);
    low_ = last - (last % segment_);
  }

  /// One segment, halved while a half is unused.
  VOTIVE_HOST_DEVICE constexpr void fetchShrunk(std::size_t first, std::size_t last) {
    std::size_t bytes = segment_;
    while (bytes > kSectorBytes && (first ^ last) < bytes / 2) bytes /= 2;
    fetch(1, bytes);
  }

  VOTIVE_HOST_DEVICE constexpr void fetch(std::size_t transactions, std::size_t bytesEach) {
    traffic_.transactions += transactions;
    traffic_.bytesMoved += transactions * bytesEach;
  }

  bool strict_;
  std::size_t wordBytes_;
  std::size_t segment_;
  Traffic traffic_;
  bool open_ = false;
  bool inOrder_ = true;
  std::size_t low_ = 0;  // the first and last bytes that are wanted and not yet fetched
  std::size_t high_ = 0;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
