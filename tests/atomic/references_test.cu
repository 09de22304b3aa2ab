// AtomicRef and LockedRef, but for fetchMin and fetchMax.

#include <cmath>
#include <type_traits>
#include <vector>

#include "atomic/history.cuh"

namespace test {
namespace {

static_assert(votive::isLockFree<char> && votive::isLockFree<short> && votive::isLockFree<float> &&
              votive::isLockFree<Nearest> && votive::isLockFree<Sealed<8>>);
static_assert(!votive::isLockFree<Bytes<3>> && !votive::isLockFree<Words<8>> &&
              !votive::isLockFree<Words<16>> && !votive::isLockFree<Sealed<32>>);
#if VOTIVE_DETAIL_ARCH != 0
static_assert(votive::isLockFree<Sealed<16>> == (VOTIVE_DETAIL_ARCH >= 900));
#endif
static_assert(std::is_trivially_copyable_v<votive::AtomicRef<float>> &&
              std::is_trivially_copyable_v<votive::LockedRef<Padded>>);

using References = DeviceTest;

/// In the even blocks all lanes update together, and in the odd ones they mix their calls.
template <class Ref, class T>
__device__ Note callOne(const Ref& ref, const T& input, unsigned choice) {
  if (blockIdx.x % 2 == 0 || choice % 3 == 0) {
    const T found = ref.fetchUpdate([&](const T& old) { return Stir{}(old, input); });
    return note(found, Stir{}(found, input));
  }
  if (choice % 3 == 1) return note(ref.exchange(input), input);
  T expected = ref.load();
  const bool swapped = ref.compareExchange(expected, input);
  return note(expected, swapped ? input : expected);
}

template <votive::Order O = votive::Order::acqRel>
struct VisitLockFree {
  template <class T, Scope S>
  __device__ Note operator()(T& object, votive::Mutex<S>& /*mutex*/, const T& input,
                             unsigned choice) const {
    return callOne(votive::AtomicRef<T, S, O>(object), input, choice);
  }
};

struct VisitEitherWay {
  template <class T, Scope S>
  __device__ Note operator()(T& object, votive::Mutex<S>& mutex, const T& input,
                             unsigned choice) const {
    return callOne(lockFreeIfPossible(object, mutex), input, choice);
  }
};

TEST_F(References, OneByte) { expectSerialHistories<Bytes<1>, Place::global, VisitLockFree<>>(); }

TEST_F(References, TwoBytesInSharedMemory) {
  expectSerialHistories<Bytes<2, 2>, Place::shared, VisitLockFree<>>();
}

TEST_F(References, FourBytesRelaxedWithinABlock) {
  using Relaxed = VisitLockFree<votive::Order::relaxed>;
  expectSerialHistories<Bytes<4, 4>, Place::globalForBlock, Relaxed>();
}

TEST_F(References, EightBytesAtSystemScope) {
  expectSerialHistories<Sealed<8>, Place::globalForSystem, VisitLockFree<>>();
}

TEST_F(References, SixteenBytesOnAnyChip) {
  expectSerialHistories<Sealed<16>, Place::global, VisitEitherWay>();
}

/// The host asks isLockFree whether a kernel may exist, so its answer must hold on the device.
template <class T>
void expectSerialIfLockFree() {
  if constexpr (votive::isLockFree<T>) {
    expectSerialHistories<T, Place::shared, VisitLockFree<>>();
  } else {
    GTEST_SKIP() << "This build has a chip without atomics of " << sizeof(T) << " bytes.";
  }
}

TEST_F(References, SixteenBytesInSharedMemory) { expectSerialIfLockFree<Sealed<16>>(); }

TEST_F(References, ThreeBytesLockedInSharedMemory) {
  expectSerialHistories<Bytes<3>, Place::shared, VisitEitherWay>();
}

TEST_F(References, PaddedAndLockedAtSystemScope) {
  expectSerialHistories<Padded, Place::globalForSystem, VisitEitherWay>();
}

/// Threads store values whose words are all equal, and count the loads that show any other.
template <class T>
__global__ void storeAndLoad(unsigned* torn, void* object, votive::Mutex<>* mutex) {
  const auto ref = lockFreeIfPossible(objectAt<T>(object), *mutex);
  if (rank() % 3 != 0) ref.store(T::from([](unsigned) { return 1 + (gridRank() % 255); }));
  const T found = ref.load();
  const bool whole = digest(found) == digest(T::from([&](unsigned) { return found.part(0); }));
  const bool missedOwnStore = rank() % 3 != 0 && found.part(0) == 0;
  if (!whole || missedOwnStore) atomicAdd(torn, 1U);
}

TEST_F(References, StoresAndLoadsDoNotTear) {
  for (const auto kernel : {storeAndLoad<Sealed<16>>, storeAndLoad<Words<40>>}) {
    const DeviceArray<unsigned> object(10);
    const DeviceArray<votive::Mutex<>> mutex(1);
    const unsigned blocks = kLight ? 4 : 1000;
    EXPECT_EQ(resultOf({blocks, 50}, kernel, object.data(), mutex.data()), 0U);
  }
}

/// Each thread counts in a cell of its own, by one of five means. The cells of a word belong to
/// different blocks. One miss of a compareExchange or an exchange would change the count.
template <class T>
__global__ void countBesideOthers(T* cells, unsigned rounds) {
  const unsigned index = (rank() * gridDim.x) + blockIdx.x;
  const votive::AtomicRef<T> ref(cells[index]);
  const auto next = [](T old) { return static_cast<T>(old + 1); };
  volatile T& plain = cells[index];
  for (unsigned round = 0; round < rounds; ++round) {
    T count = ref.load();
    if (index % 5 == 0) ref.update(next);
    if (index % 5 == 1) ref.compareExchange(count, next(count));
    if (index % 5 == 2 && ref.exchange(next(count)) != count) return;
    if (index % 5 == 3) ref.store(next(count));
    if (index % 5 == 4) plain = next(count);
  }
}

TEST_F(References, SmallTypesLeaveBusyNeighboursAlone) {
  const unsigned blockThreads = kLight ? 5 : 256;
  const unsigned short trips = kLight ? 100 : 1001;
  EXPECT_EQ(resultsOf(4 * blockThreads, {4, blockThreads}, countBesideOthers<unsigned char>, trips),
            std::vector<unsigned char>(4 * blockThreads, trips % 256));
  EXPECT_EQ(
      resultsOf(2 * blockThreads, {2, blockThreads}, countBesideOthers<unsigned short>, trips),
      std::vector<unsigned short>(2 * blockThreads, trips));
}

struct Swap {
  float object, expected;
  bool swapped;
};

__global__ void swapForSeven(Swap* swaps, votive::Mutex<>* mutex) {
  Swap& swap = swaps[rank()];
  swap.swapped =
      mutex != nullptr
          ? votive::LockedRef<float>(swap.object, *mutex).compareExchange(swap.expected, 7)
          : votive::AtomicRef<float>(swap.object).compareExchange(swap.expected, 7);
}

TEST_F(References, CompareExchangeComparesBits) {
  const auto otherNan = as<float>(0x7fc00001U);
  const std::vector<Swap> before{
      {NAN, NAN, true}, {1, 1, true}, {otherNan, NAN, false}, {-0.0F, 0.0F, false}, {1, 2, false}};
  for (const unsigned mutexes : {0U, 1U}) {
    const auto swaps = toDevice(before);
    const DeviceArray<votive::Mutex<>> mutex(mutexes);
    votive::launch({1, before.size()}, swapForSeven, swaps.data(), mutex.data());
    const auto after = toHost(swaps);
    for (std::size_t i = 0; i < before.size(); ++i) {
      SCOPED_TRACE("case " + std::to_string(i) + (mutexes != 0 ? ", locked" : ""));
      EXPECT_EQ(after[i].swapped, before[i].swapped);
      EXPECT_EQ(as<Word>(after[i].object), as<Word>(before[i].swapped ? 7 : before[i].object));
      EXPECT_EQ(as<Word>(after[i].expected), as<Word>(before[i].object));
    }
  }
}

using Gapped = votive::AlignedPair<unsigned char, unsigned>;

/// Every value that is written has other bytes in its padding. The loop of compareExchange is
/// bounded, so that a fault shows as a low count.
__global__ void countWithPadding(Word* cells) {
  const auto next = [](Gapped old) {
    auto value = as<Gapped>(Word{scramble(gridRank() + old.second)});
    value.first = old.first;
    value.second = old.second + 1;
    return value;
  };
  votive::AtomicRef<Gapped>(objectAt<Gapped>(&cells[0])).update(next);

  const votive::AtomicRef<Gapped> ref(objectAt<Gapped>(&cells[1]));
  Gapped expected{9, 0};
  for (unsigned tries = 0; tries <= gridDim.x * threads(); ++tries) {
    if (ref.compareExchange(expected, next(expected))) break;
  }
}

TEST_F(References, PaddingMakesNothingSpin) {
  const DeviceArray<Word> cells{0xabcdef09, 0xabcdef09};
  votive::launch({3, 40}, countWithPadding, cells.data());
  for (const Word cell : toHost(cells)) EXPECT_EQ(as<Gapped>(cell), (Gapped{9, 120}));
}

struct Triple {
  unsigned a, b, c;

  __device__ Triple operator+(Triple other) const {
    return {a + other.a, b + other.b, c + other.c};
  }
};

/// Having read through a `__restrict__` pointer, nvcc would reuse that value inside a section.
__global__ void addThroughRestrict(Triple* __restrict__ byRef, Triple* __restrict__ byAccumulator,
                                   votive::Mutex<>* mutex) {
  const Triple amount = *byRef + *byAccumulator;
  __syncthreads();
  votive::LockedRef<Triple>(*byRef, *mutex).update([&](Triple old) { return old + amount; });
  votive::Accumulator<Triple, Plus>({byAccumulator, 1}, {}, {}, {mutex, 1}).add(0, amount);
}

TEST_F(References, PointersMayBeRestrict) {
  const DeviceArray<Triple> sums{{1, 2, 3}, {1, 2, 3}};
  const DeviceArray<votive::Mutex<>> mutex(1);
  votive::launch({1, 100}, addThroughRestrict, sums.data(), sums.data() + 1, mutex.data());
  for (const Triple sum : toHost(sums)) {
    EXPECT_EQ((std::vector{sum.a, sum.b, sum.c}), (std::vector{201U, 402U, 603U}));
  }
}

}  // namespace
}  // namespace test
