// The extra passes that shared memory makes when threads want different words of one bank.
#pragma once

#include <votive/tile/tiling.cuh>
#include <votive/tile/traffic.cuh>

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

/// The conflicts when thread `i` accesses a word at the byte address `addresses[i]` of shared
/// memory, on the GPUs that follow `rule`. An n-way conflict counts n - 1.
///
///     const std::size_t column[] = {0, 128, 256};
///     votive::countBankConflicts(column, 4, votive::Coalescing::sectors);  // 2
VOTIVE_HOST_DEVICE constexpr std::size_t countBankConflicts(Span<const std::size_t> addresses,
                                                            std::size_t wordBytes,
                                                            Coalescing rule) {
  detail::checkAddresses(addresses, wordBytes, detail::Insist{});
  const detail::Banks banks(rule, wordBytes);
  std::size_t conflicts = 0;
  for (std::size_t first = 0; first < addresses.size(); first += banks.lanes()) {
    const std::size_t count = detail::minOf(banks.lanes(), addresses.size() - first);
    conflicts += banks.conflicts(addresses.subspan(first, count));
  }
  return conflicts;
}

/// The conflicts of all blocks as each thread accesses its words of the window's shared copy once.
VOTIVE_HOST_DEVICE constexpr std::size_t countBankConflicts(const Tiling& tiling, Coalescing rule) {
  detail::checkTiling(tiling, detail::Insist{});
  const detail::Banks banks(rule, tiling.wordBytes);
  const std::size_t rowWords = tiling.rowWords();
  const std::size_t pitch = tiling.sharedPitch();
  std::size_t conflicts = 0;
  detail::forEachRequest(tiling, banks.lanes(), [&](std::size_t first, std::size_t count) {
    std::size_t addresses[2 * detail::kHalfWarp] = {};
    for (std::size_t word = first; word < first + count; ++word) {
      addresses[word - first] = (word / rowWords * pitch) + (word % rowWords * tiling.wordBytes);
    }
    conflicts += banks.conflicts({addresses, count});
  });
  return conflicts * tiling.tiles().count();
}

VOTIVE_END_NAMESPACE
