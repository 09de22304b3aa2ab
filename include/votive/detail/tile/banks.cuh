#pragma once

#include <votive/core/span.cuh>
#include <votive/detail/tile/coalescer.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Shared memory serves as many lanes at a time as it has banks. Today's 32 banks of 4 bytes act as
/// 16 or 8 wider ones for wider words. Compute capability 1.x has 16, takes a wide word 4 bytes at
/// a time, and in each pass lets lanes share only one word.
class Banks {
 public:
  VOTIVE_HOST_DEVICE constexpr Banks(Coalescing rule, std::size_t wordBytes)
      : modern_(rule == Coalescing::sectors),
        width_(modern_ ? maxOf(wordBytes, 4) : 4),
        count_(modern_ ? 128 / width_ : kHalfWarp),
        pieces_(ceilDiv(wordBytes, width_)) {}

  VOTIVE_HOST_DEVICE constexpr std::size_t lanes() const { return count_; }

  /// The passes after the first, for at most `lanes()` addresses.
  VOTIVE_HOST_DEVICE constexpr std::size_t conflicts(Span<const std::size_t> addresses) const {
    unsigned waiting = 0;
    for (std::size_t lane = 0; lane < addresses.size(); ++lane) {
      if (addresses[lane] != kIdleLane) waiting |= 1U << lane;
    }
    std::size_t extra = 0;
    for (waiting = pass(addresses, waiting); waiting != 0; waiting = pass(addresses, waiting)) {
      extra += pieces_;
    }
    return extra;
  }

 private:
  /// Returns the lanes that still wait. The lowest lane of each bank chooses its word.
  VOTIVE_HOST_DEVICE constexpr unsigned pass(Span<const std::size_t> addresses,
                                             unsigned waiting) const {
    std::size_t chosen[2 * kHalfWarp] = {};
    unsigned busy = 0;
    unsigned broadcasting = 0;
    for (std::size_t lane = 0; lane < addresses.size(); ++lane) {
      if ((waiting >> lane & 1U) == 0) continue;
      const std::size_t word = addresses[lane] / width_;
      const std::size_t bank = word % count_;
      if ((busy >> bank & 1U) == 0) {
        if (modern_ || busy == 0) broadcasting |= 1U << bank;
        busy |= 1U << bank;
        chosen[bank] = word;
      } else if ((broadcasting >> bank & 1U) == 0 || chosen[bank] != word) {
        continue;
      }
      waiting &= ~(1U << lane);
    }
    return waiting;
  }

  bool modern_;
  std::size_t width_, count_, pieces_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
