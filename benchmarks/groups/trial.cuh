// Items with sparse 64-bit keys, and the check of their groups.
#pragma once

#include <votive/algorithm/group_by.cuh>
#include <votive/algorithm/group_table.cuh>

#include "sums/trial.cuh"

namespace bench {

using Id = unsigned long long;

enum class Pattern : unsigned char { random, consecutive, highWord, lattice };

/// The dense keys of a Load, spread over 64 bits. None is zero, which a hand-written table
/// reserves.
struct SparseLoad {
  Load dense;
  Pattern pattern = Pattern::random;

  std::string name() const {
    const char* const patterns[] = {"", ", consecutive", ", multiples of 2^32", ", lattice"};
    return dense.name() + patterns[static_cast<int>(pattern)];
  }

  __device__ Id spread(Id key) const {
    ++key;
    if (pattern == Pattern::consecutive) return key;
    if (pattern == Pattern::highWord) return key << 32;
    if (pattern == Pattern::lattice)
      return (key % 100) | (key / 100 % 100) << 21 | (key / 10000) << 42;
    const unsigned low = mix(static_cast<unsigned>(key));
    return Id{mix(~low)} << 32 | low;
  }
};

/// A single 64-bit sum, beside Mean.
struct Count : Sum<Id> {};

template <class Work>
__global__ void drawSparseItems(SparseLoad load, Id* keys, typename Work::State* values,
                                unsigned char* present) {
  for (const auto [i, active] : votive::gridStride(load.dense.items)) {
    if (!active) continue;
    const unsigned key = load.dense.keyOf(static_cast<unsigned>(i));
    keys[i] = load.spread(key);
    values[i] = Work::lift(mix(static_cast<unsigned>(~i)) % 8);
    present[key] = 1;
  }
}

__device__ inline Id weightOf(Id total) { return total; }
__device__ inline Id weightOf(Mean::State total) {
  return static_cast<Id>(total.sum) + (total.count << 32);
}

/// Adds `sign` times a checksum that merging the items of one key does not change.
template <class State>
__global__ void weigh(const Id* keys, const State* values, std::size_t count, Id sign, Id* sum) {
  Id own = 0;
  for (const auto [i, active] : votive::gridStride(count)) {
    if (active) own += (keys[i] ^ keys[i] >> 29) * weightOf(values[i]);
  }
  atomicAdd(sum, sign * own);
}

/// A technique derives from this, and leaves `groups` of `result` with each `run()`.
template <class Work>
struct GroupTrial {
  using State = typename Work::State;

  SparseLoad load;
  votive::DeviceArray<Id> keys{load.dense.items, votive::noInit};
  votive::DeviceArray<State> values{load.dense.items, votive::noInit};
  votive::DeviceArray<unsigned char> present = votive::DeviceArray<unsigned char>(load.dense.keys);
  votive::Groups<Id, State> result;

  explicit GroupTrial(SparseLoad given) : load(given) {
    votive::launch(fullGrid(), drawSparseItems<Work>, load, keys.data(), values.data(),
                   present.data());
  }

  double updates() const { return load.dense.items; }

  bool right(std::size_t groups) const {
    const votive::HostArray<unsigned char> seen = present;
    const votive::DeviceArray<Id> sum(1);
    votive::launch(fullGrid(), weigh<State>, keys.data(), values.data(), keys.size(), 1,
                   sum.data());
    votive::launch(fullGrid(), weigh<State>, result.keys.data(), result.totals.data(), groups,
                   ~Id{0}, sum.data());
    return sum.getToHost(0) == 0 &&
           static_cast<std::size_t>(std::count(seen.begin(), seen.end(), 1)) == groups;
  }

  bool right() const { return right(result.keys.size()); }
};

}  // namespace bench
