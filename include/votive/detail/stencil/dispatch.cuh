// The host's side of one step: choosing between tiles and direct loads, and launching the kernel.
#pragma once

#include <string>
#include <type_traits>
#include <votive/detail/stencil/checks.cuh>
#include <votive/detail/stencil/direct_kernel.cuh>
#include <votive/detail/stencil/kernel.cuh>
#include <votive/detail/stencil/model.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// In place of a TileShape: no tiles, whatever the grid.
struct DirectLoads {};

/// In place of a TileShape: the planner's, whatever the grid.
struct PlannedTiles {};

template <int Rank>
Cells cellsOf(Extents<Rank> extents) {
  return {static_cast<std::size_t>(extents.x), static_cast<std::size_t>(extents.y),
          static_cast<std::size_t>(extents.z)};
}

template <class Plan>
bool needsStaging(const typename Plan::Task& task) {
  bool aligned = true;
  task.outputs.template forEach<false>([&](std::size_t /*number*/, auto view) {
    using T = typename decltype(view)::value_type;
    aligned = aligned && Plan::template LayoutFor<T>::rowsAlignTo(
                             alignof(typename Plan::template Row<T>), view, 0);
  });
  return !aligned;
}

/// Every GPU gives a block 48 KiB, so most calls need not ask.
inline bool fitsInBlock(const char* call, std::size_t bytes) {
  return bytes <= (48 << 10) || bytes <= mostSharedBytes(call);
}

inline void checkTileFits(const char* call, LaunchShape tile, std::size_t bytes) {
  if (fitsInBlock(call, bytes)) return;
  throw Error(call, "a tile of " + detail::describe(tile) + " needs " + std::to_string(bytes) +
                        " bytes of shared memory with its halo, and a block has at most " +
                        std::to_string(mostSharedBytes(call)) +
                        ". Take a smaller radius or tile, or give a run-time radius and no tile");
}

template <class Plan, class... Fields>
bool tilesPay(const typename Plan::Task& task, bool staged, const Fields&... fields) {
  using Tile = typename Plan::Tile;
  const Cells grid = detail::cellsOf(task.extents);
  const bool aligned =
      (!staged && ... &&
       Plan::template LayoutFor<typename Fields::Cell>::rowsAlignTo(kVectorBytes, fields.view, 0));
  return detail::tiledTime(grid, {Tile::kX, Tile::kY, Tile::kZ}, Plan::kRank, aligned) <
         detail::directTime(grid, task.reach(), (sizeof(typename Fields::Cell) + ...),
                            kDirectCells<true, typename Plan::Task, Fields...>,
                            kIsStaticRadius<typename Plan::Task::Radius>);
}

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class Plan, class Functor, class... Fields>
void launchTiles(const char* call, const typename Plan::Task& task, const Functor& functor,
                 cudaStream_t stream, const Fields&... fields) {
  using Tile = typename Plan::Tile;
  const bool staged = detail::needsStaging<Plan>(task);
  const std::size_t bytes = Plan::sharedBytes(task.reach(), staged);
  detail::checkTileFits(call, {Tile::kX, Tile::kY, Tile::kZ}, bytes);

  using Inner = InnerTiles<Plan, Fields...>;
  const auto kernel = stencilKernel<Plan, Functor, Fields...>;
  Inner inner;
  if constexpr (Inner::kPossible) {
    if (architectureOf(call, reinterpret_cast<const void*>(kernel)) >= kTensorCopyArch) {
      inner = Inner(task.reach(), detail::ghostsWithin<typename Plan::Task::Border>(task.reach()),
                    fields...);
    }
  }

  constexpr unsigned kMostBlocks = 65535;  // of one launch, along y and z
  const Cells cells = detail::cellsOf(task.extents);
  const std::size_t down = detail::ceilDiv(cells.y, Tile::kY);
  const std::size_t deep = detail::ceilDiv(cells.z, Tile::kZ);
  for (unsigned z = 0; z < deep; z += kMostBlocks) {
    for (unsigned y = 0; y < down; y += kMostBlocks) {
      const LaunchShape grid(detail::ceilDiv(cells.x, Tile::kX), minOf(down - y, kMostBlocks),
                             minOf(deep - z, kMostBlocks));
      votive::launch({grid, kStencilThreads, bytes, stream}, kernel, inner,
                     TileLaunch{{0, y, z}, staged}, task, functor, fields...);
    }
  }
}

