// The host's side of `stencilSteps`: dividing the steps into trips, and launching those.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <votive/detail/runtime/kernel_footprint.cuh>
#include <votive/detail/stencil/dispatch.cuh>
#include <votive/detail/stencil/trip_kernel.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

#ifdef X_TUNE
inline int xWaves = 0;
#endif

/// Cuts the march into stretches. More of them fill the GPU, but each starts with `overlap` slices
/// that only prime its steps.
inline int stretchFor(int length, int overlap, std::size_t tiles, std::size_t residentBlocks) {
  constexpr std::size_t kMostStretches = 65535;
  const auto slices = static_cast<std::size_t>(length);
  std::size_t best = slices;
  std::size_t least = kMaxSize;
  for (std::size_t waves = 1; waves <= 8; ++waves) {
#ifdef X_TUNE
    if (xWaves != 0 && waves != xWaves) continue;
#endif
    const std::size_t count = minOf(maxOf(waves * residentBlocks / tiles, 1), kMostStretches);
    const std::size_t stretch = ceilDiv(slices, count);
    const std::size_t time = ceilDiv(tiles * ceilDiv(slices, stretch), residentBlocks) *
                             (stretch + static_cast<std::size_t>(overlap));
    if (time < least) {
      least = time;
      best = stretch;
    }
  }
  return static_cast<int>(best);
}

/// A trip of `steps` that leaves the ghost cells for `later` ones, if its tiles can cover the grid.
template <class Plan>
std::optional<Trip> tripFor(Extents<Plan::kRank> extents, int steps, long long later,
                            std::size_t residentBlocks) {
  const long long sides[] = {extents.x, extents.y, extents.z};
  const Offset reach{Plan::R::kX, Plan::R::kY, Plan::R::kZ};
  const Offset ghosts = detail::ghostsWithin<typename Plan::Border>(reach);
  Trip trip{{}, {}, {}, steps};
  const auto describe = [&](TripAxis& axis, int number, bool walled) {
    const int along = gridAxisOf(number, Plan::kRank);
    if (along < 0) return true;
    if (sides[along] > (1 << 30) || (walled && sides[along] <= reach.along(along))) return false;
    axis.extent = static_cast<int>(sides[along]);
    axis.ghosts = static_cast<int>(later * ghosts.along(along));
    axis.halo = axis.reach = steps * reach.along(along);
    axis.walled = walled && number != 2;  // a slice is its own patch
    return true;
  };
  if (!describe(trip.x, 0, kIsWall<TripBorder<Plan, 0>>) ||
      !describe(trip.y, 1, kIsWall<TripBorder<Plan, 1>>) ||
      !describe(trip.z, 2, kIsWall<TripBorder<Plan, 2>>))
    return std::nullopt;

  trip.x.halo = (trip.x.reach + Plan::kPatchX - 1) / Plan::kPatchX * Plan::kPatchX;
  if (!trip.x.cover(Plan::kTileX, Plan::kPatchX) || !trip.y.cover(Plan::kTileY, Plan::kPatchY))
    return std::nullopt;
  const std::size_t tiles = std::size_t{trip.x.tiles} * trip.y.tiles;
  if (tiles > (1 << 30)) return std::nullopt;
  const int overlap = 2 * trip.z.reach;
  trip.z.cover(
      overlap + stretchFor(trip.z.extent + (2 * trip.z.ghosts), overlap, tiles, residentBlocks), 1);
  return trip;
}

/// With the cells within `by` of it.
template <class T, int Rank>
PitchedSpan<T, Rank> grownBy(PitchedSpan<T, Rank> view, Offset by) {
  const auto [x, y, z] = view.extents();
  return {view.address(Point<Rank>::of(-by.x, -by.y, -by.z)),
          Extents<Rank>::of(x + (2LL * by.x), y + (2LL * by.y), z + (2LL * by.z)),
          view.pitchBytes(), view.planePitchBytes()};
}

