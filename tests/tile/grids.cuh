// Grids of any pitch and alignment amid bytes that must stay as they are, and the serial meaning of
// the borders.
#pragma once

#include <cstring>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "support/values.cuh"

namespace test {

using Place = votive::Point<3>;

template <class Visit>
void forEachPlace(Place first, Place end, Visit visit) {
  for (long long z = first.z; z < end.z; ++z) {
    for (long long y = first.y; y < end.y; ++y) {
      for (long long x = first.x; x < end.x; ++x) visit(Place(x, y, z));
    }
  }
}

template <int Axis, class Border>
Border borderOf(Border border) {
  return border;
}

template <int Axis, class... Borders>
auto borderOf(votive::border::PerAxis<Borders...> borders) {
  return borders.template along<Axis>();
}

/// A grid on the device, with a copy of all its bytes on the host. `margin` cells around it are
/// real.
template <class T, int Rank>
class RandomGrid {
 public:
  RandomGrid(Place extents, Place margin, std::mt19937& random) : extents_(extents) {
    const bool aligned = random() % 2 == 0;
    const auto gap = [&](std::size_t bytes) {
      return aligned ? (bytes + 15) / 16 * 16
                     : bytes + (random() % 3 * (random() % 9) * alignof(T));
    };
    const auto count = [](long long cells) { return static_cast<std::size_t>(cells); };
    pitch_ = gap(count(extents.x + (2 * margin.x)) * sizeof(T));
    planePitch_ = gap(count(extents.y + (2 * margin.y)) * pitch_);
    first_ = gap(32 + (count(margin.x) * sizeof(T)) + (count(margin.y) * pitch_) +
                 (count(margin.z) * planePitch_));
    bytes_.resize(first_ + (count(extents.z + margin.z) * planePitch_) + 32);
    for (unsigned char& byte : bytes_) byte = static_cast<unsigned char>(random());
    onDevice_ = toDevice(bytes_);
  }

  votive::PitchedSpan<T, Rank> view() const {
    return {reinterpret_cast<T*>(onDevice_.data() + first_),
            votive::Extents<Rank>::of(extents_.x, extents_.y, extents_.z), pitch_, planePitch_};
  }

  T get(Place at) const {
    T cell;
    std::memcpy(&cell, &bytes_[offsetOf(at)], sizeof(T));
    return cell;
  }

  /// Changes only the host's copy.
  void expect(Place at, const T& cell) { std::memcpy(&bytes_[offsetOf(at)], &cell, sizeof(T)); }

  ::testing::AssertionResult isAsExpected() const {
    const std::vector<unsigned char> found = toHost(onDevice_);
    const auto wrong = std::mismatch(found.begin(), found.end(), bytes_.begin()).first;
    if (wrong == found.end()) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure()
           << "byte " << wrong - found.begin() << " differs in " << describe();
  }

  std::string describe() const {
    return std::to_string(extents_.x) + " x " + std::to_string(extents_.y) + " x " +
           std::to_string(extents_.z) + " from byte " + std::to_string(first_) + ", pitches " +
           std::to_string(pitch_) + " and " + std::to_string(planePitch_);
  }

  /// Takes the device's values for the ghost cells within `margin`, and if asked for its own too.
  void accept(Place margin, bool ownCells) {
    const std::vector<unsigned char> found = toHost(onDevice_);
    forEachPlace({-margin.x, -margin.y, -margin.z},
                 {extents_.x + margin.x, extents_.y + margin.y, extents_.z + margin.z},
                 [&](Place at) {
                   if (ownCells || !has(at))
                     std::memcpy(&bytes_[offsetOf(at)], &found[offsetOf(at)], sizeof(T));
                 });
  }

  bool has(Place at) const {
    return at.x >= 0 && at.x < extents_.x && at.y >= 0 && at.y < extents_.y && at.z >= 0 &&
           at.z < extents_.z;
  }

  /// The cell at `at`, which may lie outside, under `border`.
  template <class Border>
  T seen(Place at, Border border) const {
    std::optional<T> constant;
    const auto along = [&](long long i, long long n, auto each) {
      if constexpr (std::is_same_v<decltype(each), votive::border::Constant<T>>) {
        if (i < 0 || i >= n) constant.emplace(each.value);
        return i;
      } else {
        return source(i, n, each);
      }
    };
    at.x = along(at.x, extents_.x, borderOf<0>(border));
    at.y = along(at.y, extents_.y, borderOf<1 % Rank>(border));
    at.z = along(at.z, extents_.z, borderOf<2 % Rank>(border));
    return constant ? *constant : get(at);
  }

 private:
  static long long modulo(long long a, long long b) { return ((a % b) + b) % b; }

  static long long source(long long i, long long n, votive::border::Clamp) {
    return std::clamp(i, 0LL, n - 1);
  }
  static long long source(long long i, long long n, votive::border::Wrap) { return modulo(i, n); }
  static long long source(long long i, long long /*n*/, votive::border::Ghost) { return i; }

  static long long source(long long i, long long n, votive::border::Reflect) {
    return std::min(modulo(i, 2 * n), (2 * n) - 1 - modulo(i, 2 * n));
  }

  static long long source(long long i, long long n, votive::border::Mirror) {
    return n == 1 ? 0 : std::min(modulo(i, (2 * n) - 2), modulo(-i, (2 * n) - 2));
  }

  std::size_t offsetOf(Place at) const {
    const auto times = [](long long count, std::size_t bytes) {
      return static_cast<std::size_t>(count) * bytes;
    };
    return first_ + times(at.x, sizeof(T)) + times(at.y, pitch_) + times(at.z, planePitch_);
  }

  Place extents_;
  std::size_t pitch_, planePitch_, first_;
  std::vector<unsigned char> bytes_;
  DeviceArray<unsigned char> onDevice_;
};

/// From 1 to `most` along each axis: as often tiny as not.
inline Place randomExtents(Place most, std::mt19937& random) {
  const auto draw = [&](long long limit) {
    return 1 + (static_cast<long long>(random() >> 1) %
                (random() % 3 == 0 ? std::min(limit, 4LL) : limit));
  };
  return {draw(most.x), draw(most.y), draw(most.z)};
}

/// Adds every byte of a cell to a hash that depends on their order.
template <class T>
__host__ __device__ unsigned hashIn(unsigned hash, const T& cell) {
  for (unsigned i = 0; i < T::kParts; ++i) hash = (hash * 31) + cell.part(i);
  return hash;
}

template <class T>
__host__ __device__ T cellFrom(unsigned hash) {
  return T::from([hash](unsigned i) { return scramble(hash + i); });
}

/// `at(dx, dy, dz)` with as many offsets as the rank has.
template <int Rank, class At>
__host__ __device__ decltype(auto) cellOf(const At& at, int x, [[maybe_unused]] int y,
                                          [[maybe_unused]] int z) {
  if constexpr (Rank == 1) {
    return at(x);
  } else if constexpr (Rank == 2) {
    return at(x, y);
  } else {
    return at(x, y, z);
  }
}

}  // namespace test
