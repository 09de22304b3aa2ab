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

/// The tiles of a trip that leaves the ghost cells for `later` steps, if they can cover a slice.
/// Its march is not cut into stretches yet.
template <class Plan>
std::optional<Trip> tilesOfTrip(Extents<Plan::kRank> extents, long long later) {
  const long long sides[] = {extents.x, extents.y, extents.z};
  const Offset reach{Plan::R::kX, Plan::R::kY, Plan::R::kZ};
  const Offset ghosts = detail::ghostsWithin<typename Plan::Border>(reach);
  Trip trip;
  const auto describe = [&](TripAxis& axis, int number, bool walled) {
    const int along = detail::gridAxisOf(number, Plan::kRank);
    if (along < 0) return true;
    if (sides[along] > (1 << 30) || (walled && sides[along] <= reach.along(along))) return false;
    axis.extent = static_cast<int>(sides[along]);
    axis.ghosts = static_cast<int>(later * ghosts.along(along));
    axis.halo = axis.reach = Plan::kSteps * reach.along(along);
    axis.walled = walled && number != 2;  // any stretch of whole slices will do
    return true;
  };
  if (!describe(trip.x, 0, kIsWall<TripBorder<Plan, 0>>) ||
      !describe(trip.y, 1, kIsWall<TripBorder<Plan, 1>>) ||
      !describe(trip.z, 2, kIsWall<TripBorder<Plan, 2>>))
    return std::nullopt;

  trip.x.halo = (trip.x.reach + Plan::kPatchX - 1) / Plan::kPatchX * Plan::kPatchX;
  if (!trip.x.cover(Plan::kTileX, Plan::kPatchX) || !trip.y.cover(Plan::kTileY, Plan::kPatchY) ||
      trip.tiles() > (1 << 30))
    return std::nullopt;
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
           (view.depth() == 1 ||
            view.planePitchBytes() == view.width() * view.height() * sizeof(T));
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

/// Launches trips of one length.
template <class Plan, class T, class Functor, class... Fields>
class Trips {
 public:
  static constexpr int kSteps = Plan::kSteps;

  using View = PitchedSpan<T, Plan::kRank>;

  /// The time of one, by the model. Infinite if there can be none.
  double plan([[maybe_unused]] View grid, [[maybe_unused]] long long later) {
    if constexpr (kSteps > 1) {
      const std::optional<Trip> trip = detail::tilesOfTrip<Plan>(grid.extents(), later);
      if (!trip || !detail::fitsInBlock(kStencilSteps, Plan::kSharedBytes)) return kNever;
      const KernelFootprint footprint = detail::footprintOf(
          kStencilSteps, reinterpret_cast<const void*>(tripKernel<Plan, T, Functor, Fields...>),
          Plan::kThreads, Plan::kSharedBytes);
      if (footprint.residentBlocks == 0) return kNever;
      const Stretches best = detail::bestStretches(
          {detail::cellsOf(grid.extents()).count(), trip->tiles(),
           std::size_t{Plan::kTileX} * Plan::kTileY, slicesOf(*trip), kSteps,
           static_cast<std::size_t>(trip->z.reach), Plan::kThreads, footprint.residentBlocks,
           multiprocessors(kStencilSteps)},
          detail::workOf<T, Fields...>(Offset{Plan::R::kX, Plan::R::kY, Plan::R::kZ}));
      stretches_ = best.count;
      return best.time * (footprint.localBytes > kMostLocalBytes ? kSlowdownInMemory : 1);
    }
    return kNever;
  }

  /// After `plan` has found a time for at least as many `later` steps.
  void launch([[maybe_unused]] View to, [[maybe_unused]] long long later,
              [[maybe_unused]] const typename Plan::Border& border,
              [[maybe_unused]] const Functor& functor, [[maybe_unused]] cudaStream_t stream,
              [[maybe_unused]] const Fields&... fields) const {
    if constexpr (kSteps > 1) {
      Trip trip = detail::tilesOfTrip<Plan>(to.extents(), later).value_or(Trip{});
      trip.z.cover((2 * trip.z.halo) + static_cast<int>(ceilDiv(slicesOf(trip), stretches_)), 1);
      votive::launch({{trip.tiles(), trip.z.tiles}, Plan::kThreads, Plan::kSharedBytes, stream},
                     tripKernel<Plan, T, Functor, Fields...>, trip, to, border, functor, fields...);
    }
  }

 private:
  /// A few spills do no harm. More mean that the slices are not in registers.
  static constexpr std::size_t kMostLocalBytes = 64;
  static constexpr double kSlowdownInMemory = 50;

  static std::size_t slicesOf(const Trip& trip) {
    return static_cast<std::size_t>(trip.z.extent) + (2 * static_cast<std::size_t>(trip.z.ghosts));
  }

  std::size_t stretches_ = 1;
};

/// Takes the steps in long trips, then in trips half as long, and then singly. The grids have been
/// checked, and are not empty.
template <int MostSteps, class T, int Rank, class Radius, class Border, class Functor,
          class... Fixed>
class StepRunner {
  using View = PitchedSpan<T, Rank>;
  using Grid = Field<T, Rank, false>;
  using Known = std::conditional_t<kIsStaticRadius<Radius>, Radius, votive::Radius<0>>;

  template <int Most>
  using TripsOf =
      Trips<TripPlan<Most, Rank, Known, Border, Grid, Fixed...>, T, Functor, Grid, Fixed...>;

  using Long = TripsOf<(kIsStaticRadius<Radius> ? MostSteps : 1)>;
  using Short = TripsOf<Long::kSteps / 2>;

 public:
  StepRunner(View grid, View spare, long long steps, Radius radius, const Border& border,
             const Functor& functor, cudaStream_t stream)
      : grid_(grid),
        spare_(spare),
        steps_(steps),
        radius_(radius),
        border_(border),
        functor_(functor),
        stream_(stream) {}

  /// The model's times for each kind of launch.
  StepTimes plan() {
    const auto timeOf = [&](auto& trips) {
      return steps_ < trips.kSteps ? kNever : trips.plan(grid_, steps_ - trips.kSteps);
    };
    const StencilWork work = detail::workOf<T, Grid, Fixed...>(detail::reachOf<Rank>(radius_));
    const std::size_t cells = detail::cellsOf(grid_.extents()).count();
    return {{Long::kSteps, timeOf(long_)},
            {Short::kSteps, timeOf(short_)},
            detail::singleStepTime(cells, work),
            detail::singleStepTime(cells, {2 * sizeof(T), 1, 1})};
  }

  /// After `plan`, with its times or any others that are infinite where those are.
  void run(const StepTimes& times, const Fixed&... fixed) const {
    const Schedule schedule = detail::scheduleOf(steps_, times);
    View from = grid_;
    View to = spare_;
    long long left = steps_;
    const auto take = [&](const auto& trips, long long count) {
      for (; count > 0; --count) {
        left -= trips.kSteps;
        trips.launch(to, left, border_, functor_, stream_, Grid{from}, fixed...);
        std::swap(from, to);
      }
    };
    take(long_, schedule.longTrips);
    take(short_, schedule.shortTrips);
    for (; left > 0; std::swap(from, to)) step(from, to, --left, fixed...);
    if (from.data() != grid_.data()) detail::copyGrid(from, grid_, stream_);
  }

 private:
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
        functor_, stream_, Grid{detail::grownBy(from, by)},
        Fixed{detail::grownBy(fixed.view, by)}...);
  }

  View grid_, spare_;
  long long steps_;
  Radius radius_;
  const Border& border_;
  const Functor& functor_;
  cudaStream_t stream_;
  Long long_;
  Short short_;
};

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
