// The property behind rank_order_*_test.cu: every call equals a serial loop in rank order.
//
// One kernel makes all calls, one after another on one scratch. Each block has its own set of
// active threads and its own spread of keys.
#pragma once

#include <cstring>
#include <new>
#include <type_traits>
#include <vector>

#include "support/blocks.cuh"
#include "support/values.cuh"

namespace test {

template <class Value, int MaxThreads, class InputValue = Value, std::size_t... ScratchBytes>
struct Case {
  using T = Value;
  using Input = InputValue;
  using Atomics = votive::BlockAtomics<MaxThreads, votive::Election::ballot, ScratchBytes...>;
  static constexpr unsigned kMaxThreads = MaxThreads;
};

/// Each call has a table of its own; those without a key use its first element.
enum Call : unsigned char {
  kCritical,
  kUpdate,
  kFetchUpdate,
  kCombine,
  kCombineAll,
  kCriticalByKey,
  kUpdateByKey,
  kFetchUpdateByKey,
  kCombineByKey,
  kCalls,
};

/// What one thread of one block does.
struct Role {
  bool active;
  unsigned key;
  unsigned seed;

  /// Keys are all equal, few, as many as threads, or rare with one common among them.
  __host__ __device__ static Role of(unsigned block, unsigned rank, unsigned threads,
                                     unsigned seed) {
    const unsigned random = scramble((((seed << 8) + block) << 10) + rank);
    const unsigned spreads[] = {1, 5, threads, tableSize(threads), tableSize(threads)};
    const unsigned spread = (block + seed) % 5;
    const bool common = spread == 4 && random % 8 == 0;
    return {isActive(static_cast<Activity>(block % kActivities), rank, threads, seed + block),
            common ? 0 : (random >> 3) % spreads[spread], random};
  }

  __host__ __device__ static unsigned tableSize(unsigned threads) { return (2 * threads) + 5; }
};

template <class T>
__host__ __device__ void store(T& place, const T& value) {
  new (&place) T(value);
}

/// `fetched` has a row of results for each call, as `tables` has a table.
template <class C, class T = typename C::T>
__global__ void __launch_bounds__(C::kMaxThreads)
    makeAllCalls(T* tables, T* fetched, unsigned seed) {
  const auto atomics = makeAtomics<typename C::Atomics>();
  const Role role = Role::of(blockIdx.x, rank(), threads(), seed);
  const unsigned key = role.active ? role.key : 0x7fffffff;  // never to be used
  const auto input = randomValue<typename C::Input>(role.seed);
  const auto value = randomValue<T>(role.seed);
  const auto table = [&](Call call) {
    const unsigned size = Role::tableSize(threads());
    return votive::Span<T>(tables + (((blockIdx.x * kCalls) + call) * size), size);
  };
  const auto keep = [&](Call call, const T& result) {
    store(fetched[(((blockIdx.x * kCalls) + call) * threads()) + rank()], result);
  };
  const auto stir = [&](T& target) {
    const T before = target;
    __threadfence_block();
    store(target, Stir{}(before, input));
    return before;
  };

  keep(kCritical, atomics.critical([&] { return stir(table(kCritical)[0]); }, role.active));
  atomics.update(table(kUpdate)[0], input, Stir{}, role.active);
  keep(kFetchUpdate, atomics.fetchUpdate(table(kFetchUpdate)[0], input, Stir{}, role.active));
  atomics.combine(table(kCombine)[0], value, Compose{}, role.active);
  atomics.combine(table(kCombineAll)[0], value, Compose{});
  keep(kCriticalByKey,
       atomics.criticalByKey(key, [&] { return stir(table(kCriticalByKey)[key]); }, role.active));
  atomics.updateByKey(table(kUpdateByKey).data(), key, input, Stir{}, role.active);
  keep(kFetchUpdateByKey,
       atomics.fetchUpdateByKey(table(kFetchUpdateByKey), key, input, Stir{}, role.active));
  atomics.combineByKey(table(kCombineByKey), key, value, Compose{}, role.active);
}

struct Zero {
  __host__ __device__ unsigned operator()(unsigned /*part*/) const { return 0; }
};

template <class T>
T idleResult() {
  if constexpr (std::is_default_constructible_v<T>) {
    return T{};
  } else {
    return T::from(Zero{});
  }
}

template <class C, class T = typename C::T>
void runSerially(Call call, unsigned block, unsigned threads, unsigned seed, T* table, T* fetched) {
  const bool keyed = call >= kCriticalByKey;
  const bool combines = call == kCombine || call == kCombineAll || call == kCombineByKey;
  const bool fetches = !combines && call != kUpdate && call != kUpdateByKey;
  for (unsigned rank = 0; rank < threads; ++rank) {
    const Role role = Role::of(block, rank, threads, seed);
    const bool active = role.active || call == kCombineAll;
    T& target = table[keyed ? role.key : 0];
    if (fetches) store(fetched[rank], active ? target : idleResult<T>());
    if (!active) continue;
    store(target, combines ? Compose{}(target, randomValue<T>(role.seed))
                           : Stir{}(target, randomValue<typename C::Input>(role.seed)));
  }
}

template <class T>
std::vector<T> randomValues(unsigned count) {
  std::vector<T> values;
  values.reserve(count);
  for (unsigned i = 0; i < count; ++i) values.push_back(randomValue<T>(i));
  return values;
}

template <class T>
void expectSameRows(const std::vector<T>& got, const std::vector<T>& expected, unsigned row) {
  for (unsigned i = 0; i < expected.size(); ++i) {
    ASSERT_EQ(partsOf(got[i]), partsOf(expected[i]))
        << "block " << i / row / kCalls << ", call " << i / row % kCalls << ", index " << i % row;
  }
}

template <class C>
void expectRankOrder() {
  using T = typename C::T;
  unsigned seed = sizeof(T);
  for (const dim3 shape : blockShapes(C::kMaxThreads)) {
    ++seed;
    SCOPED_TRACE(describe(shape) + ", seed " + std::to_string(seed));
    const unsigned threads = volume(shape);
    const unsigned size = Role::tableSize(threads);
    // Every activity meets every spread of keys, where the simulator can afford it.
    const unsigned blocks = kLight ? kActivities : 5 * kActivities;

    auto tables = randomValues<T>(blocks * kCalls * size);
    auto fetched = randomValues<T>(blocks * kCalls * threads);
    const auto deviceTables = toDevice(tables);
    const auto deviceFetched = toDevice(fetched);
    votive::launch({blocks, shape}, makeAllCalls<C>, deviceTables.data(), deviceFetched.data(),
                   seed);

    for (unsigned row = 0; row < blocks * kCalls; ++row) {
      runSerially<C>(static_cast<Call>(row % kCalls), row / kCalls, threads, seed,
                     &tables[row * size], &fetched[row * threads]);
    }
    expectSameRows(toHost(deviceTables), tables, size);
    expectSameRows(toHost(deviceFetched), fetched, threads);
    if (::testing::Test::HasFailure()) return;
  }
}

using RankOrder = DeviceTest;

}  // namespace test
