// A grid cut into overlapping windows, one for each block.
#pragma once

#include <votive/detail/arch/block.cuh>
#include <votive/tile/traffic.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::size_t kMaxSize = ~std::size_t{0} / 2;

/// `a * b`, or kMaxSize if that is less.
VOTIVE_HOST_DEVICE constexpr std::size_t cappedProduct(std::size_t a, std::size_t b) {
  return b != 0 && a > kMaxSize / b ? kMaxSize : a * b;
}

/// The greatest common divisor of `value` and a power of two.
VOTIVE_HOST_DEVICE constexpr std::size_t commonPower(std::size_t value, std::size_t power) {
  return (value | power) & (~(value | power) + 1);
}

}  // namespace detail

/// The size of a box of cells: `{x}`, `{x, y}` or `{x, y, z}`.
struct Cells {
  std::size_t x = 1, y = 1, z = 1;

  VOTIVE_HOST_DEVICE constexpr std::size_t count() const {
    return detail::cappedProduct(detail::cappedProduct(x, y), z);
  }
};

/// Each block copies one window of a grid to shared memory. Thread `t` takes the words `t`,
/// `t + threads` and so on, counted along the window's rows. Windows at the far edges are read
/// whole.
///
///     constexpr votive::Tiling tiling{{1234, 1234}, {184, 20}, {176, 19}, 8};
///     static_assert(tiling.tiles().x == 7 && tiling.blockThreads() == 460);
struct Tiling {
  Cells grid;
  Cells window;
  Cells stride;               ///< from one window to the next
  std::size_t wordBytes = 4;  ///< what a thread loads at once
  std::size_t elementBytes = 1;
  std::size_t pitchBytes = 0;        ///< from row to row; 0 for the length of a padded row
  std::size_t threads = 0;           ///< in a block; 0 for as many as the window has words
  std::size_t baseOffset = 0;        ///< of the first window, in bytes past a multiple of 256
  std::size_t sharedPitchBytes = 0;  ///< of the window's copy; 0 for the length of its row

  // These need a tiling that has no fault.

  VOTIVE_HOST_DEVICE constexpr Cells tiles() const {
    return {cover(grid.x, window.x, stride.x), cover(grid.y, window.y, stride.y),
            cover(grid.z, window.z, stride.z)};
  }

