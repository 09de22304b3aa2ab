// Keys of every integer type and value, alone and in pairs.
#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "support/atomics.cuh"
#include "support/blocks.cuh"

namespace test {
namespace {

using Keys = DeviceTest;

/// Each thread draws a ticket from the counter of its key, which is `keys[choice]`.
template <class Key>
__global__ void drawByKey(unsigned* tickets, const Key* keys, const unsigned* choices,
                          unsigned* counters) {
  const unsigned choice = choices[rank()];
  tickets[rank()] = makeAtomics<Ballot::Atomics>().criticalByKey(
      keys[choice], [&] { return slowAdd(counters[choice], 1U); });
}

template <class Key>
void expectTicketsInRankOrder(const std::vector<Key>& keys, unsigned threads) {
  std::mt19937 random(threads);
  std::vector<unsigned> choices(threads);
  std::vector<unsigned> expected;
  std::map<unsigned, unsigned> drawn;
  for (unsigned& choice : choices) {
    choice = static_cast<unsigned>(random() % keys.size());
    expected.push_back(drawn[choice]++);
  }
  EXPECT_EQ(resultsOf(threads, {1, threads}, drawByKey<Key>, toDevice(keys).data(),
                      toDevice(choices).data(), DeviceArray<unsigned>(keys.size()).data()),
            expected)
      << keys.size() << " keys of " << sizeof(Key) << " bytes";
}

template <class Key>
void expectExtremesWork() {
  using Limits = std::numeric_limits<Key>;
  const std::vector<Key> keys{Limits::min(), Limits::max(), static_cast<Key>(Limits::max() - 1),
                              static_cast<Key>(Limits::min() + 1),
                              static_cast<Key>(Limits::max() / 2)};
  expectTicketsInRankOrder(keys, 7);
  expectTicketsInRankOrder(keys, 200);
}

TEST_F(Keys, ExtremesOfEveryIntegerType) {
  expectExtremesWork<signed char>();
  expectExtremesWork<unsigned short>();
  expectExtremesWork<int>();
  expectExtremesWork<unsigned>();
  expectExtremesWork<long long>();
  expectExtremesWork<unsigned long long>();
}

enum class Colour : unsigned char { red, green, blue };

TEST_F(Keys, BooleansAndEnumerations) {
  expectTicketsInRankOrder(std::vector<bool>{false, true}, 70);
  expectTicketsInRankOrder(std::vector<Colour>{Colour::red, Colour::green, Colour::blue}, 70);
}

TEST_F(Keys, KeysThatDifferOnlyInHighBits) {
  for (const unsigned shift : {10U, 22U, 32U, 54U}) {
    for (const unsigned count : {20U, 1000U}) {
      std::vector<unsigned long long> keys(count);
      for (unsigned i = 0; i < count; ++i) keys[i] = static_cast<unsigned long long>(i) << shift;
      expectTicketsInRankOrder(keys, 333);
    }
  }
}

TEST_F(Keys, KeysOf128Bits) {
  const __uint128_t high = static_cast<__uint128_t>(1) << 100;
  expectTicketsInRankOrder(std::vector<__uint128_t>{0, 1, high, high + 1, ~high}, 70);
}

TEST_F(Keys, DifferentKeysWithOneHash) {
  std::vector<unsigned long long> keys(30);
  for (unsigned i = 0; i < keys.size(); ++i) {
    // hashKey multiplies the halves by each other's factor, so they cancel.
    keys[i] = (static_cast<unsigned long long>(i * 0x9e3779b9U) << 32) | (0U - (i * 0x85ebca6bU));
  }
  expectTicketsInRankOrder(keys, 12);
  expectTicketsInRankOrder(keys, 256);
}

__global__ void countAroundTheMiddle(int* counts) {
  const auto key = static_cast<signed char>(static_cast<int>(rank() % 5) - 2);
  makeAtomics<Ballot::Atomics>().combineByKey(counts + 2, key, static_cast<int>(key), Plus{});
}

TEST_F(Keys, NegativeKeysIndexBeforeAPointer) {
  EXPECT_EQ(resultsOf(5, {1, 100}, countAroundTheMiddle), (std::vector<int>{-40, -20, 0, 20, 40}));
}

struct Transfer {
  int from;
  long long to;  // equal values are one key, whatever their types
  int amount;
  bool active;
};

/// Pays only if the payer can, so that the balances depend on the order.
__host__ __device__ bool settle(int* balances, Transfer transfer, int payerHas) {
  if (payerHas < transfer.amount) return false;
  balances[transfer.from] = payerHas - transfer.amount;
  balances[transfer.to] += transfer.amount;
  return true;
}

template <class Atomics>
__global__ void makeTransfers(int* paid, int* balances, const Transfer* transfers) {
  const Transfer mine = transfers[rank()];
  const auto section = [&] {
    const int payerHas = balances[mine.from];
    __threadfence_block();
    return settle(balances, mine, payerHas);
  };
  paid[rank()] = makeAtomics<Atomics>().criticalByKeys(mine.from, mine.to, section, mine.active);
}

/// Accounts are numbered from -1 on.
struct Bank {
  std::vector<int> balances;
  std::vector<Transfer> transfers;

