// A stencil's tiles whose windows lie wholly inside its inputs. From sm_90 on, TMA loads those,
// which leaves the threads' instructions to the functor.
#pragma once

#include <algorithm>
#include <limits>
#include <votive/detail/runtime/tensor_map.cuh>
#include <votive/detail/stencil/plan.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Plan, class... Fields>
class InnerTiles {
  using Tile = typename Plan::Tile;

 public:
  static constexpr bool kPossible = kCompilesTensorCopies && Plan::kRank >= 2;

  /// None.
  InnerTiles() = default;

  /// None if some input's rows do not start on vectors, or its window is more than one box. The
  /// `ghosts` count as inside.
  InnerTiles(Offset reach, Offset ghosts, const Fields&... fields) {
    Range ranges[3];
    (narrow(ranges, Plan::template layoutOf<Fields>(reach), fields.view,
            Fields::reachWithin(ghosts)),
     ...);
    if (ranges[0].count() == 0 || ranges[1].count() == 0 || ranges[2].count() == 0) return;
    TensorMap* map = maps_;
    if (!(encode(*map++, ranges, Plan::template layoutOf<Fields>(reach), fields.view) && ...))
      return;
    first_ = {ranges[0].begin, ranges[1].begin, ranges[2].begin};
    counts_ = {ranges[0].count(), ranges[1].count(), ranges[2].count()};
  }

  VOTIVE_DEVICE bool has(uint3 tile) const {
    return kPossible && BoxCopies::kAvailable && tile.x - first_.x < counts_.x &&
           tile.y - first_.y < counts_.y && (Plan::kRank < 3 || tile.z - first_.z < counts_.z);
  }

  /// Every thread of the block calls. The windows are whole when it returns.
  VOTIVE_DEVICE void load(uint3 tile, Offset reach, char* shared) const {
    auto& copies = *reinterpret_cast<BoxCopies*>(shared + Plan::copiesOffset(reach));
    if (threadIdx.x == 0) {
      copies.expect((Plan::template layoutOf<Fields>(reach).bytes() + ...));
      std::size_t field = 0;
      const auto copy = [&](unsigned unitsInTile) {
        copies.copy(shared + Plan::windowOffset(reach, field), maps_[field],
                    (tile.x - first_.x) * unitsInTile, (tile.y - first_.y) * Tile::kY,
                    (tile.z - first_.z) * Tile::kZ);
        ++field;
      };
      (copy(Tile::kX * sizeof(typename Fields::Cell) / kTensorUnitBytes), ...);
    }
    copies.wait();
  }

 private:
  /// Of tiles along one axis.
  struct Range {
    unsigned begin = 0;
    unsigned end = std::numeric_limits<unsigned>::max();

    unsigned count() const { return end > begin ? end - begin : 0; }

    /// Keeps those whose windows, which reach `before` and `after` them, lie in `extent` cells.
    void narrow(std::size_t side, int before, int after, std::size_t extent) {
      const auto reach = static_cast<std::size_t>(after);
      begin = maxOf(begin, static_cast<unsigned>(ceilDiv(static_cast<std::size_t>(before), side)));
      end = static_cast<unsigned>(
          minOf(std::size_t{end}, extent > reach ? (extent - reach) / side : 0));
    }
  };

  template <class Layout, class View>
  static void narrow(Range (&ranges)[3], const Layout& layout, View view, Offset ghosts) {
    const Offset reach = layout.reach;
    ranges[0].narrow(Tile::kX, layout.lead - ghosts.x,
                     layout.rowCells - layout.lead - Tile::kX - ghosts.x,
                     Layout::rowsAlignTo(kVectorBytes, view, 0) ? view.width() : 0);
    ranges[1].narrow(Tile::kY, reach.y - ghosts.y, reach.y - ghosts.y, view.height());
    ranges[2].narrow(Tile::kZ, reach.z - ghosts.z, reach.z - ghosts.z, view.depth());
  }

  /// The map covers the inner tiles' windows, and no more.
  template <class Layout, class View>
  static bool encode(TensorMap& map, const Range (&ranges)[3], const Layout& layout, View view) {
    const auto corner = Point<Plan::kRank>::of((1LL * ranges[0].begin * Tile::kX) - layout.lead,
                                               (1LL * ranges[1].begin * Tile::kY) - layout.reach.y,
                                               (1LL * ranges[2].begin * Tile::kZ) - layout.reach.z);
    const auto span = [&](int axis, std::size_t side, int window) {
      return ((ranges[axis].count() - 1) * side) + static_cast<std::size_t>(window);
    };
    const std::size_t height = span(1, Tile::kY, layout.rowsInPlane);
    const TensorShape shape{
        reinterpret_cast<const char*>(view.address(corner)),
        {span(0, Tile::kX, layout.rowCells) * Layout::kCellBytes / kTensorUnitBytes, height,
         span(2, Tile::kZ, layout.planes)},
        {view.pitchBytes(), Plan::kRank == 3 ? view.planePitchBytes() : view.pitchBytes() * height},
        {layout.rowBytes() / unsigned{kTensorUnitBytes}, static_cast<unsigned>(layout.rowsInPlane),
         static_cast<unsigned>(layout.planes)}};
    constexpr std::size_t kMostExtent = std::numeric_limits<int>::max();  // a box's place is signed
    return std::max({shape.extents[0], shape.extents[1], shape.extents[2]}) <= kMostExtent &&
           std::max({shape.box[0], shape.box[1], shape.box[2]}) <= kMostBoxSide &&
           encodeTensorMap(map, shape);
  }

  TensorMap maps_[sizeof...(Fields)] = {};
  uint3 first_{};
  uint3 counts_{};
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
