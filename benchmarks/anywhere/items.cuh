// Keyed items in global memory, and the table that they should give.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <tuple>
#include <vector>
#include <votive/votive.cuh>

#include "workloads.cuh"

namespace bench {

constexpr unsigned kThreads = 256;

/// Under Zipf's law, the k-th most common key comes 1/k as often as the first.
enum class Law { uniform, zipf };

struct Load {
  unsigned keys;  ///< a power of two
  Law law;
  unsigned items;  ///< a multiple of kThreads

  std::string name() const {
    return std::to_string(keys) + (law == Law::zipf ? " Zipf keys" : keys == 1 ? " key" : " keys");
  }

  bool operator<(const Load& other) const {
    return std::tie(keys, law, items) < std::tie(other.keys, other.law, other.items);
  }
};

VOTIVE_HOST_DEVICE unsigned sampleOf(unsigned item) { return mix(~item) & 7; }

template <class Work>
struct Merge {
  using State = typename Work::State;
  VOTIVE_HOST_DEVICE State operator()(State a, State b) const { return Work::merge(a, b); }
};

/// `bounds[r]` is the share of the r + 1 most common keys, which lie scattered over the table.
template <class Share>
__global__ void drawKeys(unsigned* keys, votive::Span<const Share> bounds) {
  const unsigned item = (blockIdx.x * kThreads) + threadIdx.x;
  const Share draw = mix(item) * 0x1p-32;
  unsigned rank = 0;
  for (auto step = static_cast<unsigned>(bounds.size() / 2); step != 0; step /= 2) {
    if (bounds[rank + step - 1] <= draw) rank += step;
  }
  keys[item] = static_cast<unsigned>((rank * 0x2c1b3c6dU) % bounds.size());
}

inline const votive::DeviceArray<unsigned>& keysOf(Load load) {
  static std::map<Load, votive::DeviceArray<unsigned>> known;
  votive::DeviceArray<unsigned>& keys = known[load];
  if (keys.empty()) {
    std::vector<double> bounds(load.keys);
    double total = 0;
    for (unsigned rank = 0; rank < load.keys; ++rank) {
      bounds[rank] = total += load.law == Law::zipf ? 1.0 / (rank + 1) : 1;
    }
    for (double& bound : bounds) bound /= total;
    keys = votive::DeviceArray<unsigned>(load.items);
    votive::launch({load.items / kThreads, kThreads}, drawKeys<double>, keys.data(),
                   votive::DeviceArray<double>(bounds.begin(), bounds.end()));
  }
  return keys;
}

template <class Work>
__global__ void liftSamples(typename Work::State* values) {
  const unsigned item = (blockIdx.x * kThreads) + threadIdx.x;
  values[item] = Work::lift(sampleOf(item));
}

template <class Work>
const votive::DeviceArray<typename Work::State>& valuesOf(unsigned items) {
  static votive::DeviceArray<typename Work::State> values;
  if (values.size() != items) {
    values = votive::DeviceArray<typename Work::State>(items);
    votive::launch({items / kThreads, kThreads}, liftSamples<Work>, values.data());
  }
  return values;
}

/// What every trial has: the keys, and a table that starts as zeros.
template <class Work>
class KeyedTrial {
 public:
  using State = typename Work::State;

  explicit KeyedTrial(Load load) : load_(load), keys_(keysOf(load)), table_(load.keys) {}

  double updates() const { return load_.items; }

  bool right() const {
    const votive::HostArray<State> table = table_;
    return std::equal(table.begin(), table.end(), reference().begin(),
                      [](State a, State b) { return Work::digest(a) == Work::digest(b); });
  }

 protected:
  Load load_;
  votive::DeviceArray<unsigned> keys_;
  votive::DeviceArray<State> table_;

 private:
  const std::vector<State>& reference() const {
    static std::map<Load, std::vector<State>> known;
    std::vector<State>& table = known[load_];
    if (table.empty()) {
      table.resize(load_.keys);
      const votive::HostArray<unsigned> keys = keys_;
      for (unsigned item = 0; item < load_.items; ++item) {
        table[keys[item]] = Work::merge(table[keys[item]], Work::lift(sampleOf(item)));
      }
    }
    return table;
  }
};

}  // namespace bench
