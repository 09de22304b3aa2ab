// Keyed rows of numbers in global memory, and the check of their sums.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <votive/half.cuh>
#include <votive/votive.cuh>

#include "keyed_contest.cuh"
#include "workloads.cuh"

namespace bench {

constexpr unsigned kItems = 1U << 26;
constexpr unsigned kThreads = 256;

enum class Law : unsigned char {
  uniform,
  zipf,     ///< the k-th most common key comes 1/k as often as the first
  sorted,   ///< uniform, in ascending order
  equal,    ///< one key for all items
  twoHot,   ///< two keys for all items, at random
  lateHot,  ///< uniform, but in the last quarter every other item has one key
  byWarp,   ///< uniform, and 32 items in a row share their key
};

enum class Spread : unsigned char {
  whole,    ///< integers from -3 to 3, whose sums are exact in any order
  binades,  ///< either sign, from 2^-12 to 2^4, with every bit of the significand random
  full,     ///< the same from 2^-126 to 2^98
  ones,
};

struct Load {
  unsigned keys;
  Law law = Law::uniform;
  unsigned width = 1;
  unsigned items = kItems;
  Spread spread = Spread::whole;

  std::string name() const {
    const char* const laws[] = {"uniform", "Zipf",     "sorted", "equal",
                                "two hot", "late hot", "by warp"};
    return std::to_string(keys) + " " + laws[static_cast<int>(law)];
  }

  auto fields() const { return std::tie(keys, law, width, items, spread); }
  bool operator<(const Load& other) const { return fields() < other.fields(); }

  __device__ unsigned keyOf(unsigned item) const {
    const unsigned random = mix(law == Law::byWarp ? item / 32 : item);
    // Common keys lie scattered over the table.
    const auto ofRank = [&](unsigned long long rank) {
      return static_cast<unsigned>((rank + 1) * 2654435761U % keys);
    };
    if (law == Law::zipf) {
      constexpr double kGamma =
          0.5772156649;  // the k-th harmonic number is about ln(k + 1/2) + kGamma
      const double rank = ceil(exp((random * 0x1p-32 * (log(keys + 0.5) + kGamma)) - kGamma) - 0.5);
      return ofRank(min(static_cast<unsigned>(rank), keys) - 1);
    }
    if (law == Law::sorted) return static_cast<unsigned>(1ULL * item * keys / items);
    if (law == Law::twoHot) return ofRank(random >> 31);
    const bool hot =
        law == Law::equal || (law == Law::lateHot && item >= items / 4 * 3 && random >> 31 != 0);
    return hot ? ofRank(0) : random % keys;
  }

  template <class T>
  __device__ T valueOf(unsigned number) const {
    const unsigned random = mix(~number);
    if (spread == Spread::ones) return T(1);
    if (spread == Spread::whole) return T(static_cast<int>(random % 7) - 3);
    const int exponent = spread == Spread::full ? static_cast<int>(random % 224) - 126
                                                : static_cast<int>(random % 16) - 12;
    const double significand = 1 + (mix(random) * 0x1p-32) + (mix(number) * 0x1p-64);
    return T(ldexp(random >> 31 != 0 ? -significand : significand, exponent));
  }
};

template <class T>
__global__ void drawItems(Load load, unsigned* keys, T* values) {
  for (const auto [i, active] : votive::gridStride(load.items * load.width)) {
    if (active) values[i] = load.valueOf<T>(static_cast<unsigned>(i));
    if (i < load.items) keys[i] = load.keyOf(static_cast<unsigned>(i));
  }
}

/// For each element: the sum, and the sum of the magnitudes.
template <class T>
__global__ void sumInDoubles(Load load, const unsigned* keys, const T* values, double2* sums) {
  for (const auto [i, active] : votive::gridStride(load.items * load.width)) {
    if (!active) continue;
    double2& sum = sums[(std::size_t{keys[i / load.width]} * load.width) + (i % load.width)];
    const auto value = static_cast<double>(values[i]);
    atomicAdd(&sum.x, value);
    if (load.spread != Spread::whole) atomicAdd(&sum.y, fabs(value));
  }
}

/// Without `tolerance`, each total is the reference rounded once.
template <class T>
__global__ void countWrong(votive::Span<const T> totals, const double2* sums, double tolerance,
                           unsigned* wrong) {
  for (const auto [i, active] : votive::gridStride(totals.size())) {
    if (!active) continue;
    const double error = fabs(static_cast<double>(totals[i]) - static_cast<double>(T(sums[i].x)));
    if (!(error <= tolerance * fmax(sums[i].y, 1.0))) *wrong = 1;
  }
}

inline votive::LaunchConfig fullGrid(unsigned threads = kThreads, std::size_t sharedBytes = 0) {
  static const votive::DeviceInfo kDevice;
  return {kDevice.multiprocessors * (kDevice.residentThreads / threads), threads, sharedBytes};
}

/// Where a small table lies decides which parts of L2 serve it, and that can halve the speed of its
/// atomics. So all techniques get the same memory.
template <class T>
votive::DeviceArray<T> zeroedTable(std::size_t size) {
  static std::map<std::size_t, votive::DeviceArray<T>> known;
  if (size > 1U << 22) return votive::DeviceArray<T>(size);
  votive::DeviceArray<T>& table = known[size];
  if (table.empty()) table.newArray(size);
  check(cudaMemset(table.data(), 0, size * sizeof(T)));
  return table;
}

/// A technique derives from this, and leaves the sums in `table` with each `run()`.
template <class T>
struct SumTrial {
  Load load;
  votive::DeviceArray<unsigned> keys{load.items, votive::noInit};
  votive::DeviceArray<T> values{std::size_t{load.items} * load.width, votive::noInit};
  votive::DeviceArray<T> table = zeroedTable<T>(std::size_t{load.keys} * load.width);

  /// As a share of the magnitudes' sum. The reference is exact for all but doubles and the full
  /// range.
  double tolerance = load.spread == Spread::full                        ? 1e-6
                     : sizeof(T) == 8 && load.spread == Spread::binades ? 1e-12
                                                                        : 0;

  explicit SumTrial(Load given) : load(given) {
    votive::launch(fullGrid(), drawItems<T>, load, keys.data(), values.data());
  }

  double updates() const { return static_cast<double>(values.size()); }

  /// Beside few items, that would take as long as they do.
  void clear() const {
    if (values.size() >= kItems / 4)
      check(cudaMemsetAsync(table.data(), 0, table.size() * sizeof(T)));
  }

  /// For a technique whose sums depend on the order.
  void allowRounding() {
    if (load.spread == Spread::binades || load.spread == Spread::full) tolerance = 1e-5;
  }

  bool right() const {
    static std::map<Load, votive::DeviceArray<double2>> known;
    votive::DeviceArray<double2> sums = known[load];
    if (sums.empty()) {
      sums.newArray(table.size());
      votive::launch(fullGrid(), sumInDoubles<T>, load, keys.data(), values.data(), sums.data());
      if (sums.size() <= 1U << 24) known[load] = sums;
    }
    const votive::DeviceArray<unsigned> wrong(1);
    votive::launch(fullGrid(), countWrong<T>, table, sums.data(), tolerance, wrong.data());
    return wrong.getToHost(0) == 0;
  }
};

/// The loads that most targets are set for.
constexpr Load kHeadlines[] = {{64}, {4096}, {1U << 20}, {1U << 20, Law::zipf}};

void addWideBenchmarks();
void addRowBenchmarks();
void addExactBenchmarks();
void addOpaqueBenchmarks();

}  // namespace bench
