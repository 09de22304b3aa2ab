// The soak of GroupTable and groupBy.
#pragma once

#include "soak/anywhere_kernels.cuh"

namespace soak {

/// Many keys share their first word.
struct SparseKey {
  Count low, rest;

  __device__ static SparseKey of(unsigned key) { return {key % 4, Count{key / 4} << 32}; }
};

__device__ inline unsigned denseKey(unsigned key) { return key; }
__device__ inline unsigned denseKey(SparseKey key) {
  return static_cast<unsigned>(key.low + (key.rest >> 30));
}

/// An item that the table refuses stays out of the books.
template <class T>
__global__ void __launch_bounds__(1024)
    useGroups(Round round, votive::GroupView<SparseKey, T, votive::Sum> view) {
  using Cache = votive::BlockAccumulator<T, votive::Sum, 128, SparseKey>;
  __shared__ typename Cache::TempStorage storage;
  const Cache cache(storage, view);
  Books books(round);
  diverge(round, [&](const Item& item) {
    const SparseKey key = SparseKey::of(item.key);
    if (round.way == kCached ? cache.add(key, item.as<T>()) : view.add(key, item.as<T>()))
      books.put(item.value, item.key);
  });
  cache.flush();
  books.close();
}

/// Copies each group to its element, so a key with two groups loses one. The items of other keys
/// count as rejected.
template <class Key, class T>
__global__ void spreadGroups(Round round, votive::Span<const Key> keys, const T* totals,
                             votive::Span<T> table) {
  for (const auto [i, active] : votive::gridStride(keys.size())) {
    if (!active) return;
    if (denseKey(keys[i]) < table.size()) {
      table[denseKey(keys[i])] = totals[i];
    } else {
      atomicAdd(&round.ledger->balance, Count{totals[i].count});
    }
  }
}

}  // namespace soak
