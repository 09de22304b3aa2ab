// Answers that hold in any order, through every class.

#include <array>
#include <cfloat>
#include <climits>
#include <cmath>
#include <vector>

#include "atomic/anywhere.cuh"

namespace test {
namespace {

using AnywhereAnswers = DeviceTest;

enum Route : unsigned char {
  kMutex,
  kTwoMutexes,
  kAtomicRef,
  kLockedRef,
  kAccumulator,
  kBlockAccumulator
};

template <class T>
struct Item {
  T value;
  unsigned key;
  bool active = true;
};

/// One thread for each item: `table[key] = op(table[key], value)`.
template <Route W, class T, class Op>
__global__ void applyOneWay(const Item<T>* items, votive::Accumulator<T, Op> accumulator,
                            votive::Mutex<>* mutexes) {
  const Item<T> item = items[gridRank()];
  if constexpr (W == kBlockAccumulator) {
    using Cache = votive::BlockAccumulator<T, Op, 16>;
    __shared__ typename Cache::TempStorage storage;
    const Cache cache(storage, accumulator);
    if (item.active) cache.add(item.key, item.value);
    cache.flush();
  } else if (item.active) {
    T& cell = accumulator.table()[item.key];
    [[maybe_unused]] votive::Mutex<>& mutex = mutexes[item.key];
    const auto step = [&](T old) { return Op()(old, item.value); };
    [[maybe_unused]] const auto section = [&] {
      const T old = cell;
      if (votive::kSimulated) __threadfence_block();
      cell = step(old);
    };
    if constexpr (W == kMutex) mutex.critical(section);
    if constexpr (W == kTwoMutexes) votive::critical(mutex, mutexes[0], section);
    if constexpr (W == kAtomicRef) lockFreeIfPossible(cell, mutex).update(step);
    if constexpr (W == kLockedRef) votive::LockedRef<T>(cell, mutex).update(step);
    if constexpr (W == kAccumulator) accumulator.add(item.key, item.value);
  }
}

/// Passes the table that each way leaves to `check`.
template <class T, class Op, class Check>
void forEachWay(unsigned blocks, const std::vector<Item<T>>& items, const std::vector<T>& start,
                Op op, T identity, Check check) {
  const auto deviceItems = toDevice(items);
  const DeviceArray<votive::Mutex<>> mutexes(start.size());
  const std::array kernels{applyOneWay<kMutex, T, Op>,       applyOneWay<kTwoMutexes, T, Op>,
                           applyOneWay<kAtomicRef, T, Op>,   applyOneWay<kLockedRef, T, Op>,
                           applyOneWay<kAccumulator, T, Op>, applyOneWay<kBlockAccumulator, T, Op>};
  for (unsigned way = 0; way < kernels.size(); ++way) {
    SCOPED_TRACE("way " + std::to_string(way));
    const auto table = toDevice(start);
    votive::launch({blocks, items.size() / blocks}, kernels[way], deviceItems.data(),
                   votive::Accumulator<T, Op>(table, op, identity, mutexes), mutexes.data());
    check(toHost(table));
  }
}

using Doubles = votive::AlignedPair<double, double>;

struct AddBoth {
  __device__ Doubles operator()(Doubles a, Doubles b) const {
    return {a.first + b.first, a.second + b.second};
  }
};

void expectPair(unsigned blocks, const std::vector<Item<Doubles>>& items, Doubles sum) {
  forEachWay(blocks, items, {Doubles{}}, AddBoth{}, Doubles{}, [&](const auto& table) {
    EXPECT_EQ(table[0].first, sum.first);
    EXPECT_EQ(table[0].second, sum.second);
  });
}

#if !defined(VOTIVE_SIM_ARCH)  // slow to simulate, so only once
TEST_F(AnywhereAnswers, SixtyFourBlocksAddToOnePair) {
  if (kFindsRaces) GTEST_SKIP() << "too slow under ThreadSanitizer";
  expectPair(64, std::vector<Item<Doubles>>(64 * 256, {{1, 2}, 0}), {16384, 32768});
}
#endif

TEST_F(AnywhereAnswers, OddThreadsAddInsideABranch) {
  std::vector<Item<Doubles>> items(64);
  for (unsigned i = 0; i < 64; ++i) items[i] = {{1, 2}, 0, i % 2 == 1};
  expectPair(1, items, {32, 64});
}

TEST_F(AnywhereAnswers, AddingToNanEnds) {
  forEachWay<float>(1, std::vector<Item<float>>(32, {1, 0}), {NAN}, Plus{}, 0,
                    [](const auto& table) { EXPECT_TRUE(std::isnan(table[0])) << table[0]; });
}

TEST_F(AnywhereAnswers, BytesLeaveTheirNeighboursAlone) {
  using Byte = unsigned char;
  std::vector<Item<Byte>> items(500);
  for (unsigned i = 0; i < 500; ++i) items[i] = {1, 2 + (i % 5)};
  forEachWay<Byte>(2, items, {0xaa, 0xff, 1, 2, 3, 4, 5, 0xff}, Plus{}, 0, [](const auto& table) {
    EXPECT_EQ(table, (std::vector<Byte>{0xaa, 0xff, 101, 102, 103, 104, 105, 0xff}));
  });
}

struct Least {
  __device__ Nearest operator()(Nearest a, Nearest b) const { return b < a ? b : a; }
};

TEST_F(AnywhereAnswers, ArgminAsAnOperation) {
  const Nearest none{INFINITY, INT_MAX};
  forEachWay<Nearest>(1, {{{3, 0}, 0}, {{-2, 1}, 0}, {{7, 2}, 0}, {{-2, 3}, 0}}, {none}, Least{},
                      none, [](const auto& table) { EXPECT_EQ(table[0], (Nearest{-2, 1})); });
}

struct Records {
  float real = -FLT_MAX;
  int integer = -1;
  Nearest nearest{FLT_MAX, INT_MAX};
  votive::Mutex<> mutex{};
};

/// Four threads offer the same numbers to the maxima, and one each to the minimum.
__global__ void offer(Records* records, bool locked) {
  const float distances[] = {3, -2, 7, -2};
  const Nearest mine{distances[rank()], static_cast<int>(rank())};
  if (locked) {
    votive::LockedRef<float>(records->real, records->mutex).fetchMax(-0.0F);
    votive::LockedRef<int>(records->integer, records->mutex).fetchMax(511);
    votive::LockedRef<Nearest>(records->nearest, records->mutex).fetchMin(mine);
  } else {
    votive::AtomicRef<float>(records->real).fetchMax(-0.0F);
    votive::AtomicRef<int>(records->integer).fetchMax(511);
    votive::AtomicRef<Nearest>(records->nearest).fetchMin(mine);
  }
}

TEST_F(AnywhereAnswers, FetchMinAndFetchMax) {
  for (const bool locked : {false, true}) {
    const Records records = resultOf({1, 4}, offer, locked);
    EXPECT_EQ(as<unsigned>(records.real), 0x80000000U) << locked;
    EXPECT_EQ(records.integer, 511) << locked;
    EXPECT_EQ(records.nearest, (Nearest{-2, 1})) << locked;
  }
}

}  // namespace
}  // namespace test
