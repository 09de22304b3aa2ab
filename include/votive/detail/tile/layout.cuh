// How a tile and its halo, together its window, lie in shared memory.
#pragma once

#include <votive/core/pitched_span.cuh>
#include <votive/detail/group/block_group.cuh>
#include <votive/detail/tile/reach.cuh>
#include <votive/tile/tiling.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The fewest cells that fill whole vectors.
template <class T>
inline constexpr std::size_t kVectorCells = kVectorBytes / commonPower(sizeof(T), kVectorBytes);

/// The halo is widened along x, so that each row and the tile's part of it start on a vector.
template <class T>
VOTIVE_HOST_DEVICE constexpr Cells windowOf(Cells tile, Offset reach) {
  const auto x = static_cast<std::size_t>(reach.x);
  return {detail::roundUp(x, kVectorCells<T>) + detail::roundUp(tile.x + x, kVectorCells<T>),
          tile.y + (2 * static_cast<std::size_t>(reach.y)),
          tile.z + (2 * static_cast<std::size_t>(reach.z))};
}

template <class T>
VOTIVE_HOST_DEVICE constexpr std::size_t windowBytes(Cells tile, Offset reach) {
  return detail::cappedProduct(detail::windowOf<T>(tile, reach).count(), sizeof(T));
}

/// For a window that fits in shared memory. If `reach` is a constant, so is every member.
template <class T, int GridRank, class Shape>
struct TileLayout {
  static_assert(stl::is_trivially_copyable_v<T> && !stl::is_array_v<T>,
                "A tile's cells must be trivially copyable, and not bare arrays.");
  static_assert(alignof(T) <= kVectorBytes, "A tile's cells are aligned to 16 bytes at most.");
  static_assert((GridRank >= 2 || Shape::kY == 1) && (GridRank >= 3 || Shape::kZ == 1),
                "The tile has more dimensions than the grid.");

  using Cell = T;
  using Tile = Shape;

  static constexpr int kRank = GridRank;
  static constexpr int kCellBytes = sizeof(T);

  Offset reach;
  int lead;  ///< the cells of a row before the tile's
  int rowCells, rowsInPlane, planes;

  VOTIVE_HOST_DEVICE constexpr explicit TileLayout(Offset halo = {})
      : reach(halo),
        lead(wholeVectors(halo.x)),
        rowCells(lead + wholeVectors(Tile::kX + halo.x)),
        rowsInPlane(Tile::kY + (2 * halo.y)),
        planes(Tile::kZ + (2 * halo.z)) {}

  VOTIVE_HOST_DEVICE constexpr unsigned rowBytes() const {
    return static_cast<unsigned>(rowCells * kCellBytes);
  }
  VOTIVE_HOST_DEVICE constexpr unsigned rows() const {
    return static_cast<unsigned>(rowsInPlane * planes);
  }
  VOTIVE_HOST_DEVICE constexpr unsigned bytes() const { return rows() * rowBytes(); }

  /// The tile's first cell is (0, 0, 0).
  VOTIVE_DEVICE T* cell(char* window, Offset at) const {
    const int row = ((at.z + reach.z) * rowsInPlane) + at.y + reach.y;
    return reinterpret_cast<T*>(window) + ((row * rowCells) + lead + at.x);
  }

  /// The first cell of one of the window's rows.
  VOTIVE_DEVICE Offset rowStart(unsigned row) const {
    const auto height = static_cast<unsigned>(rowsInPlane);
    return {-lead, static_cast<int>(kRank < 3 ? row : row % height) - reach.y,
            static_cast<int>(kRank < 3 ? 0 : row / height) - reach.z};
  }

  /// Whether the rows of a tile at `origin` all start on multiples of `bytes`, a power of two.
  template <class Element>
  VOTIVE_HOST_DEVICE static bool rowsAlignTo(std::size_t bytes, PitchedSpan<Element, kRank> view,
                                             long long originX) {
    const std::size_t start = reinterpret_cast<std::size_t>(view.data()) +
                              (static_cast<std::size_t>(originX) * sizeof(T));
    return (start | (kRank < 2 ? 0 : view.pitchBytes()) |
            (kRank < 3 ? 0 : view.planePitchBytes())) %
               bytes ==
           0;
  }

 private:
  VOTIVE_HOST_DEVICE static constexpr int wholeVectors(int cells) {
    return static_cast<int>(detail::roundUp(static_cast<std::size_t>(cells), kVectorCells<T>));
  }
};

/// Some of the indices along an axis of a tile, or of the bytes in a row.
struct Interval {
  int begin, end;

  VOTIVE_DEVICE bool has(int index) const { return index >= begin && index < end; }
  VOTIVE_DEVICE int size() const { return maxOf(end - begin, 0); }

  /// The part that lies from `low` to `high`.
  VOTIVE_DEVICE Interval within(long long low, long long high) const {
    const auto clamped = [this](long long index) {
      return static_cast<int>(minOf(maxOf(index, begin), end));
    };
    return {clamped(low), clamped(high)};
  }
};

/// A vector from any address, by loads of the aligned 4-byte words that hold it. Nothing waits for
/// those loads before `get`.
class SkewedVector {
 public:
  static constexpr int kOverread = 3;  ///< bytes, on either side

  VOTIVE_DEVICE void load(const char* address) {
    skew_ = static_cast<unsigned>(reinterpret_cast<std::size_t>(address) % 4);
    const auto* const words = reinterpret_cast<const unsigned*>(address - skew_);
    VOTIVE_UNROLL(4)
    for (int i = 0; i < 4; ++i) words_[i] = words[i];
    words_[4] = words[skew_ != 0 ? 4 : 3];
  }

  VOTIVE_DEVICE Bits<kVectorBytes> get() const {
    Bits<kVectorBytes> vector{};
    VOTIVE_UNROLL(4)
    for (int i = 0; i < 4; ++i) {
      const unsigned long long high = words_[i + 1];
      vector.units[i] = static_cast<unsigned>(((high << 32) | words_[i]) >> (8 * skew_));
    }
    return vector;
  }

 private:
  unsigned words_[5] = {};
  unsigned skew_ = 0;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
