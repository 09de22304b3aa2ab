// The shapes of one stencil's kernel: its tile, a thread's patch of that, and its shared memory.
#pragma once

#include <algorithm>
#include <votive/detail/arch/tensor_copy.cuh>
#include <votive/detail/stencil/fields.cuh>
#include <votive/tile/tile_loader.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Few, so that what each thread spends before its first patch counts for little.
inline constexpr unsigned kStencilThreads = 128;

template <class Out, int GridRank, class Radius, class... Fields>
struct StencilCells {
  static constexpr std::size_t kWidest = std::max({sizeof(Out), sizeof(typename Fields::Cell)...});

  /// A thread computes a patch at once, so that it loads a neighbour only once for all who use it.
  /// A row of it is about one vector.
  using Patch = TileShape<kWidest <= 2   ? 8
                          : kWidest <= 4 ? 4
                          : kWidest <= 8 ? 2
                                         : 1,
                          GridRank == 1   ? 1
                          : GridRank == 2 ? 4
                                          : 2,
                          GridRank == 3 ? 2 : 1>;

  /// Tiles that are a multiple of this wide start on a vector in every grid that does.
  static constexpr std::size_t kStep =
      std::max({std::size_t{Patch::kX}, kVectorCells<Out>, kVectorCells<typename Fields::Cell>...});

  static constexpr std::size_t sharedBytes(Cells tile) {
    return (tile.count() * sizeof(Out)) +
           (... +
            (windowOf<typename Fields::Cell, GridRank, typename Fields::template Halo<Radius>>(tile)
                 .count() *
             sizeof(typename Fields::Cell)));
  }

  /// The planner knows of one input. It gets less room until they all fit where any GPU has it.
  static constexpr Cells planned() {
    using Widest = Bits<kWidest>;
    constexpr std::size_t kRoom = (48 << 10) - ((sizeof...(Fields) + 1) * kBoxAlignment);
    constexpr Cells kLeast{kStep, Patch::kY, Patch::kZ};
    for (std::size_t room = kRoom;;) {
      const Cells tile = plannedTile<Widest, GridRank, Radius>(room, kStencilThreads, kLeast);
      if (sharedBytes(tile) <= kRoom || tile.count() == kLeast.count()) return tile;
      room = (windowOf<Widest, GridRank, Radius>(tile).count() * kWidest) * 3 / 4;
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

template <class Shape, class OutCell, int GridRank, class Radius, class... Fields>
struct StencilPlan {
  using Cells = StencilCells<OutCell, GridRank, Radius, Fields...>;
  using Out = OutCell;
  using Patch = typename Cells::Patch;
  using Tile = typename ShapeOfStencil<Cells, Shape>::Type;

  static_assert(Tile::kX % Cells::kStep == 0 && Tile::kY % Patch::kY == 0 &&
                    Tile::kZ % Patch::kZ == 0,
                "A stencil's tile is made of whole vectors and patches. A width that is a multiple "
                "of 16, and other sides that are multiples of 4, always are.");

  static constexpr int kRank = GridRank;

  template <class Field>
  using LayoutOf =
      TileLayout<typename Field::Cell, GridRank, typename Field::template Halo<Radius>, Tile>;

  /// For outputs whose rows are not aligned, which go through shared memory.
  using Staging = TileLayout<Out, GridRank, votive::Radius<0>, Tile>;

  /// Where in shared memory input number `index` has its window.
  VOTIVE_HOST_DEVICE static constexpr std::size_t offsetOf(std::size_t index) {
    std::size_t before = 0;
    std::size_t offset = 0;
    ((offset += before++ < index ? detail::roundUp(LayoutOf<Fields>::kBytes, kBoxAlignment) : 0),
     ...);
    return offset;
  }

  static constexpr std::size_t kCopiesOffset = offsetOf(sizeof...(Fields));
  static constexpr std::size_t kStagingOffset = kCopiesOffset + kVectorBytes;
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
