// Copies a tile from shared memory to a grid, in the widest words that its rows' alignment allows.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/tile/layout.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// To global memory. nvcc may split a plain assignment into 4-byte stores.
template <std::size_t Bytes, std::size_t Alignment>
VOTIVE_DEVICE void storeInWords(void* global, Bits<Bytes, Alignment> bits) {
  using Word = Bits<Alignment>;
  struct Parts {
    Word words[Bytes / Alignment];
  };
  auto* to = static_cast<Word*>(global);
  for (const Word& word : detail::bitCast<Parts>(bits).words)
    scoped::storeWeak(to++, word, scoped::inGlobal);
}

/// Writes the tile's cells that lie inside the view, and no other byte.
template <class Layout>
class TileStore {
  using T = typename Layout::Cell;
  using Tile = typename Layout::Tile;
  using Place = Point<Layout::kRank>;

 public:
  using View = PitchedSpan<T, Layout::kRank>;

  VOTIVE_DEVICE static void run(const Layout& layout, char* window, View view, Place origin,
                                BlockGroup block) {
    const TileStore store(layout, window, view, origin, block);
    if constexpr (kUnit < 4) {
      store.copyVectors();
    } else if (Layout::rowsAlignTo(kVectorBytes, view, origin.x)) {
      store.copyWords<kVector>();
    } else if constexpr (kUnit < kVector) {
      store.copyWords<kUnit>();
    }
  }

 private:
  static constexpr int kUnit = alignof(T);
  static constexpr int kVector = kVectorBytes;
  static constexpr unsigned kRowVectors = detail::ceilDiv(Tile::kX * sizeof(T), kVectorBytes);

  VOTIVE_DEVICE TileStore(const Layout& layout, char* window, View view, Place origin,
                          BlockGroup block)
      : layout_(layout), window_(window), view_(view), origin_(origin), block_(block) {}

  VOTIVE_DEVICE Interval bytesOfRow() const {
    const Interval xs = Interval{0, Tile::kX}.within(-origin_.x, view_.extents().x - origin_.x);
    return {xs.begin * Layout::kCellBytes, xs.end * Layout::kCellBytes};
  }

  /// Shares out `Parts` parts of each row that lies inside the view. `prepare(to, part)` returns a
  /// `copy(to, from)`, which also serves every row that is a multiple of `Period` below that one.
  template <unsigned Parts, unsigned Period, class Prepare>
  VOTIVE_DEVICE void forEachPart(Prepare prepare) const {
    constexpr unsigned kFirstRows = detail::minOf(Period, Tile::kY);
    const auto extents = view_.extents();
    const Interval ys = Interval{0, Tile::kY}.within(-origin_.y, extents.y - origin_.y);
    const Interval zs = Interval{0, Tile::kZ}.within(-origin_.z, extents.z - origin_.z);
    char* const corner = reinterpret_cast<char*>(view_.address(origin_));
    VOTIVE_UNROLL(kFirstRows == Tile::kY ? 2 : 1)
    for (unsigned share = block_.rank(); share < kFirstRows * Tile::kZ * Parts;
         share += block_.threads()) {
      const unsigned y = Tile::kZ == 1 ? share / Parts : share / Parts % kFirstRows;
      const unsigned z = Tile::kZ == 1 ? 0 : share / Parts / kFirstRows;
      if (Layout::kRank == 3 && !zs.has(static_cast<int>(z))) continue;
      char* const first = corner + (y * view_.pitchBytes()) + (z * view_.planePitchBytes());
      const auto copy = prepare(first, static_cast<int>(share % Parts));
      VOTIVE_UNROLL(4)
      for (unsigned down = 0; down < Tile::kY; down += kFirstRows) {
        const Offset row{0, static_cast<int>(y + down), static_cast<int>(z)};
        if (ys.has(row.y)) {
          copy(first + (down * view_.pitchBytes()),
               reinterpret_cast<const char*>(layout_.cell(window_, row)));
        }
      }
    }
  }

  template <int Bytes>
  VOTIVE_DEVICE static void copyWord(char* to, const char* from, int start) {
    *reinterpret_cast<Bits<Bytes>*>(to + start) =
        *reinterpret_cast<const Bits<Bytes>*>(from + start);
  }

  /// A thread takes a vector's worth of words from a row at once, to share the work of finding it.
  template <int WordBytes>
  VOTIVE_DEVICE void copyWords() const {
    const Interval bytes = bytesOfRow();
    forEachPart<kRowVectors, Tile::kY>([bytes](const char* /*first*/, int part) {
      return [=](char* to, const char* from) {
        VOTIVE_UNROLL(4)
        for (int word = 0; word < kVector / WordBytes; ++word) {
          const int start = (part + (word * int{kRowVectors})) * WordBytes;
          if (start >= bytes.begin && start + WordBytes <= bytes.end) {
            copyWord<WordBytes>(to, from, start);
          } else if constexpr (WordBytes > kUnit) {
            VOTIVE_UNROLL(1)
            for (int byte = maxOf(start, bytes.begin); byte < minOf(start + WordBytes, bytes.end);
                 byte += kUnit)
              copyWord<kUnit>(to, from, byte);
          }
        }
      };
    });
  }

  /// For small cells: the grid's aligned vectors wherever they fall in a row, and then its ends.
  VOTIVE_DEVICE void copyVectors() const {
    const Interval bytes = bytesOfRow();
    constexpr unsigned kParts = maxOf(kRowVectors, kVector / kUnit);
    forEachPart<kParts, kVector / kUnit>([bytes](const char* first, int part) {
      const auto skew = static_cast<int>(reinterpret_cast<std::size_t>(first) % kVectorBytes);
      const int begin = ((bytes.begin + skew + kVector - 1) & -kVector) - skew;
      const int end = maxOf(((bytes.end + skew) & -kVector) - skew, begin);
      const int start = begin + (part * kVector);
      const int before = begin - kUnit - (part * kUnit);
      const int after = end + (part * kUnit);
      return [=](char* to, const char* from) {
        if (start < end) {
          SkewedVector vector;
          vector.load(from + start);
          detail::storeInWords(to + start, vector.get());
        }
        if (bytes.has(before)) copyWord<kUnit>(to, from, before);
        if (after < bytes.end) copyWord<kUnit>(to, from, after);
      };
    });
  }

  Layout layout_;
  char* window_;
  View view_;
  Place origin_;
  BlockGroup block_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
