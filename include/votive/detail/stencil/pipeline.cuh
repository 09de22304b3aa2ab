// One thread's part of one input during a trip: its patch of the slices that each step still needs.
#pragma once

#include <votive/detail/arch/async_copy.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/stencil/trip_plan.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Border>
inline constexpr bool kIsWall =
    !stl::is_same_v<Border, border::Wrap> && !stl::is_same_v<Border, border::Ghost>;

template <class Plan, int TripAxisNumber>
VOTIVE_HOST_DEVICE constexpr auto tripBorder([[maybe_unused]] const typename Plan::Border& given) {
  constexpr int kAxis = detail::gridAxisOf(TripAxisNumber, Plan::kRank);
  if constexpr (kAxis < 0) {
    return border::Ghost{};
  } else {
    return detail::borderAlong<kAxis>(given);
  }
}

template <class Plan, int TripAxisNumber>
using TripBorder =
    decltype(detail::tripBorder<Plan, TripAxisNumber>(stl::declval<typename Plan::Border>()));

/// Where a thread's patch lies in every slice.
template <class Plan>
struct PatchPlace {
  int firstX, firstY;
  int xs[Plan::kPatchX], ys[Plan::kPatchY];  ///< the cells that it loads

  VOTIVE_DEVICE static int across() { return static_cast<int>(threadIdx.x % Plan::kAcross); }
  VOTIVE_DEVICE static int down() {
    return Plan::kDown == 1 ? 0 : static_cast<int>(threadIdx.x / Plan::kAcross);
  }

  VOTIVE_DEVICE PatchPlace(const Trip& trip, uint3 tile)
      : firstX(trip.x.originOf(tile.x) + (across() * Plan::kPatchX)),
        firstY(trip.y.originOf(tile.y) + (down() * Plan::kPatchY)) {
    VOTIVE_UNROLL(Plan::kPatchX)
    for (int x = 0; x < Plan::kPatchX; ++x) xs[x] = trip.x.source<TripBorder<Plan, 0>>(firstX + x);
    VOTIVE_UNROLL(Plan::kPatchY)
    for (int y = 0; y < Plan::kPatchY; ++y) ys[y] = trip.y.source<TripBorder<Plan, 1>>(firstY + y);
  }

  /// From the trip's axes to the grid's.
  VOTIVE_DEVICE static Point<Plan::kRank> pointOf(int x, int y, int z) {
    return Point<Plan::kRank>::of(x,
                                  Plan::kRank == 3   ? y
                                  : Plan::kRank == 2 ? z
                                                     : 0,
                                  Plan::kRank == 3 ? z : 0);
  }

  template <class View>
  VOTIVE_DEVICE static long long slicePitchOf(View view) {
    return static_cast<long long>(Plan::kRank == 3   ? view.planePitchBytes()
                                  : Plan::kRank == 2 ? view.pitchBytes()
                                                     : 0);
  }

  /// Whether a Vector may start at `x` of every row.
  template <class Vector, class View>
  VOTIVE_DEVICE static bool rowsAlign(View view, int x) {
    using Layout = TileLayout<typename View::value_type, Plan::kRank, TileShape<1>>;
    return Layout::rowsAlignTo(alignof(Vector), view, x);
  }
};

/// Indices are constants once the loops are unrolled, so all of this lies in registers.
template <class Plan, class Field>
class Pipeline {
  using T = typename Field::Cell;
  using Raw = BitsOf<T>;
  using Place = PatchPlace<Plan>;

  static constexpr int kPatchX = Plan::kPatchX;
  static constexpr int kPatchY = Plan::kPatchY;
  static constexpr int kHaloX = Field::kCentre ? 0 : Plan::kReachX;
  static constexpr int kHaloY = Field::kCentre ? 0 : Plan::kReachY;
  static constexpr int kReachZ = Plan::kReachZ;
  static constexpr int kNewest = 2 * kReachZ;
  static constexpr int kRowBytes = Plan::kTileX * sizeof(T);
  static constexpr int kSliceBytes = Plan::kTileY * kRowBytes;

 public:
  using Vector = Bits<kPatchX * sizeof(T)>;

