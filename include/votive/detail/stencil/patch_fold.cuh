// A WindowFold for all cells of a patch at once. Their loops are jammed into one, along which
// the cells that they read slide through registers. Each total still takes its cells in order.
#pragma once

#include <votive/algorithm/stencil_fold.cuh>
#include <votive/detail/tile/layout.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Functor>
inline constexpr bool kIsWindowFold = false;

template <class Total, class Step>
inline constexpr bool kIsWindowFold<WindowFold<Total, Step>> = true;

/// The patch's first cell is `first` of a window in shared memory, and starts a vector.
template <class Layout, class Patch, class Fold>
class PatchFold {
  using T = typename Layout::Cell;
  using Total = typename Fold::total_type;

  static constexpr int kWidth = Patch::kX;
  static constexpr int kRows = Patch::kY * Patch::kZ;

 public:
  VOTIVE_DEVICE PatchFold(const Fold& fold, const Layout& layout, char* window, Offset first)
      : fold_(fold), layout_(layout), window_(window), first_(first) {
    VOTIVE_UNROLL(kRows * kWidth)
    for (auto& total : totals_) total = detail::bitCast<BitsOf<Total>>(fold.initial());
    VOTIVE_UNROLL(1)
    for (int dz = -layout.reach.z; dz <= layout.reach.z; ++dz) {
      if (Patch::kY > 1 && layout.reach.x == 0) {
        slideDown(dz);
      } else {
        VOTIVE_UNROLL(1)
        for (int dy = -layout.reach.y; dy <= layout.reach.y; ++dy) slideAcross(dy, dz);
      }
    }
  }

  /// Counted x first.
  VOTIVE_DEVICE Total total(int cell) const { return detail::bitCast<Total>(totals_[cell]); }

 private:
  struct Row {
    BitsOf<T> cells[kWidth];
  };

  VOTIVE_DEVICE Row load(int row, Offset by) const {
    using Vector = Bits<sizeof(Row)>;
    const Offset at{first_.x + by.x, first_.y + (row % Patch::kY) + by.y,
                    first_.z + (row / Patch::kY) + by.z};
    const Vector vector = *reinterpret_cast<const Vector*>(layout_.cell(window_, at));
    return detail::bitCast<Row>(vector);
  }

  /// `neighbour(row, x)` lies at `by` from that cell of the patch.
  template <class Neighbour>
  VOTIVE_DEVICE void take(Offset by, Neighbour neighbour) {
    VOTIVE_UNROLL(kRows * kWidth)
    for (int cell = 0; cell < kRows * kWidth; ++cell) {
      totals_[cell] = detail::bitCast<BitsOf<Total>>(fold_.template next<Layout::kRank>(
          total(cell), detail::bitCast<T>(neighbour(cell / kWidth, cell % kWidth)), by.x, by.y,
          by.z));
    }
  }

  VOTIVE_DEVICE void slideAcross(int dy, int dz) {
    const int reach = layout_.reach.x;
    int start = -reach & -kWidth;
    Row held[kRows][2];
    VOTIVE_UNROLL(kRows)
    for (int row = 0; row < kRows; ++row) held[row][1] = load(row, {start, dy, dz});
    VOTIVE_UNROLL(2)
    for (; start <= reach; start += kWidth) {
      VOTIVE_UNROLL(kRows)
      for (int row = 0; row < kRows; ++row) {
        held[row][0] = held[row][1];
        held[row][1] = load(row, {start < reach ? start + kWidth : start, dy, dz});
      }
      VOTIVE_UNROLL(kWidth)
      for (int shift = 0; shift < kWidth; ++shift) {
        if (start + shift < -reach || start + shift > reach) continue;
        take({start + shift, dy, dz}, [&](int row, int x) {
          return held[row][(x + shift) / kWidth].cells[(x + shift) % kWidth];
        });
      }
    }
  }

  VOTIVE_DEVICE void slideDown(int dz) {
    const int reach = layout_.reach.y;
    Row held[kRows]{};
    VOTIVE_UNROLL(kRows)
    for (int row = 0; row < kRows; ++row) {
      if (row % Patch::kY != 0) held[row] = load(row, {0, -reach - 1, dz});
    }
    VOTIVE_UNROLL(Patch::kY)
    for (int dy = -reach; dy <= reach; ++dy) {
      VOTIVE_UNROLL(kRows)
      for (int row = 0; row < kRows; ++row)
        held[row] = (row + 1) % Patch::kY == 0 ? load(row, {0, dy, dz}) : held[(row + 1) % kRows];
      take({0, dy, dz}, [&](int row, int x) { return held[row].cells[x]; });
    }
  }

  const Fold& fold_;
  const Layout& layout_;
  char* window_;
  Offset first_;
  BitsOf<Total> totals_[kRows * kWidth];
};

}  // namespace detail
VOTIVE_END_NAMESPACE