template <class Task, class Functor, class... Fields>
void launchDirect(const Task& task, const Functor& functor, cudaStream_t stream,
                  const Fields&... fields) {
  const auto [width, height, depth] = task.extents;
  const long long across = detail::minOf(width, kMostDirectCells);
  const long long down = detail::minOf(height, kMostDirectCells / across);
  const long long deep = detail::minOf(depth, kMostDirectCells / across / down);
  constexpr bool kSharesLoads = Task::kRank > 1 && kIsStaticRadius<typename Task::Radius>;
  constexpr unsigned kTall = kDirectCells<true, Task, Fields...>;
  const DirectMode mode = detail::directModeOf(detail::cellsOf(task.extents), task.reach(), kTall);
  const bool inColumns = kSharesLoads && mode == DirectMode::stacked;
  const auto kernel = inColumns ? directStencilKernel<kSharesLoads, Task, Functor, Fields...>
                                : directStencilKernel<false, Task, Functor, Fields...>;

  for (long long z = 0; z < depth; z += deep) {
    for (long long y = 0; y < height; y += down) {
      for (long long x = 0; x < width; x += across) {
        const auto side = [](long long most, long long left) {
          return static_cast<unsigned>(detail::minOf(most, left));
        };
        const unsigned row = side(across, width - x);
        const unsigned tallRows = inColumns ? side(down, height) / kTall : 0;
        const unsigned rows = side(down, height - y) - (tallRows * (kTall - 1));
        const DirectBox<Task::kRank> box{Point<Task::kRank>::of(x, y, z),
                                         Divisor(row),
                                         Divisor(rows),
                                         row * rows * side(deep, depth - z),
                                         static_cast<int>(tallRows),
                                         mode == DirectMode::singly};
        const std::size_t blocks =
            detail::ceilDiv(box.count, std::size_t{kDirectThreads} *
                                           (inColumns ? 1 : kDirectCells<false, Task, Fields...>));
        votive::launch({blocks, kDirectThreads, 0, stream}, kernel, box, task, functor, fields...);
      }
    }
  }
}

/// For grids that have been checked, and are not empty.
template <class Shape, class Task, class Functor, class... Fields>
void launchStencil(const char* call, const Task& task, const Functor& functor, cudaStream_t stream,
                   const Fields&... fields) {
  if constexpr (kIsWindowFold<Functor> && sizeof...(Fields) != 1) {
    static_assert(sizeof...(Fields) == 1, "A WindowFold takes one input.");
  } else if constexpr (std::is_same_v<Shape, DirectLoads>) {
    detail::launchDirect(task, functor, stream, fields...);
  } else {
    using Named = std::conditional_t<std::is_same_v<Shape, PlannedTiles>, PlannedShape, Shape>;
    using Plan = StencilPlan<Named, Task, kIsWindowFold<Functor>, Fields...>;
    if constexpr (std::is_same_v<Shape, PlannedShape>) {
      const bool staged = detail::needsStaging<Plan>(task);
      const bool direct = detail::fitsInBlock(call, Plan::sharedBytes(task.reach(), staged))
                              ? !detail::tilesPay<Plan>(task, staged, fields...)
                              : !kIsStaticRadius<typename Task::Radius>;
      if (direct) return detail::launchDirect(task, functor, stream, fields...);
    }
    detail::launchTiles<Plan>(call, task, functor, stream, fields...);
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