  /// The grid, grown to end with its last windows.
  VOTIVE_HOST_DEVICE constexpr Cells padded() const {
    const Cells count = tiles();
    return {((count.x - 1) * stride.x) + window.x, ((count.y - 1) * stride.y) + window.y,
            ((count.z - 1) * stride.z) + window.z};
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t rowWords() const {
    return window.x * elementBytes / wordBytes;
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t windowWords() const {
    return rowWords() * window.y * window.z;
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t blockThreads() const {
    return threads != 0 ? threads : windowWords();
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t pitch() const {
    return pitchBytes != 0 ? pitchBytes : padded().x * elementBytes;
  }

  VOTIVE_HOST_DEVICE constexpr std::size_t slicePitch() const { return pitch() * padded().y; }

  VOTIVE_HOST_DEVICE constexpr std::size_t sharedPitch() const {
    return sharedPitchBytes != 0 ? sharedPitchBytes : window.x * elementBytes;
  }

 private:
  VOTIVE_HOST_DEVICE static constexpr std::size_t cover(std::size_t length, std::size_t width,
                                                        std::size_t step) {
    return length <= width ? 1 : detail::ceilDiv(length - width, step) + 1;
  }
};

namespace detail {

/// More than any GPU's shared memory holds. It bounds the time that a count takes.
inline constexpr std::size_t kMaxWindowWords = std::size_t{1} << 18;

/// The longest side of a grid, and the most words read from one. A word moves at most 512 bytes, so
/// no count overflows.
inline constexpr std::size_t kMaxCount = std::size_t{1} << 54;

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkElement(std::size_t elementBytes, Require& require) {
  return require(elementBytes >= 1 && elementBytes <= kMaxWindowWords,
                 "an element must have at least one byte, and fit in shared memory",
                 {"elementBytes", elementBytes}, {"most", kMaxWindowWords});
}

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkAxis(std::size_t grid, std::size_t window,
                                            std::size_t stride, Require& require) {
  return require(grid != 0 && window != 0, "the grid and the window must not be empty",
                 {"grid", grid}, {"window", window}) &&
         require(stride != 0, "the stride must not be zero", {"stride", stride},
                 {"window", window}) &&
         require(stride <= window, "a stride larger than the window would skip cells",
                 {"stride", stride}, {"window", window}) &&
         require(maxOf(grid, window) <= kMaxCount, "the grid or the window is too large",
                 {"grid", grid}, {"window", window});
}

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkSizes(const Tiling& t, Require& require) {
  const std::size_t words = cappedProduct(t.window.count(), t.elementBytes) / t.wordBytes;
  const Cells padded = t.padded();
  const std::size_t row = maxOf(t.pitchBytes, cappedProduct(padded.x, t.elementBytes));
  return require(words <= kMaxWindowWords, "the window has too many words for shared memory",
                 {"words", words}, {"most", kMaxWindowWords}) &&
         require(t.sharedPitchBytes <= kMaxWindowWords * kVectorBytes,
                 "the shared pitch is too large for shared memory",
                 {"sharedPitchBytes", t.sharedPitchBytes},
                 {"most", kMaxWindowWords * kVectorBytes}) &&
         require(Cells{row, padded.y, padded.z}.count() < kMaxSize &&
                     cappedProduct(t.tiles().count(), words) <= kMaxCount,
                 "the grid is too large to count in 64 bits", {"row bytes", row},
                 {"rows", cappedProduct(padded.y, padded.z)});
}

/// A GPU cannot load a word from an address that is not a multiple of its size.
template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkAlignment(const Tiling& t, Require& require) {
  const Evidence word{"wordBytes", t.wordBytes};
  const std::size_t row = t.window.x * t.elementBytes;
  const std::size_t step = t.stride.x * t.elementBytes;
  return require(row % t.wordBytes == 0, "a row of the window must be whole words",
                 {"row bytes", row}, word) &&
         require(step % t.wordBytes == 0, "the stride along a row must be whole words",
                 {"stride bytes", step}, word) &&
         require(t.pitchBytes % t.wordBytes == 0, "the pitch must be whole words",
                 {"pitchBytes", t.pitchBytes}, word) &&
         require(t.sharedPitchBytes % t.wordBytes == 0, "the shared pitch must be whole words",
                 {"sharedPitchBytes", t.sharedPitchBytes}, word) &&
         require(t.baseOffset % t.wordBytes == 0, "the base offset must be whole words",
                 {"baseOffset", t.baseOffset}, word);
}

template <class Require>
VOTIVE_HOST_DEVICE constexpr bool checkTiling(const Tiling& t, Require&& require) {
  const std::size_t row = maxOf(t.grid.x, t.window.x) * t.elementBytes;
  return checkWord(t.wordBytes, require) && checkElement(t.elementBytes, require) &&
         checkAxis(t.grid.x, t.window.x, t.stride.x, require) &&
         checkAxis(t.grid.y, t.window.y, t.stride.y, require) &&
         checkAxis(t.grid.z, t.window.z, t.stride.z, require) && checkSizes(t, require) &&
         require(t.pitch() >= row, "the pitch is shorter than a row", {"pitchBytes", t.pitchBytes},
                 {"row bytes", row}) &&
         require(t.sharedPitch() >= t.window.x * t.elementBytes,
                 "the shared pitch is shorter than a row of the window",
                 {"sharedPitchBytes", t.sharedPitchBytes},
                 {"row bytes", t.window.x * t.elementBytes}) &&
         checkAlignment(t, require) &&
         require(t.blockThreads() <= kMaxBlockThreads,
                 "a block has too many threads: ask for fewer, and each loads several words",
                 {"threads", t.blockThreads()}, {"most", kMaxBlockThreads});
}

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

}  // namespace detail

VOTIVE_HOST_DEVICE constexpr Fault faultOf(const Tiling& tiling) {
  detail::Inquire inquire;
  detail::checkTiling(tiling, inquire);
  return inquire.fault;
}

VOTIVE_END_NAMESPACE