  struct Row {
    Raw cells[kPatchX];
  };

  struct Patch {
    Row rows[kPatchY];
  };

  /// A patch with its halo.
  struct Slice {
    Raw cells[kPatchY + (2 * kHaloY)][kPatchX + (2 * kHaloX)];
  };

  struct Reader {
    const Slice* centre;
    int x, y;

    VOTIVE_DEVICE T operator()(Offset by) const {
      const Slice& slice = centre[Plan::kRank == 3 ? by.z : by.y];
      return detail::bitCast<T>(
          slice.cells[kHaloY + y + (Plan::kRank == 3 ? by.y : 0)][kHaloX + x + by.x]);
    }
  };

  /// What one step hands to the next.
  Patch passing{};

  VOTIVE_DEVICE Pipeline(const Field& field, const Trip& trip, const Place& place,
                         const typename Plan::Border& border, char* shared)
      : trip_(trip),
        place_(place),
        border_(border),
        pitch_(Place::slicePitchOf(field.view)),
        own_(shared + (((Place::down() * kPatchY * Plan::kTileX) + (Place::across() * kPatchX)) *
                       int{sizeof(T)})) {
    const int first = column(0);
    whole_ = Place::template rowsAlign<Vector>(field.view, first) &&
             column(kPatchX - 1) == first + kPatchX - 1;
    VOTIVE_UNROLL(kPatchY)
    for (int y = 0; y < kPatchY; ++y) {
      rows_[y] = reinterpret_cast<const char*>(
          field.view.address(Place::pointOf(first, inner<1>(trip.y, place.ys[y]), 0)));
    }
  }

  /// Starts to copy the patch of slice `z` to a slot that only this thread reads.
  VOTIVE_DEVICE void request(int slot, int z) const {
    const long long offset = inner<2>(trip_.z, z) * pitch_;
    char* const to = own_ + (slot * kSliceBytes);
    if (whole_) {
      VOTIVE_UNROLL(kPatchY)
      for (int y = 0; y < kPatchY; ++y) copy<Vector>(to + (y * kRowBytes), rows_[y] + offset);
    } else {
      forEachCell([&](int x, int y) {
        copy<Raw>(
            to + (y * kRowBytes) + (x * int{sizeof(T)}),
            rows_[y] + offset + ((column(x) - column(0)) * static_cast<long long>(sizeof(T))));
      });
    }
  }

  /// Takes a patch that has arrived as `passing`.
  VOTIVE_DEVICE void receive(int slot) {
    VOTIVE_UNROLL(kPatchY)
    for (int y = 0; y < kPatchY; ++y)
      passing.rows[y] = rowAt(own_ + (slot * kSliceBytes) + (y * kRowBytes));
  }

  /// The steps start before their slices are there, and the functor must see only real values.
  VOTIVE_DEVICE void prime() {
    receive(0);
    VOTIVE_UNROLL(Plan::kSteps * Plan::kPeriod)
    for (int i = 0; i < Plan::kSteps * Plan::kPeriod; ++i) {
      forEachCell<kHaloX, kHaloY>([&](int x, int y) {
        slicesOf(i / Plan::kPeriod)[i % Plan::kPeriod].cells[y][x] = passing.rows[0].cells[0];
      });
    }
  }

  /// Makes `passing` the newest slice of a step, and passes the middle one on. The block calls.
  VOTIVE_DEVICE void push(int step) {
    Slice* const slices = slicesOf(step);
    VOTIVE_UNROLL(kNewest + 1)
    for (int z = 0; z < kNewest; ++z) slices[z] = slices[z + 1];
    slices[kNewest] = withHalo(passing);
    forEachCell([&](int x, int y) {
      passing.rows[y].cells[x] = slices[kReachZ].cells[kHaloY + y][kHaloX + x];
    });
  }

