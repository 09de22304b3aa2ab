// A block loads a window of each input, and computes one tile of the outputs from them.
#pragma once

#include <utility>
#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/stencil/inner_tiles.cuh>
#include <votive/detail/stencil/patch_fold.cuh>
#include <votive/detail/stencil/plan.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Reads the neighbours of a cell of a window in shared memory.
template <class T>
struct TileReader {
  const T* centre;
  int rowCells, rowsInPlane;

  VOTIVE_DEVICE T operator()(Offset by) const {
    return centre[(((by.z * rowsInPlane) + by.y) * rowCells) + by.x];
  }
};

/// One input's window in shared memory.
template <class Plan, class Field>
struct SharedWindow {
  using Layout = typename Plan::template LayoutFor<typename Field::Cell>;

  Layout layout;
  char* bytes;

  template <class Border>
  VOTIVE_DEVICE void startLoad(const Field& field, Point<Plan::kRank> origin,
                               const Border& given) const {
    auto border = Field::borderFrom(given);
    WindowLoad<Layout, decltype(border)>::start(layout, bytes, field.view, origin, border,
                                                {threadIdx.x, kStencilThreads});
  }

  VOTIVE_DEVICE auto around(Point<Plan::kRank> origin, Offset at) const {
    return detail::windowAt<Field>(
        detail::moved(origin, at), layout.reach,
        TileReader<typename Field::Cell>{layout.cell(bytes, at), layout.rowCells,
                                         layout.rowsInPlane});
  }
};

/// Computes a tile and stores it. Outputs are `staged`, and pass through shared memory, if any is
/// aligned too little for the rows of a patch.
template <class Plan>
class TileWriter {
  using Task = typename Plan::Task;
  using Tile = typename Plan::Tile;
  using Patch = typename Plan::Patch;
  using Values = typename Task::AllOutputs::Values;

  static constexpr int kRank = Plan::kRank;
  static constexpr int kRows = Patch::kY * Patch::kZ;
  static constexpr int kCells = kRows * Patch::kX;

 public:
  VOTIVE_DEVICE TileWriter(const Task& task, Point<kRank> origin, char* shared, bool staged)
      : task_(task), origin_(origin), shared_(shared), staged_(staged) {}

  /// `compute(at)` gives the Values of a cell. `startPatch(first)` returns the same for the cells
  /// of a patch, and also takes their number. They are asked only for cells inside the grid.
  template <class Compute, class StartPatch>
  VOTIVE_DEVICE void run(Compute compute, StartPatch startPatch) const {
    constexpr unsigned kAcross = Tile::kX / Patch::kX;
    constexpr unsigned kDown = Tile::kY / Patch::kY;
    constexpr unsigned kPatches = kAcross * kDown * (Tile::kZ / Patch::kZ);
    constexpr auto kWholeWarps = static_cast<unsigned>(detail::roundUp(kPatches, kWarpLanes));

    const auto extents = task_.extents;
    const Offset end{
        static_cast<int>(detail::minOf(extents.x - origin_.x, Tile::kX)),
        kRank < 2 ? 1 : static_cast<int>(detail::minOf(extents.y - origin_.y, Tile::kY)),
        kRank < 3 ? 1 : static_cast<int>(detail::minOf(extents.z - origin_.z, Tile::kZ))};
    const auto inside = [&](Offset at) { return at.x < end.x && at.y < end.y && at.z < end.z; };

    typename Task::AllTotals totals(task_.outputs);
    VOTIVE_UNROLL(1)
    for (unsigned patch = threadIdx.x; patch < kWholeWarps; patch += kStencilThreads) {
      const Offset first{
          static_cast<int>(patch % kAcross) * Patch::kX,
          static_cast<int>(patch / kAcross % kDown) * Patch::kY,
          static_cast<int>(kRank < 3 && kPatches == kWholeWarps ? 0 : patch / kAcross / kDown) *
              Patch::kZ};
      Values values[kCells]{};
      const bool whole = inside(cellOf(first, kCells - 1));
      if (whole) {
        // No store and no branch comes between the cells, so the compiler can merge their loads.
        const auto inPatch = startPatch(first);
        VOTIVE_UNROLL(kCells)
        for (int cell = 0; cell < kCells; ++cell) values[cell] = inPatch(cellOf(first, cell), cell);
        storePatch(first, values);
      } else if (inside(first)) {
        VOTIVE_UNROLL(1)
        for (int cell = 0; cell < kCells; ++cell) {
          if (!inside(cellOf(first, cell))) continue;
          const Values each = compute(cellOf(first, cell));
          storeCell(cellOf(first, cell), each);
          totals.add(each);
        }
      }
      totals.addAll(values, whole);
    }
    if (staged_) storeStaged();
    totals.commit();
  }

 private:
  template <class View>
  using Staging = typename Plan::template LayoutFor<typename View::value_type>;

  VOTIVE_DEVICE static Offset cellOf(Offset first, int cell) {
    return {first.x + (cell % Patch::kX), first.y + (cell / Patch::kX % Patch::kY),
            first.z + (cell / Patch::kX / Patch::kY)};
  }

