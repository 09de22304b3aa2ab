// The host's side of `stencil`: checking its grids, and launching its kernel.
#pragma once

#include <string>
#include <type_traits>
#include <votive/detail/dispatch/grid_operands.cuh>
#include <votive/detail/stencil/kernel.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr const char* kStencil = "votive::stencil";

/// `beyond` is how far outside the view the input is read.
inline void checkStencilInput(const GridOperand& in, bool centre, Offset beyond,
                              const GridOperand& out, cudaStream_t stream) {
  checkExtents(kStencil, in, out);
  if (out.empty()) return;
  checkUsable(kStencil, in, stream);
  const GridOperand read = in.grown(beyond);
  if ((in.rank >= 2 && read.rowBytes() > in.pitch) ||
      (in.rank == 3 && read.rowEnd(read.height() - 1) - read.rowStart(0) > in.planePitch)) {
    throw Error(kStencil,
                "`" + in.name +
                    "` has no room for ghost cells between its rows or planes. "
                    "Make it a subspan of the whole array, or give it that array's pitches");
  }
  if (overlap(read, out) && !(centre && sameCells(in, out))) {
    throw Error(kStencil, "`" + in.name +
                              "` overlaps `out`. Write to other memory; only a centre() "
                              "input may be the output, cell for cell");
  }
}

template <class Radius, class Border, class Out, int Rank, class... Fields>
void checkStencil(PitchedSpan<Out, Rank> out, cudaStream_t stream, const Fields&... fields) {
  static_assert(((Fields::kRank == Rank) && ...),
                "A stencil's inputs have its output's dimensions.");
  using R = Reach<Rank, Radius>;
  const Offset ghosts =
      std::is_same_v<Border, border::Ghost> ? Offset{R::kX, R::kY, R::kZ} : Offset{};

  const GridOperand written = detail::gridOperandOf("out", out);
  checkExtents(kStencil, written, written);
  if (!out.empty()) checkUsable(kStencil, written, stream);

  int number = 0;
  const auto name = [&] {
    return sizeof...(Fields) == 1 ? "in" : "input " + std::to_string(++number);
  };
  (detail::checkStencilInput(detail::gridOperandOf(name(), fields.view), Fields::kCentre,
                             Fields::kCentre ? Offset{} : ghosts, written, stream),
   ...);
}

template <class Plan>
std::size_t checkedSharedBytes(bool staged) {
  const std::size_t bytes = Plan::kStagingOffset + (staged ? Plan::Staging::kBytes : 0);
  if (bytes > mostSharedBytes(kStencil)) {
    using Tile = typename Plan::Tile;
    throw Error(kStencil, "a tile of " + detail::describe({Tile::kX, Tile::kY, Tile::kZ}) +
                              " needs " + std::to_string(bytes) +
                              " bytes of shared memory with its halo, and a block has at most " +
                              std::to_string(mostSharedBytes(kStencil)) +
                              ". Take a smaller radius or tile");
  }
  return bytes;
}

template <class Plan, class Border, class Functor, class... Fields>
void launchStencil(PitchedSpan<typename Plan::Out, Plan::kRank> out, const Border& border,
                   const Functor& functor, cudaStream_t stream, const Fields&... fields) {
  using Tile = typename Plan::Tile;
  using Output = StencilOutput<Plan>;
  const bool staged = !Plan::Staging::rowsAlignTo(alignof(typename Output::Row), out, 0);
  const std::size_t bytes = checkedSharedBytes<Plan>(staged);

  using Inner = InnerTiles<Plan, Fields...>;
  const auto kernel = stencilKernel<Plan, Border, Functor, Fields...>;
  Inner inner;
  if constexpr (Inner::kPossible) {
    if (architectureOf(kStencil, reinterpret_cast<const void*>(kernel)) >= kTensorCopyArch) {
      inner = Inner(std::is_same_v<Border, border::Ghost>, fields...);
    }
  }

  constexpr unsigned kMostBlocks = 65535;  // of one launch, along y and z
  const std::size_t down = detail::ceilDiv(out.height(), Tile::kY);
  const std::size_t deep = detail::ceilDiv(out.depth(), Tile::kZ);
  for (unsigned z = 0; z < deep; z += kMostBlocks) {
    for (unsigned y = 0; y < down; y += kMostBlocks) {
      const LaunchShape grid(detail::ceilDiv(out.width(), Tile::kX), minOf(down - y, kMostBlocks),
                             minOf(deep - z, kMostBlocks));
      votive::launch({grid, kStencilThreads, bytes, stream}, kernel, inner,
                     Output{out, {0, y, z}, staged}, border, functor, fields...);
    }
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