  /// Puts in what lies beyond the walls across the march. The newest slice is number `z`.
  VOTIVE_DEVICE void meetWalls([[maybe_unused]] int step, [[maybe_unused]] int z) {
    if constexpr (kIsWall<TripBorder<Plan, 2>> && !Field::kCentre) {
      Slice* const slices = slicesOf(step);
      VOTIVE_UNROLL(kReachZ + 1)
      for (int beyond = 1; beyond <= kReachZ; ++beyond) {
        const auto fill = [&](int last, int outward) {
          forEachCell<kHaloX, kHaloY>([&](int x, int y) {
            slices[last + (outward * beyond)].cells[y][x] = outside<2>(
                beyond, [&](int inward) { return slices[last - (outward * inward)].cells[y][x]; });
          });
        };
        if (z == kReachZ) fill(kReachZ, -1);
        if (z == trip_.z.extent - 1 + beyond) fill(kNewest - beyond, 1);
      }
    }
  }

  VOTIVE_DEVICE Reader around(int step, int x, int y) { return {slicesOf(step) + kReachZ, x, y}; }

  template <int HaloX = 0, int HaloY = 0, class Visit>
  VOTIVE_DEVICE static void forEachCell(Visit visit) {
    VOTIVE_UNROLL(kPatchY + (2 * HaloY))
    for (int y = 0; y < kPatchY + (2 * HaloY); ++y) {
      VOTIVE_UNROLL(kPatchX + (2 * HaloX))
      for (int x = 0; x < kPatchX + (2 * HaloX); ++x) visit(x, y);
    }
  }

 private:
  /// A centre's ghost cells end one step sooner than those of the other inputs.
  template <int Axis>
  VOTIVE_DEVICE int inner([[maybe_unused]] const TripAxis& axis, int index) const {
    if constexpr (Field::kCentre && stl::is_same_v<TripBorder<Plan, Axis>, border::Ghost>) {
      constexpr int kReach = Axis == 0 ? Plan::kReachX : Axis == 1 ? Plan::kReachY : kReachZ;
      const int beyond = axis.ghosts + axis.reach - kReach;
      return minOf(maxOf(index, -beyond), axis.extent - 1 + beyond);
    } else {
      return index;
    }
  }

  VOTIVE_DEVICE int column(int x) const { return inner<0>(trip_.x, place_.xs[x]); }

  template <class Value>
  VOTIVE_DEVICE static void copy(char* to, const char* from) {
    VOTIVE_UNROLL(sizeof(Value) / alignof(Value))
    for (std::size_t byte = 0; byte < sizeof(Value); byte += alignof(Value))
      detail::copyAsync<alignof(Value)>(to + byte, from + byte);
  }

  VOTIVE_DEVICE static Row rowAt(const char* shared) {
    const Vector vector = *reinterpret_cast<const Vector*>(shared);
    return detail::bitCast<Row>(vector);
  }

  /// Without a reach along the march, the steps keep nothing and can share their registers.
  VOTIVE_DEVICE Slice* slicesOf(int step) { return slices_[kReachZ == 0 ? 0 : step]; }

  /// The cell that lies `beyond` a wall. `inside(n)` is the one `n` cells from the last before it.
  template <int Axis, class Inside>
  VOTIVE_DEVICE Raw outside([[maybe_unused]] int beyond, [[maybe_unused]] Inside inside) const {
    using Wall = TripBorder<Plan, Axis>;
    if constexpr (kIsConstantBorder<Wall>) {
      return detail::bitCast<Raw>(static_cast<T>(detail::tripBorder<Plan, Axis>(border_).value));
    } else {
      return inside(stl::is_same_v<Wall, border::Clamp>     ? 0
                    : stl::is_same_v<Wall, border::Reflect> ? beyond - 1
                                                            : beyond);
    }
  }

  /// `cell(i)` is along an axis on which the patch has `Side` cells from `first` on.
  template <int Axis, int Side, int Halo, class Cell>
  VOTIVE_DEVICE void meetSideWalls([[maybe_unused]] int first, [[maybe_unused]] int extent,
                                   [[maybe_unused]] Cell cell) const {
    if constexpr (kIsWall<TripBorder<Plan, Axis>> && Halo != 0) {
      VOTIVE_UNROLL(Halo)
      for (int beyond = 1; beyond <= Halo; ++beyond) {
        const Raw before = outside<Axis>(beyond, [&](int inward) { return cell(inward); });
        const Raw after =
            outside<Axis>(beyond, [&](int inward) { return cell(Side - 1 - inward); });
        if (first == 0) cell(-beyond) = before;
        if (first + Side == extent) cell(Side - 1 + beyond) = after;
      }
    }
  }

