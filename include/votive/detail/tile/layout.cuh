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
template <class T, int Rank, class Halo>
VOTIVE_HOST_DEVICE constexpr Cells windowOf(Cells tile) {
  using R = Reach<Rank, Halo>;
  return {
      detail::roundUp(R::kX, kVectorCells<T>) + detail::roundUp(tile.x + R::kX, kVectorCells<T>),
      tile.y + (2 * R::kY), tile.z + (2 * R::kZ)};
}

template <class T, int GridRank, class Halo, class Shape>
struct TileLayout {
  static_assert(stl::is_trivially_copyable_v<T> && !stl::is_array_v<T>,
                "A tile's cells must be trivially copyable, and not bare arrays.");
  static_assert(alignof(T) <= kVectorBytes, "A tile's cells are aligned to 16 bytes at most.");
  static_assert((GridRank >= 2 || Shape::kY == 1) && (GridRank >= 3 || Shape::kZ == 1),
                "The tile has more dimensions than the grid.");

  using Cell = T;
  using Tile = Shape;
  using R = Reach<GridRank, Halo>;

  static constexpr int kRank = GridRank;
  static constexpr Cells kWindow = detail::windowOf<T, kRank, Halo>({Tile::kX, Tile::kY, Tile::kZ});
  static constexpr std::size_t kBytes = cappedProduct(kWindow.count(), sizeof(T));

  static constexpr int kCellBytes = sizeof(T);
  static constexpr int kLead = static_cast<int>(detail::roundUp(R::kX, kVectorCells<T>));
  static constexpr int kColumns = static_cast<int>(kWindow.x);
  static constexpr int kRowBytes = static_cast<int>(kWindow.x * sizeof(T));
  static constexpr int kRowsInPlane = static_cast<int>(kWindow.y);
  static constexpr int kRows = static_cast<int>(kWindow.y * kWindow.z);

  /// The tile's first cell is (0, 0, 0).
  VOTIVE_DEVICE static T* cell(char* window, Offset at) {
    const int row = ((at.z + R::kZ) * kRowsInPlane) + at.y + R::kY;
    return reinterpret_cast<T*>(window) + ((row * kColumns) + kLead + at.x);
  }

  /// The first cell of one of the window's rows.
  VOTIVE_DEVICE static Offset rowStart(unsigned row) {
    return {-kLead, static_cast<int>(kRank < 3 ? row : row % kRowsInPlane) - R::kY,
            static_cast<int>(kRank < 3 ? 0 : row / kRowsInPlane) - R::kZ};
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

/// The word for rows that do not start on vectors.
template <class T>
inline constexpr int kNarrowWord = static_cast<int>(maxOf(alignof(T), 4));

/// Four bytes from anywhere, by loads of the aligned words that hold them.
VOTIVE_DEVICE unsigned loadUnaligned(const char* address) {
  const auto skew = static_cast<unsigned>(reinterpret_cast<std::size_t>(address) % 4);
  const auto* const words = reinterpret_cast<const unsigned*>(address - skew);
  const unsigned long long high = skew != 0 ? words[1] : 0;
  return static_cast<unsigned>(((high << 32) | words[0]) >> (8 * skew));
}

}  // namespace detail
VOTIVE_END_NAMESPACE
