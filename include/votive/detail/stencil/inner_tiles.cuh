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

  template <class Field>
  using LayoutOf = typename Plan::template LayoutOf<Field>;

  template <class Layout>
  static constexpr bool kIsOneBox =
      Layout::kRowBytes / kTensorUnitBytes <= kMostBoxSide && Layout::kWindow.y <= kMostBoxSide &&
      Layout::kWindow.z <= kMostBoxSide;

 public:
  static constexpr bool kPossible =
      kCompilesTensorCopies && Plan::kRank >= 2 && (kIsOneBox<LayoutOf<Fields>> && ...);

  /// None.
  InnerTiles() = default;

  /// None if some input's rows do not start on vectors. With `ghosts`, the cells within the radius
  /// count as inside.
  InnerTiles(bool ghosts, const Fields&... fields) {
    Range ranges[3];
    (narrow<LayoutOf<Fields>>(ranges, fields.view, ghosts), ...);
    if (ranges[0].count() == 0 || ranges[1].count() == 0 || ranges[2].count() == 0) return;
    TensorMap* map = maps_;
    if (!(encode<LayoutOf<Fields>>(*map++, ranges, fields.view) && ...)) return;
    first_ = {ranges[0].begin, ranges[1].begin, ranges[2].begin};
    counts_ = {ranges[0].count(), ranges[1].count(), ranges[2].count()};
  }

  VOTIVE_DEVICE bool has(uint3 tile) const {
    return kPossible && BoxCopies::kAvailable && tile.x - first_.x < counts_.x &&
           tile.y - first_.y < counts_.y && (Plan::kRank < 3 || tile.z - first_.z < counts_.z);
  }

  /// Every thread of the block calls. The windows are whole when it returns.
  VOTIVE_DEVICE void load(uint3 tile, char* shared) const {
    auto& copies = *reinterpret_cast<BoxCopies*>(shared + Plan::kCopiesOffset);
    if (threadIdx.x == 0) {
      copies.expect(static_cast<unsigned>((LayoutOf<Fields>::kBytes + ...)));
      std::size_t field = 0;
      const auto copy = [&](unsigned unitsInTile) {
        copies.copy(shared + Plan::offsetOf(field), maps_[field], (tile.x - first_.x) * unitsInTile,
                    (tile.y - first_.y) * Tile::kY, (tile.z - first_.z) * Tile::kZ);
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
  static void narrow(Range (&ranges)[3], View view, bool ghosts) {
    using R = typename Layout::R;
    const Offset real = ghosts ? Offset{R::kX, R::kY, R::kZ} : Offset{};
    ranges[0].narrow(Tile::kX, Layout::kLead - real.x,
                     Layout::kColumns - Layout::kLead - Tile::kX - real.x,
                     Layout::rowsAlignTo(kVectorBytes, view, 0) ? view.width() : 0);
    ranges[1].narrow(Tile::kY, R::kY - real.y, R::kY - real.y, view.height());
    ranges[2].narrow(Tile::kZ, R::kZ - real.z, R::kZ - real.z, view.depth());
  }

  /// The map covers the inner tiles' windows, and no more.
  template <class Layout, class View>
  static bool encode(TensorMap& map, const Range (&ranges)[3], View view) {
    using R = typename Layout::R;
    constexpr Cells kWindow = Layout::kWindow;
    const auto corner = Point<Plan::kRank>::of((1LL * ranges[0].begin * Tile::kX) - Layout::kLead,
                                               (1LL * ranges[1].begin * Tile::kY) - R::kY,
                                               (1LL * ranges[2].begin * Tile::kZ) - R::kZ);
    const auto span = [&](int axis, std::size_t side, std::size_t window) {
      return ((ranges[axis].count() - 1) * side) + window;
    };
    const TensorShape shape{
        reinterpret_cast<const char*>(view.address(corner)),
        {span(0, Tile::kX, kWindow.x) * Layout::kCellBytes / kTensorUnitBytes,
         span(1, Tile::kY, kWindow.y), span(2, Tile::kZ, kWindow.z)},
        {view.pitchBytes(), Plan::kRank == 3 ? view.planePitchBytes()
                                             : view.pitchBytes() * span(1, Tile::kY, kWindow.y)},
        {Layout::kRowBytes / kTensorUnitBytes, static_cast<unsigned>(kWindow.y),
         static_cast<unsigned>(kWindow.z)}};
    constexpr std::size_t kMostExtent = std::numeric_limits<int>::max();  // a box's place is signed
    return std::max({shape.extents[0], shape.extents[1], shape.extents[2]}) <= kMostExtent &&
           encodeTensorMap(map, shape);
  }

  TensorMap maps_[sizeof...(Fields)] = {};
  uint3 first_{};
  uint3 counts_{};
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
