// A stencil without tiles: the threads take the cells in order, and read their neighbours through
// the cache. No shape of grid leaves threads idle, and no radius is too large.
#pragma once

#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/stencil/fields.cuh>
#include <votive/detail/stencil/outputs.cuh>
#include <votive/tile/geometry.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr unsigned kDirectThreads = 256;
inline constexpr long long kMostDirectCells = 1 << 30;  ///< of a launch

/// Division by multiplication, after Granlund and Montgomery, of numbers below 2^31.
class Divisor {
 public:
  explicit Divisor(unsigned value) : value_(value) {
    while ((1ULL << shift_) < value) ++shift_;
    factor_ = static_cast<unsigned>((((1ULL << shift_) - value) << 32) / value) + 1;
  }

  /// Returns the quotient, and leaves the remainder.
  VOTIVE_DEVICE unsigned divide(unsigned& number) const {
    const auto high = static_cast<unsigned>((1ULL * number * factor_) >> 32);
    const unsigned quotient = (high + number) >> shift_;
    number -= quotient * value_;
    return quotient;
  }

 private:
  unsigned value_;
  unsigned factor_ = 0;
  unsigned shift_ = 0;
};

/// The cells of a thread, whose loads are in flight together. Small cells take more to keep the
/// memory busy, and a reduction takes more to repay its work for each warp.
template <bool InColumns, class Task, class... Fields>
inline constexpr int kDirectCells =
    InColumns && ((sizeof(typename Fields::Cell) + ...) <= 2 || Task::kReduces) ? 16 : 4;

enum class DirectMode {
  stacked,  ///< a thread's cells lie above each other, and share their loads
  apart,    ///< they lie a block apart
  singly,   ///< the same, but one at a time, since no NearReader serves the grid
};

/// For columns of `tall` cells.
inline DirectMode directModeOf(Cells grid, Offset reach, std::size_t tall) {
  const auto crossesOnce = [](int by, std::size_t side) {
    return by <= 1 || static_cast<std::size_t>(by) < side;
  };
  if (grid.count() >= kMostDirectCells || !crossesOnce(reach.x, grid.x) ||
      !crossesOnce(reach.y, grid.y) || !crossesOnce(reach.z, grid.z))
    return DirectMode::singly;
  // Narrow columns would store parts of sectors, and the rows that fill no column are slow.
  return grid.x >= 16 && grid.y % tall * 6 <= grid.y ? DirectMode::stacked : DirectMode::apart;
}

/// The cells of one launch. In columns, its first `tallRows` rows stand for a column each, and the
/// others for one cell.
template <int Rank>
struct DirectBox {
  Point<Rank> first;
  Divisor width, height;
  unsigned count;
  int tallRows;
  bool singly;

  VOTIVE_DEVICE Offset placeOf(unsigned number) const {
    unsigned y = Rank < 2 ? 0 : width.divide(number);
    const unsigned z = Rank < 3 ? 0 : height.divide(y);
    return {static_cast<int>(number), static_cast<int>(y), static_cast<int>(z)};
  }
};

/// Reads the neighbours of any cell of any grid.
template <class T, int Rank, class Border>
struct FarReader {
  PitchedSpan<const T, Rank> view;
  Border border;
  Point<Rank> centre;

  VOTIVE_DEVICE T operator()(Offset by) const {
    Point<Rank> at = detail::moved(centre, by);
    const bool x = by.x == 0 || detail::findIndex<0, Border>(at.x, view.extents().x);
    const bool y = by.y == 0 || detail::findIndex<1, Border>(at.y, view.extents().y);
    const bool z = by.z == 0 || detail::findIndex<2, Border>(at.z, view.extents().z);
    if constexpr (kHasAnyConstant<Border>) {
      if (!x || !y || !z)
        return detail::constantOf<T>(border, [&](int axis) { return !(axis == 2 ? z : y); });
    }
    return *view.address(at);
  }
};

/// A cell of a column that lies inside the grid, with the cells `above` and `below` it there.
struct NearCell : Offset {
  int above = 0, below = 0;

  /// Of the cell `at`, by way of the column's first. So the way is a constant unless a border has
  /// moved the cell.
  template <class T, int Rank>
  VOTIVE_DEVICE T* address(PitchedSpan<T, Rank> view, Offset at) const {
    using Byte = stl::conditional_t<stl::is_const_v<T>, const char, char>;
    auto* const first = reinterpret_cast<Byte*>(view.address(Point<Rank>::of(x, y - above, z)));
    const auto times = [](int count, std::size_t bytes) {
      return count * static_cast<long long>(bytes);
    };
    return reinterpret_cast<T*>(first + times(at.y - y + above, view.pitchBytes()) +
                                times(at.z - z, view.planePitchBytes())) +
           (at.x - x);
  }
};

/// The same without branches and in 32 bits, so that the compiler shares the work on each row and
/// column among their cells. No offset may cross the grid more than once.
template <class T, int Rank, class Border>
struct NearReader {
  PitchedSpan<const T, Rank> view;
  Border border;
  NearCell centre;

