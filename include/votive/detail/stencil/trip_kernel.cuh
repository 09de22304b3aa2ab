// A block's march through the slices of its tile. See trip_plan.cuh.
#pragma once

#include <utility>
#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/stencil/pipeline.cuh>
#include <votive/detail/tile/tile_store.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Stores the cells of a thread's patch that its block is to write.
template <class Plan, class T>
class PatchWriter {
  using Place = PatchPlace<Plan>;
  using Vector = Bits<Plan::kPatchX * sizeof(T)>;

 public:
  VOTIVE_DEVICE PatchWriter(PitchedSpan<T, Plan::kRank> out, const Trip& trip, uint3 tile,
                            const Place& place, int firstSlice)
      : pitch_(Place::slicePitchOf(out)) {
    const Interval xs = trip.x.writtenBy(tile.x);
    const Interval ys = trip.y.writtenBy(tile.y);
    const bool whole = xs.has(place.firstX) && xs.has(place.firstX + Plan::kPatchX - 1) &&
                       Place::template rowsAlign<Vector>(out, place.firstX);
    VOTIVE_UNROLL(Plan::kPatchY)
    for (int y = 0; y < Plan::kPatchY; ++y) {
      rows_[y] = reinterpret_cast<char*>(
          out.address(Place::pointOf(place.firstX, place.firstY + y, firstSlice - 1)));
      if (!ys.has(place.firstY + y)) continue;
      vectors_ |= (whole ? 1U : 0U) << y;
      VOTIVE_UNROLL(Plan::kPatchX)
      for (int x = 0; x < Plan::kPatchX; ++x)
        cells_ |= !whole && xs.has(place.firstX + x) ? bitOf(x, y) : 0;
    }
  }

  /// Goes on to the next slice.
  template <class Patch>
  VOTIVE_DEVICE void write(const Patch& patch, bool wanted) {
    VOTIVE_UNROLL(Plan::kPatchY)
    for (int y = 0; y < Plan::kPatchY; ++y) {
      rows_[y] += pitch_;
      if (wanted && (vectors_ >> y & 1U) != 0)
        detail::storeInWords(rows_[y], detail::bitCast<Vector>(patch.rows[y]));
    }
    if (!wanted || cells_ == 0) return;
    VOTIVE_UNROLL(Plan::kPatchY * Plan::kPatchX)
    for (int cell = 0; cell < Plan::kPatchY * Plan::kPatchX; ++cell) {
      const int x = cell % Plan::kPatchX;
      const int y = cell / Plan::kPatchX;
      if ((cells_ & bitOf(x, y)) != 0)
        detail::storeInWords(rows_[y] + (x * int{sizeof(T)}), patch.rows[y].cells[x]);
    }
  }

 private:
  VOTIVE_DEVICE static unsigned bitOf(int x, int y) { return 1U << ((y * Plan::kPatchX) + x); }

  char* rows_[Plan::kPatchY]{};  ///< in the latest slice
  long long pitch_;
  unsigned vectors_ = 0;  ///< a bit for each row that goes as one
  unsigned cells_ = 0;    ///< a bit for each cell that goes alone
};

template <class Plan, class T, class Functor, class Grid, class... Fixed>
class March {
  static constexpr int kReach = Plan::kReachZ;
  static constexpr int kLag = Plan::kSteps * kReach;
  static constexpr bool kWalled = kReach != 0 && kIsWall<TripBorder<Plan, 2>>;
  static constexpr bool kWraps = stl::is_same_v<TripBorder<Plan, 2>, border::Wrap>;

 public:
  VOTIVE_DEVICE March(const Trip& trip, uint3 tile, const PatchPlace<Plan>& place,
                      PitchedSpan<T, Plan::kRank> out, Functor& functor)
      : trip_(trip),
        place_(place),
        writer_(out, trip, tile, place, trip.z.writtenBy(tile.z).begin - (2 * kLag)),
        functor_(functor),
        written_(trip.z.writtenBy(tile.z)),
        first_(written_.begin - kLag),
        next_(kWraps ? sourceOf(first_) : first_) {}

