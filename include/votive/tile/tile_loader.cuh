#pragma once

#include <votive/core/pitched_span.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/tile/loader_shape.cuh>
#include <votive/detail/tile/tile_store.cuh>
#include <votive/detail/tile/window_load.cuh>
#include <votive/tile/border.cuh>
#include <votive/tile/planner.cuh>
#include <votive/tile/shapes.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A tile of a grid in shared memory, with a halo of `Radius` around it, corners included.
///
///     using Tile = votive::TileLoader<float, 2, votive::Radius<1>, votive::TileShape<128, 16>>;
///     __shared__ Tile::TempStorage storage;
///     const Tile tile(storage);
///     tile.load(image, {x0, y0}, votive::border::clamp);
///     float slope = tile(x + 1, y) - tile(x - 1, y);
///
/// Every thread of a block of any shape makes each call but `()`, with the same arguments. Rows go
/// 16 bytes at a time if the view's pitches and the origin's address are multiples of 16. Without a
/// `Shape`, the planner picks a tile that fits in 24 KiB with its halo, or else the smallest.
template <class T, int Rank, class Radius, class Shape = PlannedShape>
class TileLoader {
  using Layout =
      detail::TileLayout<T, Rank, typename detail::ShapeOfLoader<T, Rank, Radius, Shape>::Type>;
  using Tile = typename Layout::Tile;  // through the layout, so that its checks come first
  using R = detail::Reach<Rank, Radius>;

 public:
  static constexpr int kWidth = Tile::kX;
  static constexpr int kHeight = Tile::kY;
  static constexpr int kDepth = Tile::kZ;

  /// Place it in shared memory. It needs no initialisation. It holds the tile and its halo, whose
  /// ends along x are widened to multiples of 16 bytes. Above 48 KiB, take it from dynamicShared.
  /// Above 227 KiB it does not compile.
  struct alignas(detail::kVectorBytes) TempStorage {
    char bytes[detail::FitsSharedMemory<detail::windowBytes<T>({kWidth, kHeight, kDepth},
                                                               {R::kX, R::kY, R::kZ})>::kBytes];
  };

  VOTIVE_DEVICE explicit TileLoader(TempStorage& storage) : window_(storage.bytes) {}

  /// Loads the tile whose first cell is `origin` of a view of global memory. It may hang over the
  /// view's edges; cells that are further than the radius from the view then hold garbage. `origin`
  /// may lie up to 2^56 bytes outside. VOTIVE_CHECKS reports a negative extent or misaligned rows.
  template <class Border>
  VOTIVE_DEVICE void load(PitchedSpan<const T, Rank> view, Point<Rank> origin,
                          Border border) const {
    start(view, origin, border);
    wait();
  }

  /// The first half of a load. It passes a barrier, so the block is done with the last tile.
  template <class Border>
  VOTIVE_DEVICE void start(PitchedSpan<const T, Rank> view, Point<Rank> origin,
                           Border border) const {
    expectUsable(view);
    detail::collectiveBarrier();
    if (!view.empty())
      detail::WindowLoad<Layout, Border>::start(layout(), window_, view, origin, border,
                                                detail::BlockGroup());
    detail::commitCopies();
  }

  /// The second half. It waits for every load that the block has started, but for the `Later`
  /// latest.
  template <int Later = 0>
  VOTIVE_DEVICE void wait() const {
    static_assert(Later >= 0, "wait<Later> takes the number of loads that may stay in flight.");
    detail::awaitCopies<Later>();
    detail::collectiveBarrier();
  }

  /// The cell at an offset from the origin, from minus the radius to the tile's side plus the
  /// radius.
  template <class... Integers>
  VOTIVE_DEVICE T& operator()(Integers... indices) const {
    const detail::Offset at = detail::offsetOf<Rank>(indices...);
    expectInWindow("x", at.x, kWidth, R::kX);
    expectInWindow("y", at.y, kHeight, R::kY);
    expectInWindow("z", at.z, kDepth, R::kZ);
    return *layout().cell(window_, at);
  }

  /// Writes the tile without its halo to `origin` of a view, as far as it lies inside. It passes a
  /// barrier before and after.
  VOTIVE_DEVICE void store(PitchedSpan<T, Rank> view, Point<Rank> origin) const {
    expectUsable(view);
    detail::collectiveBarrier();
    detail::TileStore<Layout>::run(layout(), window_, view, origin, detail::BlockGroup());
    detail::collectiveBarrier();
  }

 private:
  VOTIVE_DEVICE static constexpr Layout layout() { return Layout({R::kX, R::kY, R::kZ}); }

  VOTIVE_DEVICE static void expectUsable(PitchedSpan<const T, Rank> view) {
    const auto [x, y, z] = view.extents();
    const long long least = detail::minOf(x, detail::minOf(y, z));
    detail::expect(least >= 0, "a view's extents must not be negative", {"extent", least},
                   {"least", 0});
    detail::expect(Layout::rowsAlignTo(alignof(T), view, 0),
                   "a view's rows must be aligned as its cells are", {"pitch", view.pitchBytes()},
                   {"alignment", alignof(T)});
  }

  VOTIVE_DEVICE static void expectInWindow(const char* axis, int index, int side, int reach) {
    detail::expect(index >= -reach && index < side + reach, "cell outside the tile and its halo",
                   {axis, index}, {"limit", index < 0 ? -reach : side + reach - 1});
  }

  char* window_;
};

VOTIVE_END_NAMESPACE
