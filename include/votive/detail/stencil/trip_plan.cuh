// The shapes of a trip, which takes several steps for one pass through memory.
//
// A block marches along the grid's last axis, one slice at a time: a row in two dimensions, and a
// plane in three. Each thread holds a patch of the slice. What a step makes of the slices so far is
// the next step's newest slice, so only the last step's goes to memory. Blocks overlap by the steps
// times the radius, and never wait for each other. A grid of one dimension is a single slice.
#pragma once

#include <algorithm>
#include <votive/detail/stencil/fields.cuh>
#include <votive/detail/tile/layout.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A trip's axes are x, the slice's y and the march. This is the grid's axis for one, if any.
VOTIVE_HOST_DEVICE constexpr int gridAxisOf(int tripAxis, int rank) {
  if (tripAxis == 0 || rank == 3) return tripAxis;
  return tripAxis == 2 && rank == 2 ? 1 : -1;
}

/// The first of `Fields` is the grid that changes.
template <int MostSteps, int Rank, class Radius, class GivenBorder, class... Fields>
struct TripPlan {
  using Border = GivenBorder;
  using R = Reach<Rank, Radius>;

  static constexpr int kRank = Rank;

  // Along the trip's axes.
  static constexpr int kReachX = R::kX;
  static constexpr int kReachY = Rank == 3 ? R::kY : 0;
  static constexpr int kReachZ = Rank == 3 ? R::kZ : R::kY;

  static constexpr std::size_t kWidest = std::max({sizeof(typename Fields::Cell)...});

  static constexpr int kPatchX = (kWidest <= 8 ? 4 : 2) * (Rank == 1 ? 4 : 1);
  static constexpr int kPatchY = Rank == 3 ? 2 : 1;
  static constexpr int kAcross = Rank == 3 ? 16 : 32;  ///< threads
  static constexpr int kDown = Rank == 3 ? 16 : 1;
  static constexpr unsigned kThreads = kAcross * kDown;
  static constexpr int kTileX = kAcross * kPatchX;
  static constexpr int kTileY = kDown * kPatchY;

  /// The slices that a step reads. Unrolled that often, the march moves no registers.
  static constexpr int kPeriod = (2 * kReachZ) + 1;

  /// The slices that are on their way from memory.
  static constexpr int kAhead = Rank == 2 ? 6 : Rank == 3 ? 3 : 1;

  template <class T>
  static constexpr long long kRegisters = sizeof(T) / detail::minOf(alignof(T), 4);

  /// What a step keeps from one slice to the next.
  static constexpr long long kStepRegisters =
      (... + (kRegisters<typename Fields::Cell> * kReachZ *
              (Fields::kCentre ? 1LL * kPatchX * kPatchY
                               : 2 * (kPatchX + (2LL * kReachX)) * (kPatchY + (2LL * kReachY)))));

  template <class Field>
  static constexpr std::size_t kSliceBytes = sizeof(typename Field::Cell) * kTileX * kTileY;

  /// An input has a slice of shared memory for each that is on its way. In three dimensions it has
  /// two more, through which patches trade their rows.
  VOTIVE_HOST_DEVICE static constexpr std::size_t sharedBytesBefore(std::size_t number) {
    std::size_t before = 0;
    std::size_t bytes = 0;
    ((bytes += before++ < number
                   ? (kAhead + (kReachY == 0 || Fields::kCentre ? 0 : 2)) * kSliceBytes<Fields>
                   : 0),
     ...);
    return bytes;
  }

  static constexpr std::size_t kSharedBytes = sharedBytesBefore(sizeof...(Fields));

  /// Less than 2 if there can be no trips.
  static constexpr int mostSteps() {
    constexpr long long kPatchRegisters =
        (... + kRegisters<typename Fields::Cell>)*kPatchX * kPatchY;
    if (kReachX > kPatchX || kReachY > kPatchY || kPatchRegisters > 48) return 0;
    const long long byRegisters = (Rank == 3 ? 144 : 96) / maxOf(kStepRegisters, 1);
    const int byOverlap =
        minOf(kTileX / 8 / maxOf(kReachX, 1), kReachY == 0 ? 32 : kTileY / 6 / maxOf(kReachY, 1));
    return static_cast<int>(std::min<long long>({byRegisters, byOverlap, 16}));
  }

  static constexpr int kSteps = minOf(mostSteps(), MostSteps);
};

/// How a trip's tiles cover one axis.
///
/// A wall is any border but wrap and ghost. It must fall between two patches, so the first tile
/// starts at one wall and the last ends at the other.
struct TripAxis {
  int extent = 1;
  int ghosts = 0;  ///< the cells beyond each end that are written too
  int reach = 0;   ///< of the whole trip
  int halo = 0;    ///< the same in whole patches
  int side = 1;    ///< of a tile, with both halos
  int start = 0;   ///< of the first tile
  unsigned tiles = 1;
  bool walled = false;

  /// False if the tiles cannot cover it.
  bool cover(int tileSide, int patch) {
    side = tileSide;
    const int stride = side - (2 * halo);
    if (walled) {
      const bool single = extent <= side && extent % patch == 0;
      tiles =
          single ? 1 : 1 + static_cast<unsigned>((maxOf(extent - side, 1) + stride - 1) / stride);
      return single || extent >= 2 * halo;
    }
    const int first = -((ghosts + patch - 1) / patch * patch);
    start = first - halo;
    tiles = static_cast<unsigned>(((extent + ghosts - first - 1) / stride) + 1);
    return true;
  }

  VOTIVE_DEVICE int originOf(unsigned tile) const {
    return walled && tile != 0 && tile + 1 == tiles ? extent - side : regularOrigin(tile);
  }

  VOTIVE_DEVICE Interval writtenBy(unsigned tile) const {
    const int end = extent + ghosts;
    const auto after = [&](int origin) {
      return minOf(origin + side, end + (walled ? 0 : halo)) - halo;
    };
    return {tile == 0 ? -ghosts : after(regularOrigin(tile - 1)),
            tile + 1 == tiles ? end : after(regularOrigin(tile))};
  }

  /// The cell to load for any index. Beyond a wall that is just some cell, which no step relies on.
  template <class Border>
  VOTIVE_DEVICE int source(int index) const {
    if constexpr (stl::is_same_v<Border, border::Wrap>) {
      if (index >= 0 && index < extent) return index;
      return index < 0 ? extent - 1 - ((-1 - index) % extent) : index % extent;
    } else {
      const int beyond = stl::is_same_v<Border, border::Ghost> ? ghosts + reach : 0;
      return minOf(maxOf(index, -beyond), extent - 1 + beyond);
    }
  }

 private:
  VOTIVE_DEVICE int regularOrigin(unsigned tile) const {
    return start + (static_cast<int>(tile) * (side - (2 * halo)));
  }
};

struct Trip {
  TripAxis x, y, z;

  /// Of a slice.
  std::size_t tiles() const { return std::size_t{x.tiles} * y.tiles; }
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
