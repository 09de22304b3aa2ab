// Copies a window of a grid to shared memory, in the widest words that its rows' alignment allows.
#pragma once

#include <votive/detail/arch/async_copy.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/tile/border_traits.cuh>
#include <votive/detail/tile/layout.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Copies in two halves. A thread may start several before it finishes any, so that it waits only
/// once for those that pass through its registers.
template <int Bytes>
class AlignedWord {
 public:
  static constexpr int kBytes = Bytes;
  static constexpr int kOverread = 0;

  VOTIVE_DEVICE void start(char* to, const char* from) {
    if constexpr (Bytes >= 4) {
      detail::copyAsync<Bytes>(to, from);
    } else {
      to_ = to;
      held_ = *reinterpret_cast<const Bits<Bytes>*>(from);
    }
  }

  VOTIVE_DEVICE void finish() const {
    if (to_ != nullptr) *reinterpret_cast<Bits<Bytes>*>(to_) = held_;
  }

 private:
  char* to_ = nullptr;
  Bits<Bytes> held_{};
};

/// For small cells in rows that do not start on vectors.
struct SkewedWord {
  static constexpr int kBytes = kVectorBytes;
  static constexpr int kOverread = SkewedVector::kOverread;
};

/// Fills the cells that lie within the radius of both the tile and the view. Each byte has one
/// writer.
template <class Layout, class Border>
class WindowLoad {
  static_assert(detail::requireBorder<Border, Layout::kRank>());

  using T = typename Layout::Cell;
  using Tile = typename Layout::Tile;
  using Place = Point<Layout::kRank>;

 public:
  using View = PitchedSpan<const T, Layout::kRank>;

  /// `view` is not empty. The window is whole once the block has awaited its copies and passed a
  /// barrier.
  VOTIVE_DEVICE static void start(const Layout& layout, char* window, View view, Place origin,
                                  const Border& border, BlockGroup block) {
    const WindowLoad load{layout, window, view, origin, border, block};
    Interval words{};
    if (Layout::rowsAlignTo(kVectorBytes, view, origin.x)) {
      words = load.copyRows<AlignedWord<kVectorBytes>>();
    } else if constexpr (kUnit < 4) {
      words = load.copyRows<SkewedWord>();
    } else if constexpr (alignof(T) < kVectorBytes) {
      words = load.copyRows<AlignedWord<kUnit>>();
    }
    if (words.size() != static_cast<int>(layout.rowBytes())) load.copyRowEnds(words);
    if constexpr (kHasConstant<1, Border> || kHasConstant<2, Border>) {
      if (!load.hasInnerRows()) load.fillRowsOutside();
    }
  }

 private:
  static constexpr int kCell = Layout::kCellBytes;
  static constexpr int kUnit = alignof(T);

  VOTIVE_DEVICE WindowLoad(const Layout& layout, char* window, View view, Place origin,
                           const Border& border, BlockGroup block)
      : layout_(layout),
        window_(window),
        view_(view),
        origin_(origin),
        border_(border),
        block_(block) {}

  /// Copies the bytes of each row whose words can be read without leaving the view, and tells
  /// which.
  template <class Word>
  VOTIVE_DEVICE Interval copyRows() const {
    const int ghosts = detail::ghostsWithin<Border>(layout_.reach).x;
    const long long first = (layout_.lead - origin_.x - ghosts) * kCell;
    const long long last = first + ((view_.extents().x + (2LL * ghosts)) * kCell);
    Interval words = Interval{0, static_cast<int>(layout_.rowBytes())}.within(
        first + Word::kOverread, last - Word::kOverread);
    words = {(words.begin + Word::kBytes - 1) & -Word::kBytes, words.end & -Word::kBytes};

    if (hasInnerRows()) {
      copyInnerRows<Word>(words);
    } else {
      copyOuterRows<Word>(words);
    }
    return words;
  }

  VOTIVE_DEVICE bool hasInnerRows() const {
    const Offset reach = layout_.reach;
    const Offset ghosts = detail::ghostsWithin<Border>(reach);
    const auto inside = [](long long origin, int side, int margin, std::size_t extent) {
      return origin >= margin && origin + side + margin <= static_cast<long long>(extent);
    };
    return inside(origin_.y, Tile::kY, reach.y - ghosts.y, view_.height()) &&
           inside(origin_.z, Tile::kZ, reach.z - ghosts.z, view_.depth());
  }

