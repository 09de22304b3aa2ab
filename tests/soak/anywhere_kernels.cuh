// The soak of what works from divergent code: Mutex, the references and the accumulators.
#pragma once

#include "soak/block_kernels.cuh"
#include "soak/books.cuh"

namespace soak {

enum AnywhereWay : unsigned char { kMutex, kTwoMutexes, kAtomicRef, kLockedRef };

/// Threads leave at different times, and call `work(item)` from two places.
template <class Work>
__device__ void diverge(const Round& round, Work work) {
  const unsigned trips = round.trips - (mix(round.seed, gridRank()) % ((round.trips / 4) + 1));
  for (unsigned trip = 0; trip < trips; ++trip) {
    Item item(round, trip);
    if (!item.active) continue;
    if (item.value % 4 == 0) {
      work(item);
      item.value = mix(item.value);
    }
    if (item.value % 4 != 0) work(item);
  }
}

template <class T, votive::Scope S>
__device__ void useAnywhere(const Round& round, votive::Span<T> table, votive::Mutex<S>* mutexes) {
  using Locked = votive::LockedRef<T, S>;
  Books books(round);
  diverge(round, [&](const Item& item) {
    T& cell = table[item.key];
    votive::Mutex<S>& mutex = mutexes[item.key];
    const auto step = [&](T old) { return Add()(old, item.as<T>()); };
    if (round.way == kTwoMutexes) {
      votive::critical(mutex, mutexes[item.otherKey], [&] { transfer(table, item); });
      books.transfer(item);
      return;
    }
    if (round.way == kMutex) {
      books.fetched(mutex.critical([&] { return addTo(cell, item.as<T>()); }));
    } else if (round.way == kLockedRef || !votive::isLockFree<T>) {
      books.fetched(Locked(cell, mutex).fetchUpdate(step));
    } else if constexpr (votive::isLockFree<T>) {
      books.fetched(votive::AtomicRef<T, S>(cell).fetchUpdate(step));
    }
    books.put(item.value, item.key);
  });
  books.close();
}

template <class T>
__global__ void __launch_bounds__(1024) useShared(Round round) {
  using Mutex = votive::Mutex<votive::Scope::block>;
  __shared__ T cells[kSharedKeys];
  __shared__ Mutex mutexes[kSharedKeys];
  const votive::Span<T> table(cells, round.keys);
  votive::blockFill(table, T{});
  votive::blockFill(votive::Span<Mutex>(mutexes, round.keys), Mutex{});
  useAnywhere(round, table, mutexes);
  __syncthreads();
  Books(round).audit(table, rank(), threads(), round.way != kTwoMutexes);
}

template <class T>
__global__ void __launch_bounds__(1024)
    useGlobal(Round round, votive::Span<T> table, votive::Mutex<>* mutexes) {
  useAnywhere(round, table, mutexes);
}

enum AccumulatorWay : unsigned char { kDirect, kCached };

template <class T>
__global__ void __launch_bounds__(1024)
    useAccumulator(Round round, votive::Accumulator<T, Add> accumulator) {
  using Cache = votive::BlockAccumulator<T, Add, 128>;
  __shared__ typename Cache::TempStorage storage;
  const Cache cache(storage, accumulator);
  Books books(round);
  diverge(round, [&](const Item& item) {
    if (round.way == kCached) {
      cache.add(item.key, item.as<T>());
    } else {
      accumulator.add(item.key, item.as<T>());
    }
    books.put(item.value, item.key);
  });
  cache.flush();
  books.close();
}

/// A tally whose sum is exact: it takes one number as three items, of which two are huge and
/// cancel.
struct Exact {
  unsigned count;
  double sum;
};

using ExactAdd = votive::Fields<votive::Sum, votive::ExactSum>;

template <class View>
__device__ void addThrough(const View& view, const Item& item, Narrow /*type*/) {
  view.add(item.key, item.as<Narrow>());
}

template <class View>
__device__ void addThrough(const View& view, const Item& item, Exact /*type*/) {
  // Eight bits, so that a double holds every total.
  const double huge = (1.0 + mix(item.value)) * (item.value % 2 == 0 ? 0x1p70 : -0x1p200);
  const double parts[] = {huge, static_cast<double>(item.value % 256), -huge};
  VOTIVE_UNROLL(1)
  for (unsigned i = 0; i < 3; ++i) view.add(item.key, {i % 2, parts[i]});
}

/// For one of Votive's own operations.
template <class T, class Op, class View>
__global__ void __launch_bounds__(1024) useView(Round round, View view) {
  using Cache = votive::BlockAccumulator<T, Op, 128>;
  __shared__ typename Cache::TempStorage storage;
  const Cache cache(storage, view);
  Books books(round);
  diverge(round, [&](const Item& item) {
    if (round.way == kCached) {
      addThrough(cache, item, T{});
    } else {
      addThrough(view, item, T{});
    }
    books.put(std::is_same_v<T, Exact> ? item.value % 256 : item.value, item.key);
  });
  cache.flush();
  books.close();
}

/// The input of combineByKey. Idle threads give a key outside the table.
template <class T>
__global__ void __launch_bounds__(1024) writeItems(Round round, unsigned* keys, T* values) {
  Books books(round);
  for (unsigned trip = 0; trip < round.trips; ++trip) {
    const Item item(round, trip);
    const std::size_t index = (std::size_t{trip} * round.blocks * threads()) + gridRank();
    keys[index] = item.active ? item.key : round.keys + item.key;
    values[index] = item.as<T>();
    if (item.active) {
      books.put(item.value, item.key);
    } else {
      books.expectRejection();
    }
  }
  books.close();
}

template <class T>
__global__ void __launch_bounds__(1024)
    auditGlobal(Round round, votive::Span<T> table, bool allFetched) {
  Books(round).audit(table, gridRank(), gridDim.x * threads(), allFetched);
}

}  // namespace soak