  Bank(unsigned accounts, unsigned threads) : balances(accounts, 100) {
    std::mt19937 random((accounts * 1024) + threads);
    const auto account = [&] { return static_cast<int>(random() % accounts) - 1; };
    for (unsigned rank = 0; rank < threads; ++rank) {
      const int from = account();
      const int to = random() % 8 == 0 ? from : account();
      transfers.push_back({from, to, static_cast<int>(random() % 120), random() % 10 != 0});
    }
  }

  template <class Election>
  std::vector<int> runOnDevice(dim3 block) {
    const auto onDevice = toDevice(balances);
    auto paid = resultsOf(transfers.size(), {1, block}, makeTransfers<typename Election::Atomics>,
                          onDevice.data() + 1, toDevice(transfers).data());
    balances = toHost(onDevice);
    return paid;
  }
};

TEST_F(Keys, TransfersEqualTheSerialLoop) {
  for (const dim3 block : blockShapes(1024)) {
    for (const unsigned accounts : {1U, 2U, 40U, 5000U}) {
      if (kLight && volume(block) > 256 && accounts < 40) continue;  // slow, and alike
      Bank serial(accounts, volume(block));
      Bank parallel = serial;
      std::vector<int> paid;
      paid.reserve(volume(block));
      int* balances = &serial.balances[0] + 1;
      for (const Transfer& transfer : serial.transfers) {
        paid.push_back(transfer.active && settle(balances, transfer, balances[transfer.from]));
      }
      EXPECT_EQ(parallel.runOnDevice<Ballot>(block), paid) << describe(block);
      EXPECT_EQ(parallel.balances, serial.balances) << describe(block);
    }
  }
}

TEST_F(Keys, SingleWinnerTransfersEqualThePaymentsThatTheyReport) {
  for (const unsigned accounts : {1U, 2U, 3U, 40U, 5000U}) {
    Bank bank(accounts, 150);
    std::vector<int> expected = bank.balances;
    const auto paid = bank.runOnDevice<SingleWinner>(150);
    int* balances = &expected[0] + 1;
    for (unsigned rank = 0; rank < 150; ++rank) {
      balances[bank.transfers[rank].from] -= paid[rank] * bank.transfers[rank].amount;
      balances[bank.transfers[rank].to] += paid[rank] * bank.transfers[rank].amount;
    }
    EXPECT_EQ(bank.balances, expected);
    EXPECT_GE(*std::min_element(expected.begin(), expected.end()), 0);
    EXPECT_GT(std::accumulate(paid.begin(), paid.end(), 0), 30);
  }
}

}  // namespace
}  // namespace test
