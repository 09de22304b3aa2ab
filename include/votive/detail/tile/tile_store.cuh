// Copies a tile from shared memory to a grid, in the widest words that its rows' alignment allows.
#pragma once

#include <votive/detail/tile/layout.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Copies the word at `start` of a row, or as much of it as lies among the row's `bytes`.
template <class T, int WordBytes, bool Skewed>
VOTIVE_DEVICE void storeWordOfRow(char* to, const char* from, int start, Interval bytes) {
  if (start < bytes.begin || start + WordBytes > bytes.end) {
    using Unit = Bits<alignof(T)>;
    const int end = WordBytes == alignof(T) ? 0 : minOf(start + WordBytes, bytes.end);
    VOTIVE_UNROLL(1)
    for (int byte = maxOf(start, bytes.begin); byte < end; byte += int{alignof(T)}) {
      *reinterpret_cast<Unit*>(to + byte) = *reinterpret_cast<const Unit*>(from + byte);
    }
  } else if constexpr (Skewed) {
    *reinterpret_cast<unsigned*>(to + start) = loadUnaligned(from + start);
  } else {
    *reinterpret_cast<Bits<WordBytes>*>(to + start) =
        *reinterpret_cast<const Bits<WordBytes>*>(from + start);
  }
}

/// With `Skewed`, each row's words start where the grid's aligned ones do, up to three bytes early.
/// A thread takes a vector's worth of words from a row at once, to share the work of finding it.
template <class Layout, int WordBytes, bool Skewed, class T = typename Layout::Cell>
VOTIVE_DEVICE void storeTileBy(char* window, PitchedSpan<T, Layout::kRank> view,
                               Point<Layout::kRank> origin, BlockGroup block) {
  using Tile = typename Layout::Tile;
  constexpr int kInRow =
      static_cast<int>(detail::ceilDiv((Tile::kX * sizeof(T)) + (Skewed ? 3 : 0), kVectorBytes));

  const auto extents = view.extents();
  const Interval xs = Interval{0, Tile::kX}.within(-origin.x, extents.x - origin.x);
  const Interval ys = Interval{0, Tile::kY}.within(-origin.y, extents.y - origin.y);
  const Interval zs = Interval{0, Tile::kZ}.within(-origin.z, extents.z - origin.z);
  const Interval bytes{xs.begin * Layout::kCellBytes, xs.end * Layout::kCellBytes};
  char* const corner = reinterpret_cast<char*>(view.address(origin));

  VOTIVE_UNROLL(2)
  for (unsigned share = block.rank(); share < Tile::kY * Tile::kZ * kInRow;
       share += block.threads()) {
    const unsigned y = Tile::kZ == 1 ? share / kInRow : share / kInRow % Tile::kY;
    const unsigned z = Tile::kZ == 1 ? 0 : share / kInRow / Tile::kY;
    const Offset row{0, static_cast<int>(y), static_cast<int>(z)};
    if (!ys.has(row.y) || (Layout::kRank == 3 && !zs.has(row.z))) continue;
    const char* const from = reinterpret_cast<const char*>(Layout::cell(window, row));
    char* const to = corner + (y * view.pitchBytes()) + (z * view.planePitchBytes());
    const int skew = Skewed ? static_cast<int>(reinterpret_cast<std::size_t>(to) % 4) : 0;
    const int start = (static_cast<int>(share % kInRow) * WordBytes) - skew;
    VOTIVE_UNROLL(4)
    for (int word = 0; word < int{kVectorBytes} / WordBytes; ++word) {
      storeWordOfRow<T, WordBytes, Skewed>(to, from, start + (word * kInRow * WordBytes), bytes);
    }
  }
}

/// Writes the tile's cells that lie inside the view, and no other byte.
template <class Layout, class T = typename Layout::Cell>
VOTIVE_DEVICE void storeTile(char* window, PitchedSpan<T, Layout::kRank> view,
                             Point<Layout::kRank> origin, BlockGroup block) {
  if (Layout::rowsAlignTo(kVectorBytes, view, origin.x)) {
    detail::storeTileBy<Layout, kVectorBytes, false>(window, view, origin, block);
  } else if constexpr (alignof(T) < kVectorBytes) {
    detail::storeTileBy<Layout, kNarrowWord<T>, (alignof(T) < 4)>(window, view, origin, block);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
