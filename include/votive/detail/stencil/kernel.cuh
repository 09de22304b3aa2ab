// A block loads a window of each input, and computes one tile of the output from them.
#pragma once

#include <utility>
#include <votive/arch/scoped.cuh>
#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/stencil/inner_tiles.cuh>
#include <votive/detail/stencil/plan.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class Plan>
struct StencilOutput {
  using Out = typename Plan::Out;
  using Row = Bits<Plan::Patch::kX * sizeof(Out)>;  ///< of a patch

  PitchedSpan<Out, Plan::kRank> view;
  uint3 firstTile;  ///< of this launch
  bool staged;      ///< whether the view is aligned too little for whole Rows
};

/// nvcc may split a plain assignment into 4-byte stores.
template <std::size_t Bytes, std::size_t Alignment>
VOTIVE_DEVICE void storeInWords(void* global, Bits<Bytes, Alignment> bits) {
  using Word = Bits<Alignment>;
  struct Parts {
    Word words[Bytes / Alignment];
  };
  auto* to = static_cast<Word*>(global);
  for (const Word& word : detail::bitCast<Parts>(bits).words)
    scoped::storeWeak(to++, word, scoped::inGlobal);
}

/// `compute(at)` gives a cell of the tile at `origin`. It is asked only for cells inside the view.
template <class Plan, class Compute>
VOTIVE_DEVICE void computeTile(const StencilOutput<Plan>& out, Point<Plan::kRank> origin,
                               char* staging, Compute compute) {
  using Out = typename Plan::Out;
  using Row = typename StencilOutput<Plan>::Row;
  using Tile = typename Plan::Tile;
  using Patch = typename Plan::Patch;
  constexpr unsigned kAcross = Tile::kX / Patch::kX;
  constexpr unsigned kDown = Tile::kY / Patch::kY;
  constexpr unsigned kPatches = kAcross * kDown * (Tile::kZ / Patch::kZ);
  constexpr int kRows = Patch::kY * Patch::kZ;

  const auto extents = out.view.extents();
  const Offset end{
      static_cast<int>(detail::minOf(extents.x - origin.x, Tile::kX)),
      Plan::kRank < 2 ? 1 : static_cast<int>(detail::minOf(extents.y - origin.y, Tile::kY)),
      Plan::kRank < 3 ? 1 : static_cast<int>(detail::minOf(extents.z - origin.z, Tile::kZ))};
  const auto inGrid = [&](Offset at) {
    return out.view.address(origin.of(origin.x + at.x, origin.y + at.y, origin.z + at.z));
  };

  VOTIVE_UNROLL(1)
  for (unsigned patch = threadIdx.x; patch < kPatches; patch += kStencilThreads) {
    const Offset first{static_cast<int>(patch % kAcross) * Patch::kX,
                       static_cast<int>(patch / kAcross % kDown) * Patch::kY,
                       static_cast<int>(Plan::kRank < 3 ? 0 : patch / kAcross / kDown) * Patch::kZ};
    const auto cellOf = [&](int row, int x) {
      return Offset{first.x + x, first.y + (row % Patch::kY), first.z + (row / Patch::kY)};
    };
    const auto inside = [&](Offset at) { return at.x < end.x && at.y < end.y && at.z < end.z; };

    if (inside(cellOf(kRows - 1, Patch::kX - 1))) {
      // No store and no branch comes between the cells, so the compiler can merge their loads.
      struct {
        BitsOf<Out> cells[Patch::kX];
      } rows[kRows];
      VOTIVE_UNROLL(kRows * Patch::kX)
      for (int cell = 0; cell < kRows * Patch::kX; ++cell) {
        rows[cell / Patch::kX].cells[cell % Patch::kX] =
            detail::bitCast<BitsOf<Out>>(compute(cellOf(cell / Patch::kX, cell % Patch::kX)));
      }
      VOTIVE_UNROLL(kRows)
      for (int row = 0; row < kRows; ++row) {
        if (out.staged) {
          *reinterpret_cast<Row*>(Plan::Staging::cell(staging, cellOf(row, 0))) =
              detail::bitCast<Row>(rows[row]);
        } else {
          detail::storeInWords(inGrid(cellOf(row, 0)), detail::bitCast<Row>(rows[row]));
        }
      }
    } else if (inside(first)) {
      VOTIVE_UNROLL(1)
      for (int cell = 0; cell < kRows * Patch::kX; ++cell) {
        const Offset at = cellOf(cell / Patch::kX, cell % Patch::kX);
        if (inside(at))
          detail::overwrite(*(out.staged ? Plan::Staging::cell(staging, at) : inGrid(at)),
                            compute(at));
      }
    }
  }
}

template <class Layout, class Field, class Border>
VOTIVE_DEVICE void startWindow(char* window, const Field& field, Point<Field::kRank> origin,
                               const Border& border) {
  const BlockGroup block{threadIdx.x, kStencilThreads};
  if constexpr (Field::kCentre) {  // has no use for a constant, which may not convert
    WindowLoad<Layout, border::Ghost>::start(window, field.view, origin, {}, block);
  } else {
    WindowLoad<Layout, Border>::start(window, field.view, origin, border, block);
  }
}

template <class Plan, class Border, class Functor, std::size_t... Index, class... Fields>
VOTIVE_DEVICE void runStencil(const InnerTiles<Plan, Fields...>& inner,
                              const StencilOutput<Plan>& out, const Border& border,
                              Functor& functor, std::index_sequence<Index...> /*indices*/,
                              const Fields&... fields) {
  using Tile = typename Plan::Tile;
  static_assert(
      stl::is_invocable_v<Functor&, Window<typename Plan::template LayoutOf<Fields>>...>,
      "A stencil's functor takes one window for each input, as a template parameter or auto.");

  const uint3 tile{blockIdx.x, Plan::kRank < 2 ? 0 : out.firstTile.y + blockIdx.y,
                   Plan::kRank < 3 ? 0 : out.firstTile.z + blockIdx.z};
  const auto origin = Point<Plan::kRank>::of(1LL * tile.x * Tile::kX, 1LL * tile.y * Tile::kY,
                                             1LL * tile.z * Tile::kZ);
  char* const shared = dynamicShared<char>();
  char* const staging = shared + Plan::kStagingOffset;

  if (inner.has(tile)) {
    inner.load(tile, shared);
  } else {
    (detail::startWindow<typename Plan::template LayoutOf<Fields>>(shared + Plan::offsetOf(Index),
                                                                   fields, origin, border),
     ...);
    commitCopies();
    awaitCopies<0>();
    syncBlock();
  }

  detail::computeTile(out, origin, staging, [&](Offset at) {
    return static_cast<typename Plan::Out>(functor(Window<typename Plan::template LayoutOf<Fields>>(
        shared + Plan::offsetOf(Index), origin, at)...));
  });
  if (out.staged) {
    syncBlock();
    detail::storeTile<typename Plan::Staging>(staging, out.view, origin,
                                              {threadIdx.x, kStencilThreads});
  }
}

template <class Plan, class Border, class Functor, class... Fields>
__global__ void __launch_bounds__(kStencilThreads)
    stencilKernel(const VOTIVE_DETAIL_GRID_CONSTANT InnerTiles<Plan, Fields...> inner,
                  StencilOutput<Plan> out, Border border, Functor functor, Fields... fields) {
  detail::runStencil(inner, out, border, functor, std::index_sequence_for<Fields...>{}, fields...);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
