// Copies a window of a grid to shared memory, in the widest words that its rows' alignment allows.
#pragma once

#include <votive/detail/arch/async_copy.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/tile/border_traits.cuh>
#include <votive/detail/tile/layout.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <int Bytes>
struct AlignedWord {
  static constexpr int kBytes = Bytes;
  static constexpr int kOverread = 0;

  VOTIVE_DEVICE static void copy(char* to, const char* from) { copyAsync<Bytes>(to, from); }
};

struct UnalignedWord {
  static constexpr int kBytes = 4;
  static constexpr int kOverread = 3;  // on either side

  VOTIVE_DEVICE static void copy(char* to, const char* from) {
    *reinterpret_cast<unsigned*>(to) = loadUnaligned(from);
  }
};

/// Fills the cells that lie within the radius of both the tile and the view. Each byte has one
/// writer.
template <class Layout, class Border>
class WindowLoad {
  static_assert(
      kIsBorder<Border>,
      "A border is votive::border::constant(value), clamp, wrap, reflect, mirror or ghost.");

  using T = typename Layout::Cell;
  using R = typename Layout::R;
  using Tile = typename Layout::Tile;
  using Place = Point<Layout::kRank>;

 public:
  using View = PitchedSpan<const T, Layout::kRank>;

  /// `view` is not empty. The window is whole once the block has awaited its copies and passed a
  /// barrier.
  VOTIVE_DEVICE static void start(char* window, View view, Place origin, const Border& border,
                                  BlockGroup block) {
    const WindowLoad load{window, view, origin, border, block};
    if (Layout::rowsAlignTo(kVectorBytes, view, origin.x)) {
      load.run<AlignedWord<kVectorBytes>>();
    } else if constexpr (alignof(T) < 4) {
      load.run<UnalignedWord>();
    } else if constexpr (alignof(T) < kVectorBytes) {
      load.run<AlignedWord<alignof(T)>>();
    }
  }

 private:
  static constexpr bool kConstant = kIsConstantBorder<Border>;
  static constexpr int kGhost = stl::is_same_v<Border, border::Ghost> ? 1 : 0;
  static constexpr int kCell = Layout::kCellBytes;
  static constexpr int kUnit = alignof(T);

  VOTIVE_DEVICE WindowLoad(char* window, View view, Place origin, const Border& border,
                           BlockGroup block)
      : window_(window), view_(view), origin_(origin), border_(border), block_(block) {}

  template <class Word>
  VOTIVE_DEVICE void run() const {
    // The bytes of a row whose words can be read without leaving the view.
    const long long first = (Layout::kLead - origin_.x - (kGhost * R::kX)) * kCell;
    const long long last = first + ((view_.extents().x + (2 * kGhost * R::kX)) * kCell);
    Interval words =
        Interval{0, Layout::kRowBytes}.within(first + Word::kOverread, last - Word::kOverread);
    words = {(words.begin + Word::kBytes - 1) & -Word::kBytes, words.end & -Word::kBytes};

    if (rowsInside(origin_.y, Tile::kY, R::kY, view_.height()) &&
        rowsInside(origin_.z, Tile::kZ, R::kZ, view_.depth())) {
      copyInnerRows<Word>(words);
    } else {
      copyOuterRows<Word>(words);
    }
    if (words.size() != Layout::kRowBytes) copyRowEnds(words);
  }

  VOTIVE_DEVICE static bool rowsInside(long long origin, int side, int reach, std::size_t extent) {
    const int margin = (1 - kGhost) * reach;
    return origin >= margin && origin + side + margin <= static_cast<long long>(extent);
  }

  VOTIVE_DEVICE static Interval wanted(long long origin, int side, int reach, std::size_t extent) {
    return Interval{-reach, side + reach}.within(-origin - reach,
                                                 static_cast<long long>(extent) - origin + reach);
  }

  VOTIVE_DEVICE Interval wantedColumns() const {
    return wanted(origin_.x, Tile::kX, R::kX, view_.width());
  }

  VOTIVE_DEVICE bool isWanted(Offset row) const {
    return wanted(origin_.y, Tile::kY, R::kY, view_.height()).has(row.y) &&
           wanted(origin_.z, Tile::kZ, R::kZ, view_.depth()).has(row.z);
  }

  /// Copies this thread's share of the `words` of every row. `source(row, from)` finds the row in
  /// the view, if it is there. A thread takes a vector's worth of words from a row at once, to
  /// share that work.
  template <class Word, int Unroll, class Source>
  VOTIVE_DEVICE void copyWords(Interval words, Source source) const {
    constexpr unsigned kInRow = Layout::kRowBytes / kVectorBytes;
    constexpr unsigned kShares = Layout::kRows * kInRow;
    const auto bytes = static_cast<unsigned>(words.size());
    VOTIVE_UNROLL(Unroll)
    for (unsigned first = 0; first < kShares; first += block_.threads()) {
      const unsigned share = first + block_.rank();
      const unsigned start = share % kInRow * Word::kBytes;
      const char* from = nullptr;
      if (share >= kShares || !source(Layout::rowStart(share / kInRow), from)) continue;
      from += start;
      char* const to = window_ + ((share / kInRow * Layout::kRowBytes) + start);
      VOTIVE_UNROLL(4)
      for (unsigned byte = 0; byte < Layout::kRowBytes; byte += kInRow * Word::kBytes) {
        if (start + byte - static_cast<unsigned>(words.begin) < bytes)
          Word::copy(to + byte, from + byte);
      }
    }
  }

