// Accumulator and BlockAccumulator against a serial loop.

#include <cstring>
#include <type_traits>
#include <vector>

#include "atomic/history.cuh"

namespace test {
namespace {

using Accumulators = DeviceTest;

/// Adds each part modulo 256, counting from `origin`. So the identity is not zero bytes, and the
/// operation has a state.
struct AddParts {
  unsigned origin;

  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return T::from([&](unsigned i) { return (a.part(i) + b.part(i) - origin) % 256; });
  }

  template <class T>
  __host__ __device__ T identity() const {
    return T::from([&](unsigned) { return origin; });
  }
};

static_assert(std::is_trivially_copyable_v<votive::Accumulator<Frozen, AddParts>>);

constexpr AddParts kAddParts{7};
constexpr unsigned kRounds = 2;

/// Tables of 1, 2 and 7 elements fit several times, one of 48 exactly, and one of 100 does not.
constexpr std::size_t kSlots = 48;

/// The odd blocks add straight to the table, and their idle threads return early. The even ones go
/// through a cache, whose storage starts as garbage, and flush after each round and once more.
template <class T>
__global__ void __launch_bounds__(kMostThreads)
    accumulate(votive::Accumulator<T, AddParts> accumulator, Crowd crowd) {
  const unsigned thread = gridRank();
  const auto addTo = [&](const auto& sink, unsigned round) {
    sink.add(crowd.target(thread, round), randomValue<T>(crowd.draw(thread, kRounds + round)));
  };
  if (blockIdx.x % 2 == 1) {
    if (!crowd.takesPart(thread)) return;
    VOTIVE_UNROLL(1)
    for (unsigned round = 0; round < kRounds; ++round) addTo(accumulator, round);
    return;
  }

  using Cache = votive::BlockAccumulator<T, AddParts, kSlots>;
  __shared__ typename Cache::TempStorage storage;
  votive::blockFill(Span(reinterpret_cast<unsigned char*>(&storage), sizeof(storage)), 0x01);
  const Cache cache(storage, accumulator);
  VOTIVE_UNROLL(1)
  for (unsigned round = 0; round <= kRounds; ++round) {
    if (round < kRounds && crowd.takesPart(thread)) addTo(cache, round);
    cache.flush();
  }
}

/// The table starts `offset` bytes after an aligned address, and the bytes around it must stay.
/// Unless `lockFree`, the crowds have 1, 3 or a lock for each element.
template <class T>
void expectSerialTotals(bool lockFree, std::size_t offset = 0) {
  constexpr std::size_t kMargin = 32;
  const std::size_t start = kMargin + offset;
  for (const Crowd& crowd : awkwardCrowds()) {
    std::vector<unsigned char> bytes(start + (crowd.targets * sizeof(T)) + kMargin, 0x5a);
    const auto element = [&](unsigned key) { return &bytes[start + (key * sizeof(T))]; };
    const auto read = [&](unsigned key) {
      Bytes<sizeof(T)> raw{};
      std::memcpy(&raw, element(key), sizeof(T));
      return as<T>(raw);
    };
    const auto write = [&](unsigned key, const T& value) {
      std::memcpy(element(key), &value, sizeof(T));
    };
    const auto totals = [&] {
      std::vector<std::vector<unsigned>> parts(crowd.targets);
      for (unsigned key = 0; key < crowd.targets; ++key) parts[key] = partsOf(read(key));
      return parts;
    };

    for (unsigned key = 0; key < crowd.targets; ++key) write(key, randomValue<T>(key));
    const auto memory = toDevice(bytes);
    const unsigned lockCounts[] = {1, 3, crowd.targets};
    const DeviceArray<votive::Mutex<>> locks(lockFree ? 0 : lockCounts[scramble(crowd.seed) % 3]);
    const Span<T> table(reinterpret_cast<T*>(memory.data() + start), crowd.targets);
    votive::launch(
        crowd.config(), accumulate<T>,
        votive::Accumulator<T, AddParts>(table, kAddParts, kAddParts.identity<T>(), locks), crowd);

    for (unsigned thread = 0; thread < crowd.size(); ++thread) {
      for (unsigned round = 0; round < kRounds && crowd.takesPart(thread); ++round) {
        const unsigned key = crowd.target(thread, round);
        write(key, kAddParts(read(key), randomValue<T>(crowd.draw(thread, kRounds + round))));
      }
    }
    const auto expected = totals();
    bytes = toHost(memory);
    ASSERT_EQ(totals(), expected) << describe(crowd) << ", " << locks.size() << " locks";
    std::memset(element(0), 0x5a, crowd.targets * sizeof(T));
    ASSERT_EQ(bytes, std::vector<unsigned char>(bytes.size(), 0x5a)) << describe(crowd);
  }
}

TEST_F(Accumulators, TwoBytes) { expectSerialTotals<Bytes<2>>(true, 2); }
TEST_F(Accumulators, TwoBytesMisaligned) { expectSerialTotals<Bytes<2>>(false, 3); }
TEST_F(Accumulators, ThreeBytes) { expectSerialTotals<Bytes<3>>(false, 1); }
TEST_F(Accumulators, EightBytesWithoutDefault) { expectSerialTotals<Sealed<8>>(true); }
TEST_F(Accumulators, SixteenBytes) {
  expectSerialTotals<Words<16>>(votive::isLockFree<Sealed<16>>);
}
TEST_F(Accumulators, SixteenBytesMisaligned) { expectSerialTotals<Words<16>>(false, 8); }
TEST_F(Accumulators, TwelveBytesWithoutDefault) { expectSerialTotals<Frozen>(false); }
TEST_F(Accumulators, WithPadding) { expectSerialTotals<Padded>(false); }

using Tally = votive::AlignedPair<unsigned char, unsigned>;

struct AddTallies {
  __device__ Tally operator()(Tally a, Tally b) const {
    a.first |= b.first;
    a.second += b.second;
    return a;
  }
};

/// Each thread makes a view of its own, whose identity has other bytes in its padding.
__global__ void tallyWithOwnViews(Tally* table) {
  const auto identity = as<Tally>(Word{scramble(gridRank() + 1) << 8});
  const votive::Accumulator<Tally, AddTallies> accumulator({table, 1}, {}, identity);
  accumulator.add(0, {static_cast<unsigned char>(1U << (rank() % 7)), 1});
}

TEST_F(Accumulators, IdentitiesMayDifferInTheirPadding) {
  const unsigned blocks = kLight ? 6 : 500;
  EXPECT_EQ(resultOf({blocks, 70}, tallyWithOwnViews), (Tally{0x7f, blocks * 70}));
}

/// Two caches follow each other on one storage, with no barrier from the user. A flush makes the
/// totals visible to the block.
__global__ void reuseStorage(unsigned* table) {
  using Cache = votive::BlockAccumulator<unsigned, Plus, 1>;
  __shared__ Cache::TempStorage storage;
  VOTIVE_UNROLL(1)
  for (unsigned keys = 1; keys <= 2; ++keys) {
    const unsigned amount = keys == 1 ? 1 : table[0];
    const Cache cache(storage, {{table + keys - 1, keys}, Plus{}, 0});
    cache.add(rank() % keys, amount);
    cache.flush();
  }
}

TEST_F(Accumulators, CachesFollowEachOtherOnOneSlot) {
  EXPECT_EQ(resultsOf(3, {1, {10, 10}}, reuseStorage), (std::vector<unsigned>{100, 5000, 5000}));
}

/// Each cache has one slot, so the lanes of both collide on the same index.
__global__ void addToEitherCache(unsigned* tables) {
  using Cache = votive::BlockAccumulator<unsigned, Plus, 1>;
  __shared__ Cache::TempStorage storage[2];
  const Cache even(storage[0], {{tables, 1}, Plus{}, 0});
  const Cache odd(storage[1], {{tables + 1, 1}, Plus{}, 0});
  for (unsigned i = 0; i < 10; ++i)
    (rank() % 2 == 0 ? even : odd).add(0, rank() % 2 == 0 ? 1 : 100);
  even.flush();
  odd.flush();
}

TEST_F(Accumulators, LanesMayHoldDifferentCaches) {
  EXPECT_EQ(resultsOf(2, {1, 64}, addToEitherCache), (std::vector<unsigned>{320, 32000}));
}

}  // namespace
}  // namespace test
