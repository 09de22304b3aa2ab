// What the scoped operations do. instructions.cu checks what they compile to.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <random>

#include "arch/every_call.cuh"
#include "arch/message_passing.cuh"

namespace test {
namespace {

using Scoped = DeviceTest;
namespace cache = votive::cache;
namespace scoped = votive::scoped;

/// A type under test. Only these members are compiled once for each.
struct Subject {
  std::size_t bytes;
  void (*kernel)(Call*, void*, unsigned, Route);
  Wide (*serially)(Wide, const Call&);
  Wide (*draw)(std::mt19937_64&);
};

/// Floats are small multiples of a quarter, whose sums are exact in any order. Half of the other
/// values lie around zero, where signedness, carries and the limits of inc and dec show.
template <class T>
Wide draw(std::mt19937_64& random) {
  const auto small = static_cast<long long>(random() % 9) - 3;
  if constexpr (std::is_floating_point_v<T>) {
    return bitCast<Wide>(static_cast<T>(small) / 4);
  } else {
    const Wide bits{random() % 2 == 0 ? random() : static_cast<unsigned long long>(small),
                    random()};
    return bitCast<Wide>(bitCast<T>(bits));
  }
}

template <class T>
constexpr Subject kSubject{sizeof(T), makeCalls<T>, serially<T>, draw<T>};

using Values = std::vector<std::pair<unsigned long long, unsigned long long>>;

/// Calls that return must form a chain, in which each finds what another left. The others commute.
bool couldBeSerial(const Subject& subject, Wide first, const std::vector<Call>& calls, Wide last) {
  Values found{{last.low, last.high}};
  Values left;
  for (const Call& call : calls) {
    if (call.returns) {
      const Wide after = subject.serially(call.found, call);
      found.emplace_back(call.found.low, call.found.high);
      left.emplace_back(after.low, after.high);
      // Calls that change nothing would balance whatever they found.
      if (calls.size() == 1 && std::memcmp(&call.found, &first, sizeof(Wide)) != 0) return false;
    } else {
      first = subject.serially(first, call);
    }
  }
  left.emplace_back(first.low, first.high);
  std::sort(found.begin(), found.end());
  std::sort(left.begin(), left.end());
  return found == left;
}

/// `threads` threads make calls like `kind` on `count` cells. Returns whether there is such a call.
bool expectSerial(const Subject& subject, const Call& kind, Route route, unsigned threads,
                  unsigned count, std::mt19937_64& random) {
  // The cells are packed, with one to spare, so that an access that is too wide hits a neighbour.
  std::vector<Wide> first(count + 1);
  std::vector<unsigned char> bytes(first.size() * subject.bytes);
  for (std::size_t i = 0; i < first.size(); ++i) {
    first[i] = subject.draw(random);
    std::memcpy(&bytes[i * subject.bytes], &first[i], subject.bytes);
  }

  std::vector<Call> calls(threads, kind);
  for (unsigned i = 0; i < threads; ++i) {
    const bool sameLimit = (kind.op == Op::inc || kind.op == Op::dec) && i >= count;
    calls[i].operand = sameLimit ? calls[i % count].operand : subject.draw(random);
    calls[i].expected = first[i % count];
    const std::size_t bit = random() % (16 * subject.bytes);  // half of them are off by one bit
    if (bit < 8 * subject.bytes) {
      (bit < 64 ? calls[i].expected.low : calls[i].expected.high) ^= 1ULL << (bit % 64);
    }
  }

  const auto deviceCalls = toDevice(calls);
  const auto cells = toDevice(bytes);
  const unsigned blocks = route.shared ? 1 : threads / 32;
  votive::launch({blocks, threads / blocks}, subject.kernel, deviceCalls.data(), cells.data(),
                 count, route);
  calls = toHost(deviceCalls);
  bytes = toHost(cells);
  if (!calls[0].made) return false;

  for (unsigned cell = 0; cell <= count; ++cell) {
    std::vector<Call> own;
    for (unsigned i = cell; i < threads && cell < count; i += count) own.push_back(calls[i]);
    Wide last{};
    std::memcpy(&last, &bytes[cell * subject.bytes], subject.bytes);
    EXPECT_TRUE(couldBeSerial(subject, first[cell], own, last))
        << "Op " << static_cast<int>(kind.op) << ", returns " << kind.returns << ", shared "
        << route.shared << ", named " << route.named << ", cell " << cell << " of " << count;
  }
  return true;
}

/// Each call on cells of its own and, if it is atomic, on cells that many threads share. Returns
/// how many different calls the type has.
int countSerialCalls(const Subject& subject) {
  const unsigned crowd = kLight ? 64 : 256;
  constexpr Route kRoutes[] = {{false, false}, {true, false}, {false, true}, {true, true}};
  std::mt19937_64 random(subject.bytes);
  int made = 0;
  for (int op = 0; op <= static_cast<int>(Op::dec); ++op) {
    for (const bool returns : {true, false}) {
      const Call kind{Op{op}, returns, false, {}, {}, {}};
      bool exists = true;
      for (const Route route : kRoutes) {
        exists = exists && expectSerial(subject, kind, route, kMostCells, kMostCells, random);
        if (exists && kind.op > Op::ordered) expectSerial(subject, kind, route, crowd, 3, random);
      }
      made += exists ? 1 : 0;
    }
  }
  return made;
}

/// The VOTIVE_DETAIL_ARCH of the kernels, which host code cannot see.
__global__ void findArchitecture(int* architecture) { *architecture = VOTIVE_DETAIL_ARCH; }

bool atLeast(int architecture) { return resultOf({1, 1}, findArchitecture) >= architecture; }

TEST_F(Scoped, OneByte) { EXPECT_EQ(countSerialCalls(kSubject<signed char>), 4); }
TEST_F(Scoped, TwoBytes) { EXPECT_EQ(countSerialCalls(kSubject<short>), atLeast(700) ? 5 : 4); }
TEST_F(Scoped, Int) { EXPECT_EQ(countSerialCalls(kSubject<int>), 18); }
TEST_F(Scoped, Unsigned) { EXPECT_EQ(countSerialCalls(kSubject<unsigned>), 22); }
TEST_F(Scoped, LongLong) { EXPECT_EQ(countSerialCalls(kSubject<long long>), 18); }
TEST_F(Scoped, SizeT) { EXPECT_EQ(countSerialCalls(kSubject<std::size_t>), 18); }
TEST_F(Scoped, Float) { EXPECT_EQ(countSerialCalls(kSubject<float>), 8); }
TEST_F(Scoped, Double) { EXPECT_EQ(countSerialCalls(kSubject<double>), 8); }

TEST_F(Scoped, SixteenBytes) {
  EXPECT_EQ(countSerialCalls(kSubject<Wide>), 2 + (atLeast(700) ? 2 : 0) + (atLeast(900) ? 2 : 0));
}

__global__ void swapByBits(double* cells, double nan) {
  cells[0] = -0.0;
  cells[1] = cells[2] = nan;
  scoped::compareAndSwap<Order::relaxed>(&cells[0], 0.0, 1);
  scoped::compareAndSwap<Order::relaxed>(&cells[1], nan, 1);
  scoped::reduceAdd<Order::relaxed>(&cells[2], 1);  // a loop of swaps on sm_50
}

TEST_F(Scoped, ComparisonIsByBits) {
  const auto cells = resultsOf(3, {1, 1}, swapByBits, std::numeric_limits<double>::quiet_NaN());
  EXPECT_EQ(bitCast<unsigned long long>(cells[0]), 1ULL << 63);
  EXPECT_EQ(cells[1], 1);
  EXPECT_TRUE(std::isnan(cells[2]));
}

constexpr int kHintedCells = 14;

/// A plain store, a hinted load, a hinted store and a plain load of one cell stay in that order.
__global__ void countWithHints(int* cells) {
  int i = 0;
  const auto count = [&](auto loadHint, auto storeHint) {
    cells[i] = i;
    scoped::storeWeak(cells + i, scoped::loadWeak(cells + i, loadHint) + 100, storeHint);
    cells[i++] += 1000;
  };
  const std::size_t bytes = kHintedCells * sizeof(int);
  count(cache::ca, cache::wb);
  count(cache::cg, cache::cg);
  count(cache::cs, cache::cs);
  count(cache::lu, cache::wt);
  count(cache::cv, cache::wt);
  count(cache::l1EvictNormal, cache::l1EvictUnchanged);
  count(cache::l1EvictFirst, cache::l1EvictLast);
  count(cache::l1NoAllocate, cache::l1NoAllocate);
  count(cache::l2EvictNormal, cache::l2EvictUnchanged);
  count(cache::l2EvictFirst, cache::l2EvictLast);
  count(cache::prefetch<64>, cache::l1EvictFirst);
  count(cache::prefetch<128>, cache::l2EvictFirst);
  count(cache::prefetch<256>,
        cache::fractionalPolicy(cache::l2EvictNormal, 1, cache::l2EvictFirst));
  count(cache::rangePolicy(cache::l2EvictLast, cells, bytes, bytes),
        cache::rangePolicy(cache::l2EvictLast, cells, 4, bytes, cache::l2EvictFirst));
}

TEST_F(Scoped, HintsChangeNoResult) {
  const auto cells = resultsOf(kHintedCells, {1, 1}, countWithHints);
  for (std::size_t i = 0; i < cells.size(); ++i) EXPECT_EQ(cells[i], 1100 + static_cast<int>(i));
}

/// Blocks pair up in the order in which they start, so at most one waits for a partner that has
/// not.
__global__ void passMessages(Tally* total, Channel* channels, unsigned rounds, Handover handover) {
  __shared__ unsigned ticket;
  if (rank() == 0) ticket = atomicAdd(&total->tickets, 1U);
  __syncthreads();
  Channel& channel = channels[ticket / 2];
  if (ticket % 2 == 0) return writeMessages(channel, rounds, handover);

  const Tally tally = readMessages(channel, rounds, handover);
  atomicAdd(&total->tries, tally.tries);
  atomicAdd(&total->oldBefore, tally.oldBefore);
  atomicAdd(&total->stale, tally.stale);
}

unsigned long long staleReads(Handover handover, const char* name) {
  constexpr unsigned kPairs = votive::kSimulated ? 3 : 32;
  const unsigned rounds = kLight ? 8 : (100'000'000 / (kPairs * kLanes)) + 1;
  const DeviceArray<Channel> channels(kPairs);
  const Tally tally =
      resultOf({2 * kPairs, kLanes}, passMessages, channels.data(), rounds, handover);
  std::printf("%s, %s: %llu stale reads in %llu tries; L1 held the old message in %llu\n",
              votive::deviceName().c_str(), name, tally.stale, tally.tries, tally.oldBefore);
  EXPECT_EQ(tally.tries, 1ULL * kPairs * kLanes * rounds)
      << "a wait timed out, or a flag was wrong";
  return tally.stale;
}

class MessagePassing : public DeviceTest {
 protected:
  void SetUp() override {
    if (kFindsRaces) GTEST_SKIP() << "reads early on purpose, to fill L1";
    DeviceTest::SetUp();
  }
};

TEST_F(MessagePassing, ReleaseAndAcquireLeaveNoStaleRead) {
  EXPECT_EQ(staleReads(Handover::storeAndLoad, "store and load"), 0U);
  EXPECT_EQ(staleReads(Handover::fences, "fences"), 0U);
  EXPECT_EQ(staleReads(Handover::atomics, "atomics"), 0U);
}

// How many reads are stale is up to the chip. Every flag must still arrive.
TEST_F(MessagePassing, WithoutAnAcquireStaleReadsAreCounted) {
  staleReads(Handover::none, "no acquire");
}

}  // namespace
}  // namespace test
