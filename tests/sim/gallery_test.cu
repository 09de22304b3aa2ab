// Wrong kernels that the simulator must reject, each beside the right one, which it must pass.
#include <cstdlib>
#include <string>
#include <vector>

#include "support/simulator_test.cuh"

namespace test {
namespace {

using votive::Order;
using votive::Scope;
namespace scoped = votive::scoped;
namespace sim = votive::sim;

constexpr int kSeeds = kFindsRaces ? 4 : 20;

class Gallery : public SimulatorTest {
 protected:
  void SetUp() override {
    sim::options().spinLimit = 1000;
    sim::options().seed = 42;
    sim::options().lockStep = false;
  }

  /// A race that changes the result is found in any build, under some seed.
  template <class Trial>
  static void expectRaceOrWrongResult(Trial trial) {
    if (sim::kFindsRaces) {
      expectRace(trial);
    } else {
      EXPECT_TRUE(contains(errorOf([&] { sim::forEachSeed(kSeeds, trial); }), "returned false"));
    }
  }

  /// ThreadSanitizer prints its report and spoils the exit status, hence a process of its own.
  template <class Trial>
  static void expectRace(Trial trial) {
    ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
    EXPECT_DEATH((trial(), std::exit(0)), "data race.*seed 42, block .*, thread ");
  }
};

class RaceGallery : public Gallery {
 protected:
  void SetUp() override {
    if (!sim::kFindsRaces) GTEST_SKIP() << "needs -fsanitize=thread";
    Gallery::SetUp();
  }
};

struct Guarded {
  int total;
  alignas(8) int lock;  // ThreadSanitizer remembers only four accesses to each eight bytes
};

template <void (*Kernel)(Guarded*)>
bool countsAllThreads() {
  return resultOf({3, 40}, Kernel).total == 120;
}

constexpr int kSpinLine = __LINE__ + 3;
template <bool FenceIn, bool FenceOut>
__global__ void addUnderSpinLock(Guarded* guarded) {
  while (atomicCAS(&guarded->lock, 0, 1) != 0) __nanosleep(100);
  if (FenceIn) __threadfence();
  ++guarded->total;
  if (FenceOut) __threadfence();
  atomicExch(&guarded->lock, 0);
}

template <Scope S>
__global__ void addUnderMutex(Guarded* guarded) {
  reinterpret_cast<votive::Mutex<S>&>(guarded->lock).critical([&] { ++guarded->total; });
}

TEST_F(Gallery, TheNaiveSpinLockUnderLockStep) {
  constexpr auto kNaive = countsAllThreads<addUnderSpinLock<true, true>>;
  sim::forEachSeed(kSeeds, kNaive);

  sim::options().lockStep = true;
  sim::forEachSeed(kSeeds, countsAllThreads<addUnderMutex<Scope::device>>);
  sim::forEachSeed(kSeeds, [] {
    const std::string report = errorOf(kNaive);
    EXPECT_TRUE(contains(report, "endless spin"));
    EXPECT_TRUE(contains(report, "starved by other lanes of its lock-step warp"));
    EXPECT_TRUE(contains(report, "gallery_test.cu:" + std::to_string(kSpinLine)));
  });
}

TEST_F(RaceGallery, ALockWithoutFences) {
  expectRace(countsAllThreads<addUnderSpinLock<false, false>>);
  expectRace(countsAllThreads<addUnderSpinLock<true, false>>);
  expectRace(countsAllThreads<addUnderSpinLock<false, true>>);
}

TEST_F(RaceGallery, ABlockScopeLockAcrossBlocks) {
  expectRace(countsAllThreads<addUnderMutex<Scope::block>>);
  EXPECT_EQ(resultOf({1, 120}, addUnderMutex<Scope::block>).total, 120);
  sim::forEachSeed(kSeeds, countsAllThreads<addUnderMutex<Scope::device>>);
}

template <Order Store, Scope StoreScope, Order Load, Scope LoadScope>
bool passesAMessage() {
  void (*kernel)(Guarded*) = [](Guarded* message) {
    if (blockIdx.x == 0) {
      message->total = 1;
      scoped::store<Store, StoreScope>(&message->lock, 1);
    } else {
      while (scoped::load<Load, LoadScope>(&message->lock) == 0) continue;
      ++message->total;
    }
  };
  return resultOf({2, 1}, kernel).total == 2;
}

TEST_F(RaceGallery, AMessageWithOneWeakSide) {
  constexpr Scope kWide = Scope::device;
  expectRace(passesAMessage<Order::relaxed, kWide, Order::acquire, kWide>);
  expectRace(passesAMessage<Order::release, kWide, Order::relaxed, kWide>);
  expectRace(passesAMessage<Order::release, Scope::block, Order::acquire, kWide>);
  expectRace(passesAMessage<Order::release, kWide, Order::acquire, Scope::block>);
  sim::forEachSeed(kSeeds, passesAMessage<Order::release, kWide, Order::acquire, Scope::system>);
}

template <Order Before, Order After>
bool passesAMessageByFences() {
  void (*kernel)(Guarded*) = [](Guarded* message) {
    if (blockIdx.x == 0) {
      message->total = 1;
      scoped::fence<Before>();
      scoped::store<Order::relaxed>(&message->lock, 1);
    } else {
      while (scoped::load<Order::relaxed>(&message->lock) == 0) continue;
      scoped::fence<After>();
      ++message->total;
    }
  };
  return resultOf({2, 1}, kernel).total == 2;
}

TEST_F(RaceGallery, AFenceThatFacesTheWrongWay) {
  expectRace(passesAMessageByFences<Order::acquire, Order::acquire>);
  expectRace(passesAMessageByFences<Order::release, Order::release>);
  sim::forEachSeed(kSeeds, passesAMessageByFences<Order::release, Order::acquire>);
}

struct Constructed {
  Constructed() {}
  unsigned value;
};

__shared__ Constructed outerCells[2];

TEST_F(RaceGallery, ASharedVariableWithAConstructorIsNoRace) {
  void (*kernel)(unsigned*) = [](unsigned* values) {
    __shared__ Constructed cells[2];
    cells[rank()].value = rank();
    outerCells[rank()].value = 1;
    __syncthreads();
    values[rank()] = cells[1 - rank()].value * outerCells[1 - rank()].value;
  };
  EXPECT_EQ(resultsOf(2, {1, 2}, kernel), (std::vector<unsigned>{1, 0}));
}

__global__ void readWhatOthersAdd(int* cell) {
  if (rank() == 0) atomicAdd(cell, 1);
  if (rank() == 1) cell[1] = scoped::loadWeak(cell);
}

TEST_F(RaceGallery, AWeakLoadBesideAnAtomic) {
  expectRace([] { resultsOf(2, {1, 2}, readWhatOthersAdd); });
}

__global__ void syncInABranch(int* /*cell*/, bool syncAgain) {
  if (rank() < 40) __syncthreads();
  if (syncAgain) __syncthreads();
}

__global__ void voteInABranch(int* /*cell*/) {
  if (rank() != 7) __any_sync(~0U, 1);
}

TEST_F(Gallery, ABarrierInABranch) {
  const auto reportOf = [](unsigned threads, bool syncAgain) {
    return errorOf([=] { resultOf({1, threads}, syncInABranch, syncAgain); });
  };
  EXPECT_TRUE(contains(reportOf(64, true), "must reach the same barrier"));

  sim::options().allowEarlyExits = false;
  EXPECT_EQ(reportOf(40, true), "no error");
  EXPECT_TRUE(contains(reportOf(64, false), "(40, 0, 0): ended without reaching __syncthreads"));
  EXPECT_NO_THROW(resultOf({1, 7}, voteInABranch));
  EXPECT_TRUE(contains(errorOf([] { resultOf({1, 32}, voteInABranch); }),
                       "(7, 0, 0): ended without reaching __any_sync"));
}

template <bool Right>
__device__ bool anyThread(bool vote) {
  __shared__ unsigned word;
  if (rank() == 0) word = 0;
  __syncthreads();
  if (vote) atomicOr(&word, 1U);
  __syncthreads();
  const bool any = word != 0;
  if (Right) __syncthreads();
  return any;
}

template <bool Right>
bool votesTwice() {
  void (*kernel)(int*) = [](int* answers) {
    const bool first = anyThread<Right>(rank() == 5);
    const bool second = anyThread<Right>(false);
    answers[rank()] = first && !second ? 1 : 0;
  };
  return resultsOf(64, {1, 64}, kernel) == std::vector<int>(64, 1);
}

TEST_F(Gallery, AVoteResetWithoutABarrier) {
  expectRaceOrWrongResult(votesTwice<false>);
  sim::forEachSeed(kSeeds, votesTwice<true>);
}

template <bool Right>
bool countsInShared() {
  void (*kernel)(unsigned*) = [](unsigned* total) {
    __shared__ unsigned count;
    if (Right && rank() == 0) count = 0;
    __syncthreads();
    atomicAdd(&count, 1U);
    __syncthreads();
    if (rank() == 0) *total = count;
  };
  return resultOf({1, 8}, kernel) == 8;
}

TEST_F(Gallery, ASharedCounterThatNobodyCleared) {
  EXPECT_FALSE(countsInShared<false>());
  EXPECT_TRUE(countsInShared<true>());
}

template <bool Right>
bool reversesATile() {
  void (*kernel)(unsigned*) = [](unsigned* sums) {
    const auto tile = votive::dynamicShared<unsigned>();
    tile[rank()] = rank();
    if (Right) __syncthreads();
    sums[rank()] = rank() + tile[63 - rank()];
  };
  const votive::LaunchConfig config{1, 64, 64 * sizeof(unsigned)};
  return resultsOf(64, config, kernel) == std::vector<unsigned>(64, 63);
}

TEST_F(Gallery, ATileReadBeforeItsBarrier) {
  expectRaceOrWrongResult(reversesATile<false>);
  sim::forEachSeed(kSeeds, reversesATile<true>);
}

}  // namespace
}  // namespace test
