// The soak of what lives in one block: BlockAtomics, the collections and the job pool.
#pragma once

#include "soak/books.cuh"

namespace soak {

inline constexpr unsigned kSharedKeys = 512;

enum BlockWay : unsigned char {
  kCritical,
  kUpdate,
  kFetchUpdate,
  kCombine,
  kCriticalByKey,
  kCriticalByKeys,
  kUpdateByKey,
  kFetchUpdateByKey,
  kCombineByKey
};

template <votive::Election E>
__global__ void __launch_bounds__(1024) useBlockAtomics(Round round) {
  using Atomics = votive::BlockAtomics<1024, E>;
  __shared__ typename Atomics::TempStorage scratch;
  __shared__ Wide cells[kSharedKeys];
  const Atomics atomics(scratch);
  const int way = round.way;
  if (way < kCriticalByKey) round.keys = 1;
  const votive::Span<Wide> table(cells, round.keys);
  votive::blockFill(table, Wide{});

  Books books(round);
  for (unsigned trip = 0; trip < round.trips; ++trip) {
    const Item item(round, trip);
    const Wide amount = item.as<Wide>();
    const bool active = item.active;
    const auto section = [&] { return addTo(table[item.key], amount); };
    if (way == kCriticalByKeys) {
      atomics.criticalByKeys(item.key, item.otherKey, [&] { transfer(table, item); }, active);
      if (active) books.transfer(item);
      continue;
    }
    if (way == kCritical) books.fetched(atomics.critical(section, active));
    if (way == kUpdate) atomics.update(table[0], amount, Add(), active);
    if (way == kFetchUpdate) books.fetched(atomics.fetchUpdate(table[0], amount, Add(), active));
    if (way == kCombine) atomics.combine(table[0], amount, Add(), active);
    if (way == kCriticalByKey) books.fetched(atomics.criticalByKey(item.key, section, active));
    if (way == kUpdateByKey) atomics.updateByKey(table, item.key, amount, Add(), active);
    if (way == kFetchUpdateByKey) {
      books.fetched(atomics.fetchUpdateByKey(table, item.key, amount, Add(), active));
    }
    if (way == kCombineByKey) atomics.combineByKey(table, item.key, amount, Add(), active);
    if (active) books.put(item.value, item.key);
  }
  books.audit(
      table, rank(), threads(),
      way == kCritical || way == kFetchUpdate || way == kCriticalByKey || way == kFetchUpdateByKey);
}

/// Mixes collective calls with divergent ones, with no barrier between them.
template <class Container>
__global__ void __launch_bounds__(1024) useContainer(Round round) {
  __shared__ Container container;
  container.init();

  Books books(round);
  unsigned value = 0;
  for (unsigned trip = 0; trip < round.trips; ++trip) {
    const Item item(round, trip);
    const unsigned call = mix(round.seed + blockIdx.x, trip) % 3;
    if (call == 0) {
      if (container.push(item.value, item.active)) books.put(item.value);
    } else if (call == 1) {
      if (container.pop(value, item.active)) books.take(value);
    } else if (item.active && item.value % 2 == 0) {
      if (container.tryPush(item.value)) books.put(item.value);
    } else if (item.active) {
      if (container.tryPop(value)) books.take(value);
    }
  }
  for (bool found = true; __syncthreads_or(found) != 0;) {
    found = container.pop(value);
    if (found) books.take(value);
  }
  books.close();
}

/// A job's lowest two bits are the generations that may follow it.
template <class Pool>
__device__ void runJobs(const Round& round, Pool& pool) {
  Books books(round);
  const auto spawn = [&](unsigned job) {
    if (pool.trySpawn(job)) books.put(job);
  };
  constexpr unsigned kOperationsPerRoot = 5;
  for (unsigned trip = 0; trip < round.trips; trip += kOperationsPerRoot) {
    const Item item(round, trip);
    if (item.active) spawn(item.value);
    pool.run([&](unsigned job) {
      books.take(job);
      const unsigned children = job % 4 == 0 ? 0 : mix(job) % 3;
      for (unsigned i = 1; i <= children; ++i) spawn((mix(job, i) * 4) + (job % 4) - 1);
    });
  }
  books.close();
}

template <class Pool>
__global__ void __launch_bounds__(1024) usePool(Round round) {
  __shared__ Pool pool;
  pool.init();
  runJobs(round, pool);
}

/// Blocks pass from run to run at different times, so spawns meet every stage of another's run.
template <class View>
__global__ void __launch_bounds__(1024) useGridPool(Round round, View pool) {
  runJobs(round, pool);
}

}  // namespace soak
