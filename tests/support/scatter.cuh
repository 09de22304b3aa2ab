// Every way to add by key with one of Votive's operations, behind one call.
#pragma once

#include <cstring>
#include <random>
#include <votive/algorithm/combine_by_key.cuh>
#include <votive/half.cuh>

#include "support/device_test.cuh"

namespace test {

#if defined(VOTIVE_SIMULATOR) && VOTIVE_SIM_FINDS_RACES
// Four blocks of 1024 threads would take ThreadSanitizer gigabytes, and minutes.
inline const int kScatterBlocks = votive::sim::options().residentBlocks = 2;
#endif

enum class Way : unsigned char {
  accumulator,
  wholeCache,   ///< a BlockAccumulator in which the table fits, in front of an Accumulator
  taggedCache,  ///< one with few slots
  table,
  tableBehindWholeCache,
  tableBehindTaggedCache,
  hostCall,
  hostCache,   ///< the host call's algorithms for many items
  hostPasses,  ///< and for a table that is too large for its scratch
  hostSort,
};

inline constexpr Way kWays[] = {Way::accumulator,
                                Way::wholeCache,
                                Way::taggedCache,
                                Way::table,
                                Way::tableBehindWholeCache,
                                Way::tableBehindTaggedCache,
                                Way::hostCall,
                                Way::hostCache,
                                Way::hostPasses,
                                Way::hostSort};

/// Threads skip trips by a pattern, so the lanes that arrive together have gaps.
template <class T, class Target>
__device__ void addItems(votive::Span<const int> keys, const T* values, const Target& target) {
  for (const auto [i, active] : votive::gridStride(keys.size())) {
    VOTIVE_UNROLL(1)
    for (unsigned turn = 0; active && turn < 2; ++turn) {
      if ((i % 5 == 3) == (turn == 1)) target.add(keys[i], values[i]);
    }
  }
}

template <class T, class Op, class View>
__global__ void __launch_bounds__(256)
    scatterItems(votive::Span<const int> keys, const T* values, View view, std::size_t cacheBytes) {
  if (cacheBytes == 0) return addItems(keys, values, view);
  const votive::BlockAccumulator<T, Op> cache(votive::dynamicShared<char>(), cacheBytes, view);
  VOTIVE_UNROLL(1)
  for (std::size_t half = 0; half < 2; ++half) {
    const std::size_t first = half * (keys.size() / 2);
    addItems(keys.subspan(first, (keys.size() + half) / 2), values + first, cache);
    cache.flush();
  }
}

template <class T>
struct Items {
  std::vector<int> keys;
  std::vector<T> values;

  void add(int key, const T& value) {
    keys.push_back(key);
    values.push_back(value);
  }

  void shuffle(unsigned seed) {
    std::shuffle(keys.begin(), keys.end(), std::mt19937(seed));
    std::shuffle(values.begin(), values.end(), std::mt19937(seed));
  }
};

/// Whether `way` exists for these types, and differs from the others.
template <class T, class Op>
bool serves(Way way) {
  namespace detail = votive::detail;
  if (way == Way::hostSort)
    return detail::kMaySort<T, Op, detail::ItemSource<const int*, const T*>>;
  if (way == Way::hostPasses) return detail::kRoundsOnce<T, Op>;
  return way >= Way::table || !detail::needsState<T, Op>();
}

/// Returns `start` with the items merged in. `strays` of their keys lie outside it.
template <class T, class Op>
std::vector<T> scatter(Way way, const Items<T>& items, const std::vector<T>& start, const Op& op,
                       unsigned long long strays = 0, votive::LaunchConfig config = {3, {25, 3}}) {
  namespace detail = votive::detail;
  const DeviceArray<int> keys = toDevice(items.keys);
  const DeviceArray<T> values = toDevice(items.values);
  const DeviceArray<T> table = toDevice(start);
  const DeviceArray<unsigned long long> rejected(1);

  using Cache = votive::BlockAccumulator<T, Op>;
  if (way == Way::wholeCache || way == Way::tableBehindWholeCache) {
    config.sharedBytes = std::min<std::size_t>(5 * Cache::bytesFor(start.size()), 48 << 10);
  } else if (way == Way::taggedCache || way == Way::tableBehindTaggedCache) {
    config.sharedBytes = Cache::bytesFor(12);
  }
  const auto launchOn = [&](auto view) {
    votive::launch(config, scatterItems<T, Op, decltype(view)>, keys, values.data(), view,
                   config.sharedBytes);
  };

  if (way == Way::hostCall) {
    votive::combineByKey(keys, values, table, op, {nullptr, false, rejected.data()});
  } else if (way > Way::hostCall) {
    detail::ScatterLimits limits;
    limits.sharedBytes = 48 << 10;
    limits.mostSorted = way == Way::hostSort ? limits.mostSorted : 0;
    if (way == Way::hostCache) limits.alwaysCached = 0;
    if (way != Way::hostCache)
      limits.scratchBytes = ((start.size() / 3) + 3) * detail::EncodedTable<T, Op>::kSlotBytes;
    const auto source = detail::checkedItems(keys, values, votive::Span<T>(table),
                                             {nullptr, false, rejected.data()});
    detail::combineKnown(source, detail::Destination<T>{table.data(), table.size()}, op, limits,
                         nullptr);
  } else if (way >= Way::table) {
    const votive::ScatterTable<T, Op> sums(start.size(), op);
    launchOn(sums.view(rejected.data()));
    sums.combineInto(table);
  } else if constexpr (!detail::needsState<T, Op>()) {
    launchOn(votive::Accumulator(table, op, rejected.data()));
  }
  EXPECT_EQ(toHost(rejected)[0], strays);
  return toHost(table);
}

template <class Number>
unsigned long long bitsOf(Number number) {
  unsigned long long bits = 0;
  std::memcpy(&bits, &number, sizeof(number));
  return bits;
}

template <class Number>
Number fromBits(unsigned long long bits) {
  Number number{};
  std::memcpy(static_cast<void*>(&number), &bits, sizeof(number));
  return number;
}

/// Scattered, in runs, and one for all. Every eleventh lies outside the table.
inline int mixedKey(std::mt19937& random, std::size_t item, std::size_t size) {
  const auto key = static_cast<int>((item / 200 % 3 == 0   ? random()
                                     : item / 200 % 3 == 1 ? item / 7
                                                           : 5) %
                                    size);
  if (item % 11 != 10) return key;
  return item % 2 == 0 ? -1 - key : static_cast<int>(size) + (key % 2);
}

}  // namespace test
