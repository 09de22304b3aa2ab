// What the calls check about the grids that they are given.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <votive/core/pitched_span.cuh>
#include <votive/detail/dispatch/operands.cuh>
#include <votive/detail/tile/layout.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, int Rank>
std::true_type isGrid(const PitchedSpan<T, Rank>*);
std::false_type isGrid(const void*);

/// For what has a size(), unless it derives from a PitchedSpan and so has a shape of its own.
template <class Range, class = decltype(std::declval<Range&>().size())>
using IfRow = std::enable_if_t<!decltype(detail::isGrid(
    std::declval<std::remove_reference_t<Range>*>()))::value>;

/// Anything with data() and size(), as a grid of one dimension.
template <class Range>
auto rowOf(const char* call, Range& range) {
  const auto cells = detail::spanOf(range, call);
  return PitchedSpan<typename decltype(cells)::element_type, 1>(cells.data(), {cells.size()});
}

/// A PitchedSpan without its types.
struct GridOperand {
  std::string name;
  const void* start = nullptr;
  int rank = 0;
  Extents<3> extents{0, 0, 0};
  std::size_t cellBytes = 0, alignment = 0, pitch = 0, planePitch = 0;

  std::string describeExtents() const {
    return std::to_string(extents.x) + (rank < 2 ? "" : " x " + std::to_string(extents.y)) +
           (rank < 3 ? "" : " x " + std::to_string(extents.z));
  }

  bool empty() const { return extents.x == 0 || extents.y == 0 || extents.z == 0; }
  std::size_t rowBytes() const { return static_cast<std::size_t>(extents.x) * cellBytes; }
  std::size_t height() const { return static_cast<std::size_t>(extents.y); }
  std::size_t rows() const { return height() * static_cast<std::size_t>(extents.z); }

  std::uintptr_t rowStart(std::size_t row) const {
    return reinterpret_cast<std::uintptr_t>(start) + (row % height() * pitch) +
           (row / height() * planePitch);
  }

  std::uintptr_t rowEnd(std::size_t row) const { return rowStart(row) + rowBytes(); }

  /// With the cells within `reach` of it.
  GridOperand grown(Offset reach) const {
    GridOperand result = *this;
    const auto times = [](int count, std::size_t bytes) {
      return static_cast<std::size_t>(count) * bytes;
    };
    result.start = static_cast<const char*>(start) - times(reach.x, cellBytes) -
                   times(reach.y, pitch) - times(reach.z, planePitch);
    result.extents = {extents.x + (2LL * reach.x), extents.y + (2LL * reach.y),
                      extents.z + (2LL * reach.z)};
    return result;
  }
};

template <class T, int Rank>
GridOperand gridOperandOf(std::string name, PitchedSpan<T, Rank> view) {
  const auto extents = view.extents();
  return {std::move(name),
          view.data(),
          Rank,
          {extents.x, extents.y, extents.z},
          sizeof(T),
          alignof(T),
          view.pitchBytes(),
          view.planePitchBytes()};
}

inline void checkExtents(const char* call, const GridOperand& grid, const GridOperand& like) {
  const auto [x, y, z] = grid.extents;
  if (x < 0 || y < 0 || z < 0) {
    throw Error(call,
                "`" + grid.name + "` is " + grid.describeExtents() + "; no extent may be negative");
  }
  if (x != like.extents.x || y != like.extents.y || z != like.extents.z) {
    throw Error(call, "`" + grid.name + "` is " + grid.describeExtents() + " and `" + like.name +
                          "` is " + like.describeExtents() + "; their extents must be equal");
  }
}

/// For a grid that is not empty. Each axis is bounded before the next one's sums use it.
inline void checkUsable(const char* call, const GridOperand& grid, cudaStream_t stream) {
  const auto checkSize = [&](long long extent, std::size_t step, long long mostExtent) {
    if (extent <= mostExtent && static_cast<std::size_t>(extent) <= kAddressableBytes / step)
      return;
    throw Error(call, "`" + grid.name + "` is " + grid.describeExtents() +
                          ", which with its pitches is too large: a grid has at most 2^32 rows "
                          "in a plane, 2^32 planes and 2^56 bytes");
  };
  const auto checkPitch = [&](const char* kind, long long extent, std::size_t pitch,
                              std::size_t least) {
    const auto given = static_cast<long long>(pitch);
    if (given < static_cast<long long>(least) || pitch % grid.alignment != 0) {
      throw Error(call, "`" + grid.name + "` has a " + kind + " of " + std::to_string(given) +
                            "; it is in bytes, at least " + std::to_string(least) +
                            ", and a multiple of " + std::to_string(grid.alignment));
    }
    checkSize(extent, pitch, 1LL << 32);  // a kernel counts its tiles in 32 bits
  };
  checkSize(grid.extents.x, grid.cellBytes, grid.extents.x);
  if (grid.rank >= 2) checkPitch("pitch", grid.extents.y, grid.pitch, grid.rowBytes());
  if (grid.rank >= 3) {
    checkPitch("plane pitch", grid.extents.z, grid.planePitch,
               grid.rowEnd(grid.height() - 1) - grid.rowStart(0));
  }
  checkUsable(call, Operand{grid.name.c_str(), grid.start, grid.rowBytes(), grid.alignment},
              stream);
}

/// Compares rows, since the parts of one array interleave without overlapping.
inline bool overlap(const GridOperand& a, const GridOperand& b) {
  if (a.rowEnd(a.rows() - 1) <= b.rowStart(0) || b.rowEnd(b.rows() - 1) <= a.rowStart(0))
    return false;
  for (std::size_t i = 0, j = 0; i < a.rows() && j < b.rows();) {
    if (a.rowEnd(i) <= b.rowStart(j)) {
      ++i;
    } else if (b.rowEnd(j) <= a.rowStart(i)) {
      ++j;
    } else {
      return true;
    }
  }
  return false;
}

/// For grids of equal extents.
inline bool sameCells(const GridOperand& a, const GridOperand& b) {
  return a.start == b.start && a.cellBytes == b.cellBytes &&
         (a.extents.y == 1 || a.pitch == b.pitch) &&
         (a.extents.z == 1 || a.planePitch == b.planePitch);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
