// A grid cut into overlapping windows, one for each block.
#pragma once

#include <votive/config.cuh>
#include <votive/detail/tile/sizes.cuh>

VOTIVE_BEGIN_NAMESPACE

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

VOTIVE_END_NAMESPACE