  VOTIVE_DEVICE static Interval wanted(long long origin, int side, int reach, std::size_t extent) {
    return Interval{-reach, side + reach}.within(-origin - reach,
                                                 static_cast<long long>(extent) - origin + reach);
  }

  VOTIVE_DEVICE Interval wantedColumns() const {
    return wanted(origin_.x, Tile::kX, layout_.reach.x, view_.width());
  }

  VOTIVE_DEVICE bool isWanted(Offset row) const {
    return wanted(origin_.y, Tile::kY, layout_.reach.y, view_.height()).has(row.y) &&
           wanted(origin_.z, Tile::kZ, layout_.reach.z, view_.depth()).has(row.z);
  }

  /// Copies the `words` of every row. `source(row, from)` finds the row in the view, if it is
  /// there. A thread takes a vector's worth of words from a row at once, to share that work.
  template <int Unroll, int Bytes, class Source>
  VOTIVE_DEVICE void copyWords(AlignedWord<Bytes> /*word*/, Interval words, Source source) const {
    const unsigned inRow = layout_.rowBytes() / unsigned{kVectorBytes};
    const unsigned shares = layout_.rows() * inRow;
    const auto bytes = static_cast<unsigned>(words.size());
    VOTIVE_UNROLL(Unroll)
    for (unsigned first = 0; first < shares; first += block_.threads()) {
      const unsigned share = first + block_.rank();
      const unsigned start = share % inRow * Bytes;
      const char* from = nullptr;
      if (share >= shares || !source(layout_.rowStart(share / inRow), from)) continue;
      from += start;
      char* const to = window_ + ((share / inRow * layout_.rowBytes()) + start);
      VOTIVE_UNROLL(4)
      for (unsigned part = 0; part < kVectorBytes / Bytes; ++part) {
        const unsigned byte = part * inRow * Bytes;
        if (start + byte - static_cast<unsigned>(words.begin) < bytes)
          detail::copyAsync<Bytes>(to + byte, from + byte);
      }
    }
  }

  /// These pass through registers, so a thread goes down one column of them, `Batch` at a time.
  template <int Batch, class Source>
  VOTIVE_DEVICE void copyWords(SkewedWord /*word*/, Interval words, Source source) const {
    const unsigned inRow = layout_.rowBytes() / unsigned{kVectorBytes};
    const unsigned step = maxOf(block_.threads() / inRow, 1);
    VOTIVE_UNROLL(1)
    for (unsigned share = block_.rank(); share < step * inRow; share += block_.threads()) {
      const unsigned start = share % inRow * unsigned{kVectorBytes};
      if (!words.has(static_cast<int>(start))) continue;
      VOTIVE_UNROLL(1)
      for (unsigned first = share / inRow; first < layout_.rows(); first += Batch * step) {
        SkewedVector vectors[Batch];
        bool found[Batch];
        VOTIVE_UNROLL(Batch)
        for (unsigned i = 0; i < Batch; ++i) {
          // Loading the last row again costs less than a branch.
          const char* from = nullptr;
          found[i] =
              source(layout_.rowStart(detail::minOf(first + (i * step), layout_.rows() - 1)), from);
          if (found[i]) vectors[i].load(from + start);
        }
        VOTIVE_UNROLL(Batch)
        for (unsigned i = 0; i < Batch; ++i) {
          const unsigned row = first + (i * step);
          if (found[i] && row < layout_.rows()) {
            *reinterpret_cast<Bits<kVectorBytes>*>(window_ + ((row * layout_.rowBytes()) + start)) =
                vectors[i].get();
          }
        }
      }
    }
  }

  template <class Word>
  VOTIVE_DEVICE void copyInnerRows(Interval words) const {
    // Offsets from the window's corner are small and unsigned, which makes them cheap to scale.
    const char* const corner = bytesAt(placeOf(layout_.rowStart(0)));
    copyWords<(Word::kOverread != 0 ? 5 : 4)>(Word{}, words, [&](Offset row, const char*& from) {
      from = corner + (static_cast<unsigned>(row.y + layout_.reach.y) * view_.pitchBytes()) +
             (static_cast<unsigned>(row.z + layout_.reach.z) * view_.planePitchBytes());
      return true;
    });
  }

