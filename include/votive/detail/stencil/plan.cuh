// The shapes of one stencil's tiled kernel: its tile, a thread's patch of that, and its shared
// memory.
#pragma once

#include <algorithm>
#include <votive/detail/arch/tensor_copy.cuh>
#include <votive/detail/stencil/fields.cuh>
#include <votive/detail/stencil/outputs.cuh>
#include <votive/tile/tile_loader.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Few, so that what each thread spends before its first patch counts for little.
inline constexpr unsigned kStencilThreads = 128;

template <class Out>
inline constexpr std::size_t kBytesWritten =
    kIsReduction<Out> ? 0 : sizeof(typename Out::value_type);

template <int Rank, class Radius, bool SharesLoads, class AllOutputs, class... Fields>
struct StencilCells;

template <int Rank, class Radius, bool SharesLoads, class... Outs, class... Fields>
struct StencilCells<Rank, Radius, SharesLoads, Outputs<Outs...>, Fields...> {
  static constexpr std::size_t kWidest =
      std::max({kBytesWritten<Outs>..., sizeof(typename Fields::Cell)...});

  /// A thread computes a patch at once, so that it loads a neighbour only once for all who use it.
  /// A row of it is about one vector. A functor's own loops over a run-time radius share no loads,
  /// so there the lanes take adjacent cells, which lie in different banks.
  using Patch = TileShape<!SharesLoads   ? 1
                          : kWidest <= 2 ? 8
                          : kWidest <= 4 ? 4
                          : kWidest <= 8 ? 2
                                         : 1,
                          Rank == 1   ? 1
                          : Rank == 2 ? 4
                                      : 2,
                          Rank == 3 ? 2 : 1>;

  /// Tiles that are a multiple of this wide start on a vector in every grid that does.
  static constexpr std::size_t kStep =
      std::max({std::size_t{Patch::kX},
                (kIsReduction<Outs> ? 1 : kVectorCells<typename Outs::value_type>)...,
                kVectorCells<typename Fields::Cell>...});

  /// The room that a cell of the grids before output `number` takes.
  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesWrittenBefore(std::size_t number) {
    std::size_t before = 0;
    std::size_t bytes = 0;
    ((bytes += before++ < number ? kBytesWritten<Outs> : 0), ...);
    return bytes;
  }

  static constexpr std::size_t kWritten = bytesWrittenBefore(sizeof...(Outs));

  /// The planner knows of one input. It gets less room until they all fit where any GPU has it.
  static constexpr Cells planned() {
    using Widest = Bits<kWidest>;
    using Typical =
        stl::conditional_t<kIsStaticRadius<Radius>, Radius, votive::Radius<Rank == 3 ? 1 : 4>>;
    constexpr Offset kReach = detail::reachOf<Rank>(Typical{});
    constexpr std::size_t kRoom = (48 << 10) - ((sizeof...(Fields) + 1) * kBoxAlignment);
    constexpr Cells kLeast{kStep, Patch::kY, Patch::kZ};
    for (std::size_t room = kRoom;;) {
      const Cells tile = plannedTile<Widest, Rank, Typical>(room, kStencilThreads, kLeast);
      const std::size_t bytes =
          (tile.count() * kWritten) +
          (... + detail::windowBytes<typename Fields::Cell>(tile, Fields::reachWithin(kReach)));
      if (bytes <= kRoom || tile.count() == kLeast.count()) return tile;
      room = detail::windowBytes<Widest>(tile, kReach) * 3 / 4;
    }
  }
};

template <class Cells, class Shape>
struct ShapeOfStencil {
  using Type = Shape;
};

template <class Cells>
struct ShapeOfStencil<Cells, PlannedShape> {
  static constexpr auto kTile = Cells::planned();
  using Type =
      TileShape<static_cast<int>(kTile.x), static_cast<int>(kTile.y), static_cast<int>(kTile.z)>;
};

/// Shared memory holds each input's window, then the state of their copies, and then a tile of each
/// output if those pass through it.
template <class Shape, class AnyTask, bool Folds, class... Fields>
struct StencilPlan {
  using Task = AnyTask;
  using Cells = StencilCells<Task::kRank, typename Task::Radius,
                             Folds || kIsStaticRadius<typename Task::Radius>,
                             typename Task::AllOutputs, Fields...>;
  using Patch = typename Cells::Patch;
  using Tile = typename ShapeOfStencil<Cells, Shape>::Type;

  static_assert(Tile::kX % Cells::kStep == 0 && Tile::kY % Patch::kY == 0 &&
                    Tile::kZ % Patch::kZ == 0,
                "A stencil's tile is made of whole vectors and patches. A width that is a multiple "
                "of 16, and other sides that are multiples of 4, always are.");

  static constexpr int kRank = Task::kRank;
  static constexpr std::size_t kTileCells = std::size_t{Tile::kX} * Tile::kY * Tile::kZ;

  template <class T>
  using LayoutFor = TileLayout<T, kRank, Tile>;

  /// Of a patch.
  template <class T>
  using Row = Bits<Patch::kX * sizeof(T)>;

  template <class Field>
  VOTIVE_HOST_DEVICE static constexpr auto layoutOf(Offset reach) {
    return LayoutFor<typename Field::Cell>(Field::reachWithin(reach));
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t windowOffset(Offset reach, std::size_t number) {
    std::size_t before = 0;
    std::size_t offset = 0;
    ((offset +=
      before++ < number ? detail::roundUp(layoutOf<Fields>(reach).bytes(), kBoxAlignment) : 0),
     ...);
    return offset;
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t copiesOffset(Offset reach) {
    return windowOffset(reach, sizeof...(Fields));
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t stagingOffset(Offset reach, std::size_t number) {
    return copiesOffset(reach) + kVectorBytes + (kTileCells * Cells::bytesWrittenBefore(number));
  }

  /// For any radius, also one that fits nowhere.
  static constexpr std::size_t sharedBytes(Offset reach, bool staged) {
    const auto bounded = [](std::size_t bytes) {
      return detail::roundUp(detail::minOf(bytes, kAddressableBytes), kBoxAlignment);
    };
    return (... + bounded(detail::windowBytes<typename Fields::Cell>({Tile::kX, Tile::kY, Tile::kZ},
                                                                     Fields::reachWithin(reach)))) +
           kVectorBytes + (staged ? kTileCells * Cells::kWritten : 0);
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
