// What makes a Tiling countable.
#pragma once

#include <votive/detail/arch/block.cuh>
#include <votive/detail/tile/preconditions.cuh>
#include <votive/tile/geometry.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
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
  return detail::checkWord(t.wordBytes, require) && detail::checkElement(t.elementBytes, require) &&
         detail::checkAxis(t.grid.x, t.window.x, t.stride.x, require) &&
         detail::checkAxis(t.grid.y, t.window.y, t.stride.y, require) &&
         detail::checkAxis(t.grid.z, t.window.z, t.stride.z, require) &&
         detail::checkSizes(t, require) &&
         require(t.pitch() >= row, "the pitch is shorter than a row", {"pitchBytes", t.pitchBytes},
                 {"row bytes", row}) &&
         require(t.sharedPitch() >= t.window.x * t.elementBytes,
                 "the shared pitch is shorter than a row of the window",
                 {"sharedPitchBytes", t.sharedPitchBytes},
                 {"row bytes", t.window.x * t.elementBytes}) &&
         detail::checkAlignment(t, require) &&
         require(t.blockThreads() <= kMaxBlockThreads,
                 "a block has too many threads: ask for fewer, and each loads several words",
                 {"threads", t.blockThreads()}, {"most", kMaxBlockThreads});
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