  template <class Word>
  VOTIVE_DEVICE void copyInnerRows(Interval words) const {
    // Offsets from the window's corner are small and unsigned, which makes them cheap to scale.
    const char* const corner = bytesAt(placeOf(Layout::rowStart(0)));
    copyWords<Word, 4>(words, [&](Offset row, const char*& from) {
      from = corner + (static_cast<unsigned>(row.y + R::kY) * view_.pitchBytes()) +
             (static_cast<unsigned>(row.z + R::kZ) * view_.planePitchBytes());
      return true;
    });
  }

  template <class Word>
  VOTIVE_DEVICE void copyOuterRows(Interval words) const {
    copyWords<Word, 1>(words, [&](Offset row, const char*& from) {
      Place place = placeOf(row);
      if (!isWanted(row) || !findRow(place)) return false;
      from = bytesAt(place);
      return true;
    });
    if constexpr (kConstant) fillRowsOutside();
  }

  /// What the `words` leave of each row goes in units of the cells' alignment.
  VOTIVE_DEVICE void copyRowEnds(Interval words) const {
    const Interval xs = wantedColumns();
    const Interval bytes{(xs.begin + Layout::kLead) * kCell, (xs.end + Layout::kLead) * kCell};
    if (words.size() == 0) words = {bytes.end, bytes.end};
    const int left = bytes.within(bytes.begin, words.begin).size() / kUnit;
    const auto units =
        static_cast<unsigned>(left + (bytes.within(words.end, bytes.end).size() / kUnit));
    VOTIVE_UNROLL(1)
    for (unsigned unit = block_.rank(); unit < Layout::kRows * units; unit += block_.threads()) {
      const Offset row = Layout::rowStart(unit / units);
      const auto nth = static_cast<int>(unit % units);
      if (isWanted(row))
        copyUnit(row,
                 nth < left ? bytes.begin + (nth * kUnit) : bytes.end - ((nth - left + 1) * kUnit));
    }
  }

  VOTIVE_DEVICE void copyUnit(Offset row, int byte) const {
    const Offset at{row.x + (byte / kCell), row.y, row.z};
    T* const cell = Layout::cell(window_, at);
    Place from = placeOf(at);
    if (!findRow(from)) return;
    if (findIndex(from.x, view_.width())) {
      detail::copyAsync<kUnit>(reinterpret_cast<char*>(cell) + (byte % kCell),
                               bytesAt(from) + (byte % kCell));
    } else if constexpr (kConstant) {
      if (byte % kCell == 0) detail::overwrite(*cell, static_cast<T>(border_.value));
    }
  }

  /// A warp's worth of threads for each row.
  VOTIVE_DEVICE void fillRowsOutside() const {
    const Interval xs = wantedColumns();
    VOTIVE_UNROLL(1)
    for (unsigned slot = block_.rank(); slot < Layout::kRows * kWarpLanes;
         slot += block_.threads()) {
      const Offset row = Layout::rowStart(slot / kWarpLanes);
      Place from = placeOf(row);
      if (!isWanted(row) || findRow(from)) continue;
      VOTIVE_UNROLL(1)
      for (int x = xs.begin + static_cast<int>(slot % kWarpLanes); x < xs.end;
           x += int{kWarpLanes}) {
        detail::overwrite(*Layout::cell(window_, {x, row.y, row.z}), static_cast<T>(border_.value));
      }
    }
  }

  /// Moves an index to the cell that the border takes for it. False if that is the constant.
  VOTIVE_DEVICE static bool findIndex(long long& index, std::size_t extent) {
    if (static_cast<std::size_t>(index) < extent) return true;
    if constexpr (!kConstant) index = Border::inside(index, static_cast<long long>(extent));
    return !kConstant;
  }

  VOTIVE_DEVICE bool findRow(Place& place) const {
    return (R::kY == 0 || findIndex(place.y, view_.height())) &&
           (R::kZ == 0 || findIndex(place.z, view_.depth()));
  }

  VOTIVE_DEVICE Place placeOf(Offset at) const {
    return Place::of(origin_.x + at.x, origin_.y + at.y, origin_.z + at.z);
  }

  VOTIVE_DEVICE const char* bytesAt(Place place) const {
    return reinterpret_cast<const char*>(view_.address(place));
  }

  char* window_;
  View view_;
  Place origin_;
  const Border& border_;
  BlockGroup block_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
