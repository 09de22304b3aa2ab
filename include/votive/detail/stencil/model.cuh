// Estimates by which the stencil calls choose their kernels. Times are in picoseconds, fitted to an
// H200. Only their ratios matter, and those change little between chips.
#pragma once

#include <algorithm>
#include <limits>
#include <votive/detail/stencil/direct_kernel.cuh>
#include <votive/runtime/backend.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// A simulated launch costs nothing beside its threads, so idle ones never pay there.
inline constexpr double kLaunchTime = kSimulated ? 0 : 3e6;

inline constexpr double kByteTime = 0.26;  ///< read or written

inline double windowCells(Offset reach) {
  return ((2.0 * reach.x) + 1) * ((2.0 * reach.y) + 1) * ((2.0 * reach.z) + 1);
}

/// A tile takes its time however little of it lies in the grid, and the first take a while to load.
inline double tiledTime(Cells grid, Cells tile, int rank, bool aligned) {
  const Cells covered{roundUp(grid.x, tile.x), roundUp(grid.y, tile.y), roundUp(grid.z, tile.z)};
  const double each = rank == 3 ? (aligned ? 2.5 : 3.3) : (aligned ? 1 : 2.2);
  return (aligned ? 4e6 : 6e6) + (each * static_cast<double>(covered.count()));
}

/// Loops that are not `unrolled` find the border anew for each neighbour.
inline double directTime(Cells grid, Offset reach, std::size_t cellBytes, std::size_t tall,
                         bool unrolled) {
  const DirectMode mode = directModeOf(grid, reach, tall);
  const double slowdown = !unrolled || mode == DirectMode::singly ? 6
                          : mode == DirectMode::apart             ? 1.3
                          : cellBytes <= 2                        ? 0.4
                                                                  : 1;
  return slowdown * (2 + (windowCells(reach) / 10)) * static_cast<double>(grid.count());
}

/// Of one step on one cell.
struct StencilWork {
  std::size_t bytes;   ///< read and written
  double reads;        ///< from all windows
  std::size_t weight;  ///< of an operation: the words of a cell

  /// The functor is taken to do one multiply-add for each cell that it can read.
  double arithmeticTime() const { return (0.1 + (0.03 * reads)) * static_cast<double>(weight); }
  double memoryTime() const { return kByteTime * static_cast<double>(bytes); }
};

template <class Out, class... Fields>
StencilWork workOf(Offset reach) {
  return {(sizeof(Out) + ... + sizeof(typename Fields::Cell)),
          (... + detail::windowCells(Fields::reachWithin(reach))), detail::ceilDiv(sizeof(Out), 4)};
}

inline double singleStepTime(std::size_t cells, StencilWork work) {
  return kLaunchTime +
         (static_cast<double>(cells) * maxOf(work.memoryTime(), work.arithmeticTime()));
}

struct TripWork {
  std::size_t cells;             ///< of the grid
  std::size_t tiles, tileCells;  ///< of a slice
  std::size_t slices;
  int steps;
  std::size_t lag;  ///< the slices that a stretch loads before its first, and after its last
  unsigned threads;
  std::size_t residentBlocks, multiprocessors;
};

struct Stretches {
  std::size_t count;
  double time;
};

/// Cuts the march into stretches. More of them fill the GPU, but each loads and computes an
/// overlap.
inline Stretches bestStretches(TripWork trip, StencilWork work) {
  // A layer of blocks gives each of the GPU's schedulers a warp. One layer alone leaves gaps.
  constexpr std::size_t kMostLayers = 16;
  constexpr std::size_t kMostStretches = 65535;
  constexpr double kGaps = 0.3;
  const std::size_t inLayer = maxOf(4 * kWarpLanes / trip.threads, 1);
  const std::size_t layerBlocks = inLayer * trip.multiprocessors;
  const std::size_t residentLayers = maxOf(trip.residentBlocks / inLayer, 1);
  const double sliceTime = static_cast<double>(layerBlocks * trip.tileCells) *
                           maxOf(work.memoryTime(), trip.steps * work.arithmeticTime());

  Stretches best{1, kNever};
  for (std::size_t wanted = 1; wanted <= kMostLayers; ++wanted) {
    const std::size_t length = ceilDiv(
        trip.slices, std::clamp<std::size_t>(wanted * layerBlocks / trip.tiles, 1, kMostStretches));
    const std::size_t count = ceilDiv(trip.slices, length);
    const std::size_t layers = ceilDiv(count * trip.tiles, layerBlocks);
    const std::size_t waves = trip.threads > kWarpLanes ? 0 : ceilDiv(layers, residentLayers);
    const double time =
        kLaunchTime + (sliceTime * static_cast<double>(length + (2 * trip.lag)) *
                       (static_cast<double>(layers) + (kGaps * static_cast<double>(waves))));
    if (time < best.time) best = {count, time};
  }

  // Where most cells are dropped, a functor that is heavier than assumed would make trips lose. So
  // would the barriers of a block that has several warps.
  const double stepsPerPass = trip.threads > kWarpLanes ? 1.5 : 2;
  const double computed = static_cast<double>(trip.tiles * trip.tileCells) *
                          static_cast<double>(trip.slices + (2 * trip.lag * best.count));
  if (computed > 2 * static_cast<double>(trip.cells))
    best.time =
        maxOf(best.time, kLaunchTime + (computed * trip.steps * work.memoryTime() / stepsPerPass));
  return best;
}

struct StepTimes {
  struct OfTrip {
    int steps;
    double time;
  };

  OfTrip longTrip, shortTrip;
  double single;
  double copy;  ///< which follows an odd number of launches
};

/// The steps that these leave are single ones.
struct Schedule {
  long long longTrips = 0, shortTrips = 0;
};

/// The cheapest that takes all the trips of each length that fit, one less, or none.
inline Schedule scheduleOf(long long steps, const StepTimes& times) {
  const auto forEachCount = [](long long left, StepTimes::OfTrip trip, auto visit) {
    const long long most = trip.time == kNever ? 0 : left / trip.steps;
    for (const long long count : {0LL, maxOf(most - 1, 0), most})
      visit(count, left - (count * trip.steps),
            count == 0 ? 0 : static_cast<double>(count) * trip.time);
  };
  Schedule best;
  double least = kNever;
  forEachCount(steps, times.longTrip, [&](long long longs, long long left, double longTime) {
    forEachCount(left, times.shortTrip, [&](long long shorts, long long singles, double shortTime) {
      const double time = longTime + shortTime + (static_cast<double>(singles) * times.single) +
                          ((longs + shorts + singles) % 2 == 0 ? 0 : times.copy);
      if (time < least) {
        least = time;
        best = {longs, shorts};
      }
    });
  });
  return best;
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