  /// At the rim of the tile, a halo holds other cells of it. What comes of those is never stored.
  VOTIVE_DEVICE Slice withHalo(const Patch& patch) {
    Slice slice{};
    forEachCell(
        [&](int x, int y) { slice.cells[kHaloY + y][kHaloX + x] = patch.rows[y].cells[x]; });
    if constexpr (kHaloY != 0) tradeRows(patch, slice);
    VOTIVE_UNROLL(kPatchY)
    for (int y = kHaloY; y < kHaloY + kPatchY; ++y) {
      VOTIVE_UNROLL(kHaloX + 1)
      for (int x = 0; x < kHaloX; ++x) {
        Raw* const row = slice.cells[y];
        row[x] = detail::shuffle(row[kPatchX + x], threadIdx.x + kWarpLanes - 1);
        row[kHaloX + kPatchX + x] = detail::shuffle(row[kHaloX + x], threadIdx.x + 1);
      }
    }

    VOTIVE_UNROLL(kPatchY + (2 * kHaloY))
    for (auto& row : slice.cells) {
      meetSideWalls<0, kPatchX, kHaloX>(place_.firstX, trip_.x.extent,
                                        [&](int x) -> Raw& { return row[kHaloX + x]; });
    }
    VOTIVE_UNROLL(kPatchX + (2 * kHaloX))
    for (int x = 0; x < kPatchX + (2 * kHaloX); ++x) {
      meetSideWalls<1, kPatchY, kHaloY>(place_.firstY, trip_.y.extent,
                                        [&](int y) -> Raw& { return slice.cells[kHaloY + y][x]; });
    }
    return slice;
  }

  /// Corners come from here too, since the compiler drops unused loads but not unused shuffles.
  VOTIVE_DEVICE void tradeRows(const Patch& patch, Slice& slice) {
    // With two slices in turn, one barrier also keeps each from being written while it is read.
    turn_ = kSliceBytes - turn_;
    char* const own = own_ + ((Plan::kAhead * kSliceBytes) + turn_);
    VOTIVE_UNROLL(kPatchY)
    for (int y = 0; y < kPatchY; ++y) {
      *reinterpret_cast<Vector*>(own + (y * kRowBytes)) = detail::bitCast<Vector>(patch.rows[y]);
    }
    syncBlock();

    const int left = Place::across() == 0 ? 0 : -kHaloX;
    const int right = Place::across() == Plan::kAcross - 1 ? 0 : kPatchX;
    const auto take = [&](Raw* to, int y) {
      const char* const from = own + (y * kRowBytes);
      const Row row = rowAt(from);
      VOTIVE_UNROLL(kPatchX)
      for (int x = 0; x < kPatchX; ++x) to[kHaloX + x] = row.cells[x];
      VOTIVE_UNROLL(kHaloX + 1)
      for (int x = 0; x < kHaloX; ++x) {
        to[x] = reinterpret_cast<const Raw*>(from)[left + x];
        to[kHaloX + kPatchX + x] = reinterpret_cast<const Raw*>(from)[right + x];
      }
    };
    VOTIVE_UNROLL(kHaloY)
    for (int y = 0; y < kHaloY; ++y) {
      take(slice.cells[y], (Place::down() == 0 ? 0 : -kHaloY) + y);
      take(slice.cells[kHaloY + kPatchY + y], (Place::down() == Plan::kDown - 1 ? 0 : kPatchY) + y);
    }
  }

  const Trip& trip_;
  const Place& place_;
  const typename Plan::Border& border_;
  const char* rows_[kPatchY]{};  ///< of the patch, in slice 0
  long long pitch_;
  char* own_;  ///< the patch's place in the first slice of shared memory
  int turn_ = 0;
  bool whole_ = false;  ///< whether a row of the patch is one aligned vector
  Slice slices_[kReachZ == 0 ? 1 : Plan::kSteps][Plan::kPeriod]{};
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