  /// `by` tells which end `index` may lie beyond.
  template <int Axis>
  VOTIVE_DEVICE static bool find(int& index, int by, long long wideExtent) {
    using Along = BorderAlong<Axis, Border>;
    const auto extent = static_cast<int>(wideExtent);
    const bool inside = by == 0 || (by < 0 ? index >= 0 : index < extent);
    if constexpr (stl::is_same_v<Along, border::Wrap>) {
      index = inside ? index : by < 0 ? index + extent : index - extent;
    } else if constexpr (stl::is_same_v<Along, border::Reflect>) {
      index = inside ? index : (by < 0 ? -1 : (2 * extent) - 1) - index;
    } else if constexpr (stl::is_same_v<Along, border::Mirror>) {
      index = inside   ? index
              : by < 0 ? minOf(-index, extent - 1)
                       : maxOf((2 * extent) - 2 - index, 0);
    } else if constexpr (!stl::is_same_v<Along, border::Ghost>) {
      index = by == 0 ? index : by < 0 ? maxOf(index, 0) : minOf(index, extent - 1);
    }
    return inside || !kIsConstantBorder<Along>;
  }

  VOTIVE_DEVICE T operator()(Offset by) const {
    Offset at{centre.x + by.x, centre.y + by.y, centre.z + by.z};
    const bool known = by.y >= -centre.above && by.y <= centre.below;
    const bool x = find<0>(at.x, by.x, view.extents().x);
    const bool y = find<1>(at.y, known ? 0 : by.y, view.extents().y);
    const bool z = find<2>(at.z, by.z, view.extents().z);
    // Also beyond a constant border, since the compiler merges no loads that have conditions.
    const T cell = *centre.address(view, at);
    if constexpr (kHasAnyConstant<Border>) {
      if (!(x & y & z))
        return detail::constantOf<T>(border, [&](int axis) { return !(axis == 2 ? z : y); });
    }
    return cell;
  }
};

template <template <class, int, class> class Reader, class Task, class Field, class Centre>
VOTIVE_DEVICE auto directWindow(const Task& task, const Field& field, Centre centre) {
  auto border = Field::borderFrom(task.border);
  return detail::windowAt<Field>(
      detail::moved(task.first, centre), task.reach(),
      Reader<typename Field::Cell, Task::kRank, decltype(border)>{field.view, border, centre});
}

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// The two kinds are kernels of their own, so that each takes only the registers that it needs.
template <bool InColumns, class Task, class Functor, class... Fields>
__global__ void __launch_bounds__(kDirectThreads)
    directStencilKernel(DirectBox<Task::kRank> box, Task task, Functor functor, Fields... fields) {
  using Place = Point<Task::kRank>;
  using Values = typename Task::AllOutputs::Values;
  typename Task::AllTotals totals(task.outputs);
  const auto write = [&](auto addressIn, const Values& values) {
    task.outputs.template forEach<false>([&](auto number, auto view) {
      using T = typename decltype(view)::value_type;
      detail::overwrite(*addressIn(view),
                        detail::bitCast<T>(detail::tupleAt<decltype(number)::value>(values)));
    });
  };

  constexpr int kCells = kDirectCells<InColumns, Task, Fields...>;
  const unsigned number = (blockIdx.x * kDirectThreads * (InColumns ? 1 : kCells)) + threadIdx.x;
  const auto numberOf = [&](int i) {
    return number + (InColumns ? 0 : static_cast<unsigned>(i) * kDirectThreads);
  };
  const auto cellAt = [&](int i) {
    const Offset at = box.placeOf(numberOf(i));
    if (!InColumns) return NearCell{at};
    const int y = at.y + (detail::minOf(at.y, box.tallRows) * (kCells - 1));
    return NearCell{{at.x, y + i, at.z}, i, kCells - 1 - i};
  };

  Values values[kCells]{};
  const bool whole = numberOf(kCells - 1) < box.count &&
                     (InColumns ? box.placeOf(number).y < box.tallRows : !box.singly);
  if (whole) {
    VOTIVE_UNROLL(kCells)
    for (int i = 0; i < kCells; ++i) {
      values[i] = task.outputs.valuesOf(detail::callStencil(
          functor, detail::directWindow<NearReader>(task, fields, cellAt(i))...));
    }
    VOTIVE_UNROLL(kCells)
    for (int i = 0; i < kCells; ++i)
      write([&](auto view) { return cellAt(i).address(view, cellAt(i)); }, values[i]);
  } else {
    VOTIVE_UNROLL(1)
    for (int i = 0; i < (InColumns ? 1 : kCells) && numberOf(i) < box.count; ++i) {
      const Place at = detail::moved(box.first, cellAt(i));
      const Values each = task.outputs.valuesOf(
          detail::callStencil(functor, detail::directWindow<FarReader>(task, fields, at)...));
      write([&](auto view) { return view.address(at); }, each);
      totals.add(each);
    }
  }
  totals.addAll(values, whole);
  totals.commit();
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