  VOTIVE_DEVICE char* stagingOf(std::size_t number) const {
    return shared_ + Plan::stagingOffset(task_.reach(), number);
  }

  VOTIVE_DEVICE void storePatch(Offset first, const Values (&values)[kCells]) const {
    task_.outputs.template forEach<false>([&](auto number, auto view) {
      constexpr std::size_t kNumber = decltype(number)::value;
      using T = typename decltype(view)::value_type;
      using Row = typename Plan::template Row<T>;
      VOTIVE_UNROLL(kRows)
      for (int start = 0; start < kCells; start += Patch::kX) {
        BitsOf<T> row[Patch::kX];
        VOTIVE_UNROLL(Patch::kX)
        for (int x = 0; x < Patch::kX; ++x) row[x] = detail::tupleAt<kNumber>(values[start + x]);
        const Offset at = cellOf(first, start);
        if (staged_) {
          *reinterpret_cast<Row*>(Staging<decltype(view)>().cell(stagingOf(kNumber), at)) =
              detail::bitCast<Row>(row);
        } else {
          detail::storeInWords(view.address(detail::moved(origin_, at)), detail::bitCast<Row>(row));
        }
      }
    });
  }

  VOTIVE_DEVICE void storeCell(Offset at, const Values& values) const {
    task_.outputs.template forEach<false>([&](auto number, auto view) {
      constexpr std::size_t kNumber = decltype(number)::value;
      using T = typename decltype(view)::value_type;
      T* const cell = staged_ ? Staging<decltype(view)>().cell(stagingOf(kNumber), at)
                              : view.address(detail::moved(origin_, at));
      detail::overwrite(*cell, detail::bitCast<T>(detail::tupleAt<kNumber>(values)));
    });
  }

  VOTIVE_DEVICE void storeStaged() const {
    syncBlock();
    task_.outputs.template forEach<false>([&](auto number, auto view) {
      using Layout = Staging<decltype(view)>;
      TileStore<Layout>::run(Layout(), stagingOf(decltype(number)::value), view, origin_,
                             {threadIdx.x, kStencilThreads});
    });
  }

  const Task& task_;
  Point<kRank> origin_;
  char* shared_;
  bool staged_;
};

struct TileLaunch {
  uint3 firstTile;
  bool staged;
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class Plan, class Functor, std::size_t... Number, class... Fields>
VOTIVE_DEVICE void runStencil(const InnerTiles<Plan, Fields...>& inner, TileLaunch part,
                              const typename Plan::Task& task, Functor& functor,
                              std::index_sequence<Number...> /*numbers*/, const Fields&... fields) {
  using Tile = typename Plan::Tile;
  const uint3 tile{blockIdx.x, Plan::kRank < 2 ? 0 : part.firstTile.y + blockIdx.y,
                   Plan::kRank < 3 ? 0 : part.firstTile.z + blockIdx.z};
  const auto origin = Point<Plan::kRank>::of(1LL * tile.x * Tile::kX, 1LL * tile.y * Tile::kY,
                                             1LL * tile.z * Tile::kZ);
  char* const shared = dynamicShared<char>();
  const Offset reach = task.reach();
  const Tuple<SharedWindow<Plan, Fields>...> windows(SharedWindow<Plan, Fields>{
      Plan::template layoutOf<Fields>(reach), shared + Plan::windowOffset(reach, Number)}...);

  if (inner.has(tile)) {
    inner.load(tile, reach, shared);
  } else {
    (detail::tupleAt<Number>(windows).startLoad(fields, origin, task.border), ...);
    commitCopies();
    awaitCopies<0>();
    syncBlock();
  }

  const auto reported = detail::moved(origin, task.first);
  const auto compute = [&](Offset at) {
    return task.outputs.valuesOf(
        detail::callStencil(functor, detail::tupleAt<Number>(windows).around(reported, at)...));
  };
  TileWriter<Plan>(task, origin, shared, part.staged)
      .run(compute, [&]([[maybe_unused]] Offset first) {
        if constexpr (kIsWindowFold<Functor>) {
          const PatchFold<decltype(windows.head.layout), typename Plan::Patch, Functor> patch(
              functor, windows.head.layout, windows.head.bytes, first);
          return [patch](Offset /*at*/, int cell) {
            return Plan::Task::AllOutputs::valuesOf(patch.total(cell));
          };
        } else {
          return [&](Offset at, int /*cell*/) { return compute(at); };
        }
      });
}

template <class Plan, class Functor, class... Fields>
__global__ void __launch_bounds__(kStencilThreads)
    stencilKernel(const VOTIVE_DETAIL_GRID_CONSTANT InnerTiles<Plan, Fields...> inner,
                  TileLaunch part, typename Plan::Task task, Functor functor, Fields... fields) {
  detail::runStencil(inner, part, task, functor, std::index_sequence_for<Fields...>{}, fields...);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
