// The requests of one window, and how many windows are alike.
#pragma once

#include <votive/detail/tile/coalescer.cuh>
#include <votive/tile/geometry.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Calls `visit(first, count)` with the window's words that each request of a block takes.
template <class Visit>
VOTIVE_HOST_DEVICE constexpr void forEachRequest(const Tiling& tiling, std::size_t lanes,
                                                 Visit&& visit) {
  const std::size_t words = tiling.windowWords();
  const std::size_t threads = tiling.blockThreads();
  for (std::size_t trip = 0; trip < words; trip += threads) {
    const std::size_t end = minOf(trip + threads, words);
    for (std::size_t first = trip; first < end; first += lanes) {
      visit(first, minOf(lanes, end - first));
    }
  }
}

/// How many windows start at each word of a segment. Those that start alike cost alike.
class WindowStarts {
 public:
  VOTIVE_HOST_DEVICE constexpr WindowStarts(const Tiling& tiling, Coalescing rule)
      : period_(segmentBytes(rule, tiling.wordBytes) / tiling.wordBytes) {
    const Cells tiles = tiling.tiles();
    windows_[tiling.baseOffset / tiling.wordBytes % period_] = 1;
    repeat(tiles.x, tiling.stride.x * tiling.elementBytes / tiling.wordBytes);
    repeat(tiles.y, tiling.stride.y * tiling.pitch() / tiling.wordBytes);
    repeat(tiles.z, tiling.stride.z * tiling.slicePitch() / tiling.wordBytes);
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t size() const { return period_; }

  VOTIVE_HOST_DEVICE constexpr std::size_t operator[](std::size_t word) const {
    return windows_[word];
  }

 private:
  /// Replaces each window with `count` of them, `step` words apart.
  VOTIVE_HOST_DEVICE constexpr void repeat(std::size_t count, std::size_t step) {
    if (count == 1) return;
    const std::size_t cycle = period_ / commonPower(step, period_);
    const WindowStarts before = *this;
    for (std::size_t word = 0; word < period_; ++word) windows_[word] = 0;
    for (std::size_t word = 0; word < period_; ++word) {
      if (before[word] == 0) continue;
      for (std::size_t i = 0; i < minOf(count, cycle); ++i) {
        windows_[(word + (i * step)) % period_] += before[word] * ceilDiv(count - i, cycle);
      }
    }
  }

  std::size_t period_;
  std::size_t windows_[kSectorBytes] = {};
};

/// Where a window's words lie, in bytes from its first.
class WindowLayout {
 public:
  VOTIVE_HOST_DEVICE constexpr explicit WindowLayout(const Tiling& tiling)
      : wordBytes_(tiling.wordBytes),
        rowWords_(tiling.rowWords()),
        rows_(tiling.window.y),
        lastSlice_(tiling.window.z - 1),
        pitch_(tiling.pitch()),
        slicePitch_(tiling.slicePitch()) {}

  /// Words beyond the window lie in further rows of its last slice.
  VOTIVE_HOST_DEVICE constexpr std::size_t offset(std::size_t word) const {
    const std::size_t row = word / rowWords_;
    const std::size_t slice = minOf(row / rows_, lastSlice_);
    return (slice * slicePitch_) + ((row - (slice * rows_)) * pitch_) +
           (word % rowWords_ * wordBytes_);
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t leftInRow(std::size_t word) const {
    return rowWords_ - (word % rowWords_);
  }

 private:
  std::size_t wordBytes_, rowWords_, rows_, lastSlice_, pitch_, slicePitch_;
};

VOTIVE_HOST_DEVICE constexpr Traffic windowTraffic(const Tiling& tiling, Coalescing rule,
                                                   std::size_t start) {
  const WindowLayout layout(tiling);
  Coalescer coalescer(rule, tiling.wordBytes);
  forEachRequest(tiling, requestLanes(rule), [&](std::size_t first, std::size_t count) {
    for (std::size_t lane = 0; lane < count;) {
      const std::size_t run = minOf(layout.leftInRow(first + lane), count - lane);
      coalescer.add(lane, start + layout.offset(first + lane), run);
      lane += run;
    }
    coalescer.endRequest();
  });
  return coalescer.traffic();
}

}  // namespace detail
VOTIVE_END_NAMESPACE