  template <class Word>
  VOTIVE_DEVICE void copyOuterRows(Interval words) const {
    copyWords<1>(Word{}, words, [&](Offset row, const char*& from) {
      Place place = placeOf(row);
      if (!isWanted(row) || !findRow(place)) return false;
      from = bytesAt(place);
      return true;
    });
  }

  /// What the `words` leave of each row goes in units of the cells' alignment.
  VOTIVE_DEVICE void copyRowEnds(Interval words) const {
    const Interval xs = wantedColumns();
    const Interval bytes{(xs.begin + layout_.lead) * kCell, (xs.end + layout_.lead) * kCell};
    if (words.size() == 0) words = {bytes.end, bytes.end};
    const int left = bytes.within(bytes.begin, words.begin).size() / kUnit;
    const auto units =
        static_cast<unsigned>(left + (bytes.within(words.end, bytes.end).size() / kUnit));
    const unsigned shares = layout_.rows() * units;
    constexpr unsigned kBatch = kUnit < 4 ? 3 : 1;
    VOTIVE_UNROLL(1)
    for (unsigned first = block_.rank(); first < shares; first += kBatch * block_.threads()) {
      AlignedWord<kUnit> batch[kBatch];
      VOTIVE_UNROLL(kBatch)
      for (unsigned i = 0; i < kBatch; ++i) {
        const unsigned share = first + (i * block_.threads());
        const Offset row = layout_.rowStart(share / units);
        const auto nth = static_cast<int>(share % units);
        if (share >= shares || !isWanted(row)) continue;
        startUnit(
            batch[i], row,
            nth < left ? bytes.begin + (nth * kUnit) : bytes.end - ((nth - left + 1) * kUnit));
      }
      VOTIVE_UNROLL(kBatch)
      for (const auto& unit : batch) unit.finish();
    }
  }

  VOTIVE_DEVICE void startUnit(AlignedWord<kUnit>& unit, Offset row, int byte) const {
    const Offset at{row.x + (byte / kCell), row.y, row.z};
    T* const cell = layout_.cell(window_, at);
    Place from = placeOf(at);
    if (!findRow(from)) return;
    if (detail::findIndex<0, Border>(from.x, view_.extents().x)) {
      unit.start(reinterpret_cast<char*>(cell) + (byte % kCell), bytesAt(from) + (byte % kCell));
    } else if constexpr (kHasConstant<0, Border>) {
      if (byte % kCell == 0)
        detail::overwrite(*cell, static_cast<T>(detail::borderAlong<0>(border_).value));
    }
  }

  /// A warp's worth of threads for each row.
  VOTIVE_DEVICE void fillRowsOutside() const {
    const Interval xs = wantedColumns();
    VOTIVE_UNROLL(1)
    for (unsigned slot = block_.rank(); slot < layout_.rows() * kWarpLanes;
         slot += block_.threads()) {
      const Offset row = layout_.rowStart(slot / kWarpLanes);
      Place from = placeOf(row);
      if (!isWanted(row) || findRow(from)) continue;
      const T value = detail::constantOf<T>(border_, [&](int axis) {
        return axis == 1 || static_cast<std::size_t>(from.z) >= view_.depth();
      });
      VOTIVE_UNROLL(1)
      for (int x = xs.begin + static_cast<int>(slot % kWarpLanes); x < xs.end;
           x += int{kWarpLanes}) {
        detail::overwrite(*layout_.cell(window_, {x, row.y, row.z}), value);
      }
    }
  }

  VOTIVE_DEVICE bool findRow(Place& place) const {
    return (layout_.reach.y == 0 || detail::findIndex<1, Border>(place.y, view_.extents().y)) &&
           (layout_.reach.z == 0 || detail::findIndex<2, Border>(place.z, view_.extents().z));
  }

  VOTIVE_DEVICE Place placeOf(Offset at) const {
    return Place::of(origin_.x + at.x, origin_.y + at.y, origin_.z + at.z);
  }

  VOTIVE_DEVICE const char* bytesAt(Place place) const {
    return reinterpret_cast<const char*>(view_.address(place));
  }

  Layout layout_;
  char* window_;
  View view_;
  Place origin_;
  const Border& border_;
  BlockGroup block_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