  VOTIVE_DEVICE void run(Pipeline<Plan, Grid> grid, Pipeline<Plan, Fixed>... fixed) {
    VOTIVE_UNROLL(1)
    for (int slot = 0; slot < Plan::kAhead; ++slot) requestNext(grid, fixed...);

    if constexpr (kReach != 0) {
      awaitCopies<Plan::kAhead - 1>();
      grid.prime();
      (fixed.prime(), ...);
    }

    VOTIVE_UNROLL(1)
    for (int z = first_; z < written_.end + kLag; z += Plan::kPeriod) {
      if constexpr (kWalled) {
        VOTIVE_UNROLL(1)
        for (; z > kLag && z + Plan::kPeriod <= minOf(written_.end + kLag, trip_.z.extent);
             z += Plan::kPeriod)
          advance<false>(z, grid, fixed...);
        if (z == written_.end + kLag) break;
      }
      advance<kWalled>(z, grid, fixed...);
    }
    awaitCopies<0>();
  }

 private:
  VOTIVE_DEVICE int sourceOf(int z) const { return trip_.z.source<TripBorder<Plan, 2>>(z); }

  template <class... Pipelines>
  VOTIVE_DEVICE void requestNext(const Pipelines&... pipelines) {
    const int source = kWraps ? next_ : sourceOf(next_);
    (pipelines.request(slot_, source), ...);
    commitCopies();
    next_ = kWraps && next_ + 1 == trip_.z.extent ? 0 : next_ + 1;
    slot_ = slot_ + 1 == Plan::kAhead ? 0 : slot_ + 1;
  }

  /// Takes in a period of slices from `z` on. Each step lags the radius behind the one before it.
  template <bool NearWall>
  VOTIVE_DEVICE void advance(int z, Pipeline<Plan, Grid>& grid, Pipeline<Plan, Fixed>&... fixed) {
    VOTIVE_UNROLL(Plan::kPeriod)
    for (int turn = 0; turn < Plan::kPeriod; ++turn, ++z) {
      awaitCopies<Plan::kAhead - 1>();
      grid.receive(slot_);
      (fixed.receive(slot_), ...);
      if constexpr (Plan::kRank > 1) requestNext(grid, fixed...);

      VOTIVE_UNROLL(kReach == 0 ? 1 : Plan::kSteps)
      for (int step = 0; step < Plan::kSteps; ++step) {
        const int newest = z - (step * kReach);
        grid.push(step);
        (fixed.push(step), ...);
        if constexpr (NearWall) {
          grid.meetWalls(step, newest);
          (fixed.meetWalls(step, newest), ...);
        }
        compute(step, newest - kReach, grid, fixed...);
      }
      writer_.write(grid.passing, written_.has(z - kLag));
    }
  }

  VOTIVE_DEVICE void compute(int step, int z, Pipeline<Plan, Grid>& grid,
                             Pipeline<Plan, Fixed>&... fixed) {
    const Offset reach{Plan::R::kX, Plan::R::kY, Plan::R::kZ};
    const int source = sourceOf(z);
    grid.forEachCell([&](int x, int y) {
      const auto at = place_.pointOf(place_.xs[x], place_.ys[y], source);
      grid.passing.rows[y].cells[x] = detail::bitCast<BitsOf<T>>(static_cast<T>(
          detail::callStencil(functor_, detail::windowAt<Grid>(at, reach, grid.around(step, x, y)),
                              detail::windowAt<Fixed>(at, reach, fixed.around(step, x, y))...)));
    });
  }

  const Trip& trip_;
  const PatchPlace<Plan>& place_;
  PatchWriter<Plan, T> writer_;
  Functor& functor_;
  Interval written_;
  int first_;  ///< the first slice that is loaded
  int next_;   ///< the next to request
  int slot_ = 0;
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class Plan, class T, class Functor, std::size_t... Number, class... Fields>
VOTIVE_DEVICE void runTrip(const Trip& trip, PitchedSpan<T, Plan::kRank> out,
                           const typename Plan::Border& border, Functor& functor,
                           std::index_sequence<Number...> /*numbers*/, const Fields&... fields) {
  const uint3 tile{blockIdx.x % trip.x.tiles, Plan::kRank < 3 ? 0 : blockIdx.x / trip.x.tiles,
                   blockIdx.y};
  const PatchPlace<Plan> place(trip, tile);
  char* const shared = dynamicShared<char>();
  March<Plan, T, Functor, Fields...>(trip, tile, place, out, functor)
      .run(Pipeline<Plan, Fields>(fields, trip, place, border,
                                  shared + Plan::sharedBytesBefore(Number))...);
}

template <class Plan, class T, class Functor, class... Fields>
__global__ void __launch_bounds__(Plan::kThreads, 1)
    tripKernel(Trip trip, PitchedSpan<T, Plan::kRank> out, typename Plan::Border border,
               Functor functor, Fields... fields) {
  detail::runTrip<Plan>(trip, out, border, functor, std::index_sequence_for<Fields...>{},
                        fields...);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