struct CopyCell {
  template <class AnyWindow>
  VOTIVE_DEVICE auto operator()(AnyWindow at) const {
    return detail::callWithOffsets<AnyWindow::kRank>(at, {});
  }
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class T, int Rank>
void copyGrid(PitchedSpan<T, Rank> from, PitchedSpan<T, Rank> to, cudaStream_t stream) {
  const auto gapless = [](PitchedSpan<T, Rank> view) {
    return (view.height() == 1 || view.pitchBytes() == view.width() * sizeof(T)) &&
           (view.depth() == 1 || view.planePitchBytes() == view.width() * view.height() * sizeof(T));
  };
  if (gapless(from) && gapless(to)) {
    detail::copyOnStream(kStencilSteps, to.data(), from.data(),
                         detail::cellsOf(to.extents()).count() * sizeof(T), stream);
  } else {
    detail::launchDirect(detail::taskOf(to.extents(), Point<Rank>::of(0, 0, 0), Radius<0>{},
                                        border::Ghost{}, detail::outputsOf(to)),
                         CopyCell{}, stream, detail::fieldOf(from));
  }
}

/// For grids that have been checked, and are not empty.
template <int MostSteps, class T, int Rank, class Radius, class Border, class Functor,
          class... Fixed>
class StepRunner {
  using View = PitchedSpan<T, Rank>;
  using Grid = Field<T, Rank, false>;
  using Plan = TripPlan<Rank, std::conditional_t<kIsStaticRadius<Radius>, Radius, votive::Radius<0>>,
                        Border, Grid, Fixed...>;

 public:
  static constexpr int kMostSteps =
      kIsStaticRadius<Radius> ? maxOf(minOf(Plan::kSteps, MostSteps), 1) : 1;

  StepRunner(Radius radius, const Border& border, const Functor& functor, cudaStream_t stream)
      : radius_(radius), border_(border), functor_(functor), stream_(stream) {
    if constexpr (kMostSteps > 1) {
      footprint_ = detail::footprintOf(
          kStencilSteps, reinterpret_cast<const void*>(tripKernel<Plan, T, Functor, Grid, Fixed...>),
          Plan::kThreads, Plan::kSharedBytes);
    }
  }

  /// The most steps for which a trip beats single ones.
  int stepsPerTrip([[maybe_unused]] View grid) const {
#ifdef X_TUNE
    printf("[%zu blocks, %zu local, %d steps] ", footprint_.residentBlocks, footprint_.localBytes, kMostSteps);
#endif
    return kMostSteps;
  }

  void run(View grid, View spare, long long steps, int perTrip, const Fixed&... fixed) const {
    // An even number of trips ends in `grid`.
    long long trips = (steps / perTrip) + (steps % perTrip != 0 ? 1 : 0);
    if (trips % 2 != 0 && trips < steps) ++trips;
    View from = grid;
    View to = spare;
    for (; steps > 0; std::swap(from, to)) {
      // Full trips are the fastest, so only the last two share what is left.
      --trips;
      const long long wanted = trips == 1 ? (steps + 1) / 2 : steps - detail::maxOf(trips, 0);
      const auto count = static_cast<int>(detail::minOf(wanted, perTrip));
      if (count > 1 && tryTrip(from, to, count, steps - count, fixed...)) {
        steps -= count;
      } else {
        step(from, to, --steps, fixed...);
      }
    }
    if (from.data() != grid.data()) detail::copyGrid(from, grid, stream_);
  }

 private:
  bool tryTrip([[maybe_unused]] View from, [[maybe_unused]] View to, [[maybe_unused]] int steps,
               [[maybe_unused]] long long later, [[maybe_unused]] const Fixed&... fixed) const {
    if constexpr (kMostSteps > 1) {
      if (const auto trip =
              detail::tripFor<Plan>(to.extents(), steps, later, footprint_.residentBlocks)) {
        votive::launch({{std::size_t{trip->x.tiles} * trip->y.tiles, trip->z.tiles}, Plan::kThreads,
                        Plan::kSharedBytes, stream_},
                       tripKernel<Plan, T, Functor, Grid, Fixed...>, *trip, to, border_, functor_,
                       Grid{from}, fixed...);
        return true;
      }
    }
    return false;
  }

  /// It also computes the ghost cells that `later` steps need.
  void step(View from, View to, long long later, const Fixed&... fixed) const {
    const Offset each = detail::ghostsWithin<Border>(detail::reachOf<Rank>(radius_));
    const Offset by{static_cast<int>(later * each.x), static_cast<int>(later * each.y),
                    static_cast<int>(later * each.z)};
    const View out = detail::grownBy(to, by);
    detail::launchStencil<PlannedShape>(
        kStencilSteps,
        detail::taskOf(out.extents(), Point<Rank>::of(-by.x, -by.y, -by.z), radius_, border_,
                       detail::outputsOf(out)),
        functor_, stream_, Grid{detail::grownBy(from, by)}, Fixed{detail::grownBy(fixed.view, by)}...);
  }

  Radius radius_;
  const Border& border_;
  const Functor& functor_;
  cudaStream_t stream_;
  KernelFootprint footprint_{};
};

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
