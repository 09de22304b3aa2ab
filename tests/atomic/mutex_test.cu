// Mutex::critical, and votive::critical for two.

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <vector>

#include "atomic/history.cuh"

namespace test {
namespace {

static_assert(std::is_trivial_v<votive::Mutex<>> && sizeof(votive::Mutex<>) == 4);

using Mutex = DeviceTest;

/// The two sides of a branch compete for the mutex, and one names it twice.
struct VisitInSections {
  template <class T, Scope S>
  __device__ Note operator()(T& object, votive::Mutex<S>& mutex, const T& input,
                             unsigned choice) const {
    const auto section = [&] {
      const T found = object;
      if (votive::kSimulated) __threadfence_block();
      const T left = Stir{}(found, input);
      memcpy(static_cast<void*>(&object), &left, sizeof(T));
      return found;
    };
    // Some blocks keep their warps whole.
    const bool twice = blockIdx.x % 2 == 1 && choice % 3 == 0;
    const T found = twice ? votive::critical(mutex, mutex, section) : mutex.critical(section);
    return note(found, Stir{}(found, input));
  }
};

TEST_F(Mutex, ExcludesInSharedMemory) {
  expectSerialHistories<Frozen, Place::shared, VisitInSections>();
}

TEST_F(Mutex, ExcludesWithinABlockInGlobalMemory) {
  expectSerialHistories<Words<8>, Place::globalForBlock, VisitInSections>();
}

TEST_F(Mutex, ExcludesAcrossBlocks) {
  expectSerialHistories<Words<32>, Place::global, VisitInSections>();
}

TEST_F(Mutex, ExcludesAtSystemScope) {
  expectSerialHistories<Words<8>, Place::globalForSystem, VisitInSections>();
}

/// Each thread moves money between two accounts in any order, which may be one account. Then it
/// pays a fee under one of the mutexes alone.
__global__ void __launch_bounds__(kMostThreads)
    transfer(unsigned* money, votive::Mutex<>* mutexes, Crowd crowd) {
  const unsigned thread = gridRank();
  if (!crowd.takesPart(thread)) return;
  const unsigned from = crowd.target(thread);
  const unsigned to = crowd.target(thread, 1);
  const unsigned sum = crowd.draw(thread, 2);
  votive::critical(mutexes[from], mutexes[to], [&] {
    slowAdd(money[from], 0U - sum);
    slowAdd(money[to], sum);
  });
  mutexes[to].critical([&] { slowAdd(money[to], 0U - 1); });
}

TEST_F(Mutex, TransfersLoseNothing) {
  const DeviceArray<votive::Mutex<>> mutexes(kMostTargets);  // each launch must leave them free
  for (const Crowd& crowd : awkwardCrowds()) {
    std::vector<unsigned> money(crowd.targets);
    for (unsigned thread = 0; thread < crowd.size(); ++thread) {
      if (!crowd.takesPart(thread)) continue;
      money[crowd.target(thread)] -= crowd.draw(thread, 2);
      money[crowd.target(thread, 1)] += crowd.draw(thread, 2) - 1;
    }
    ASSERT_EQ(resultsOf(crowd.targets, crowd.config(), transfer, mutexes.data(), crowd), money)
        << describe(crowd);
  }
}

__device__ votive::Mutex<> gridMutex;

/// Draws a ticket of the grid and one of the block in one step, so both must ascend together.
/// `tickets[0]` is the grid's counter, and the block's tickets follow in the order of the grid's.
__global__ void drawTwoTickets(unsigned* tickets) {
  __shared__ votive::Mutex<Scope::block> blockMutex;
  __shared__ unsigned next;
  if (rank() == 0) {
    blockMutex = {};
    next = 0;
  }
  __syncthreads();
  const auto section = [&] {
    tickets[1 + slowAdd(tickets[0], 1U)] = (blockIdx.x * threads()) + slowAdd(next, 1U);
  };
  if (rank() % 2 == 0) {
    votive::critical(gridMutex, blockMutex, section);
  } else {
    votive::critical(blockMutex, gridMutex, section);
  }
}

TEST_F(Mutex, TwoOfDifferentScopesInBothOrders) {
  const unsigned blocks = kLight ? 5 : 300;
  constexpr unsigned kThreads = 40;
  const auto tickets = resultsOf(1 + (blocks * kThreads), {blocks, kThreads}, drawTwoTickets);
  ASSERT_EQ(tickets[0], blocks * kThreads);
  std::vector<unsigned> drawn(blocks);
  for (unsigned i = 1; i < tickets.size(); ++i) {
    ASSERT_EQ(tickets[i] % kThreads, drawn.at(tickets[i] / kThreads)++) << i;
  }
}

/// Can be moved, but not copied.
struct Receipt {
  Receipt() = default;
  __device__ explicit Receipt(unsigned issued) : number(issued) {}
  __device__ Receipt(Receipt&& other) noexcept : number(other.number) { other.number = 0; }
  __device__ Receipt& operator=(Receipt&& other) noexcept {
    number = other.number;
    other.number = 0;
    return *this;
  }

  unsigned number = 0;
};

/// The last of `numbers` is the counter.
__global__ void takeResults(unsigned* numbers) {
  unsigned& counter = numbers[2 * threads()];
  const auto byReference = [&]() -> unsigned& { return ++counter; };
  numbers[rank()] = gridMutex.critical(byReference);
  numbers[threads() + rank()] = gridMutex.critical([&] { return Receipt(++counter); }).number;
}

TEST_F(Mutex, ResultsAreTakenWhileItIsHeld) {
  auto numbers = resultsOf(141, {1, 70}, takeResults);
  EXPECT_EQ(numbers.back(), 140U);
  numbers.pop_back();
  std::sort(numbers.begin(), numbers.end());
  std::vector<unsigned> expected(140);
  std::iota(expected.begin(), expected.end(), 1U);
  EXPECT_EQ(numbers, expected);
}

/// Lanes leave the loop after different numbers of trips. An earlier trip leaves the sum in the
/// multiprocessor's cache, where it goes stale.
__global__ void addInALoop(unsigned* sum) {
  for (unsigned trip = 0; trip < rank() % 4; ++trip) gridMutex.critical([&] { ++*sum; });
}

TEST_F(Mutex, SectionsSeeEarlierSectionsOfOtherBlocks) {
  const unsigned blocks = kLight ? 5 : 500;
  EXPECT_EQ(resultOf({blocks, 64}, addInALoop), blocks * 96);
}

}  // namespace
}  // namespace test
