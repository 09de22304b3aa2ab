// Everyday operations whose result depends on the order, against a serial loop.
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "support/atomics.cuh"

namespace test {
namespace {

using SerialLoop = DeviceTest;
using Atomics = votive::BlockAtomics<>;

__global__ void hashRanks(unsigned* hashes) {
  const auto step = [](unsigned s, unsigned rank) { return (31 * s) + rank; };
  makeAtomics<Atomics>().update(hashes[blockIdx.x], rank(), step);
}

TEST_F(SerialLoop, HashOfRanks) {
  for (const unsigned threads : {5U, kFindsRaces ? 70U : 256U, kFindsRaces ? 100U : 1000U}) {
    unsigned hash = 0;
    for (unsigned rank = 0; rank < threads; ++rank) hash = (31 * hash) + rank;
    EXPECT_EQ(resultsOf(8, {8, threads}, hashRanks), std::vector<unsigned>(8, hash));
  }
}

__global__ void exchangeRanks(unsigned* results) {
  __shared__ unsigned cell;
  const auto atomics = makeAtomics<Atomics>();
  if (rank() == 0) cell = 777;
  results[rank()] = atomics.fetchUpdate(cell, rank(), [](unsigned, unsigned mine) { return mine; });
  if (rank() == 0) results[threads()] = cell;
}

TEST_F(SerialLoop, ExchangeHandsEachThreadItsPredecessor) {
  std::vector<unsigned> expected{777};
  for (unsigned rank = 0; rank < 70; ++rank) expected.push_back(rank);
  EXPECT_EQ(resultsOf(71, {1, 70}, exchangeRanks), expected);
}

constexpr unsigned kFloats = 300;
constexpr unsigned kSumKeys = 7;

struct FloatSums {
  float updated, combined, combinedByKey[kSumKeys];
};

__global__ void addFloats(FloatSums* results, const float* values) {
  const auto atomics = makeAtomics<Atomics>();
  FloatSums& sums = results[blockIdx.x];
  const float x = values[rank()];
  atomics.update(sums.updated, x, Plus{});
  atomics.combine(sums.combined, x, Plus{});
  atomics.combineByKey(sums.combinedByKey, rank() % kSumKeys, x, Plus{});
}

std::vector<unsigned> bitsOf(const FloatSums& sums) {
  std::vector<unsigned> bits(sizeof(sums) / sizeof(unsigned));
  std::memcpy(bits.data(), &sums, sizeof(sums));
  return bits;
}

TEST_F(SerialLoop, FloatsOfMixedSizeGiveTheSameBitsOnEveryRun) {
  std::mt19937 random(2008);
  std::vector<float> values(kFloats);
  float forwards = 0;
  float backwards = 0;
  double exact = 0;
  double magnitude = 0;
  for (float& x : values) {
    const auto digits = static_cast<float>(random() % 2001) - 1000;
    x = std::ldexp(digits, static_cast<int>(random() % 40) - 20);
    forwards += x;
    exact += x;
    magnitude += std::abs(x);
  }
  for (auto x = values.rbegin(); x != values.rend(); ++x) backwards += *x;
  ASSERT_NE(forwards, backwards) << "these values cannot reveal the order";

  constexpr unsigned kRuns = kFindsRaces ? 2 : 20;
  const auto runs = resultsOf(kRuns, {kRuns, kFloats}, addFloats, toDevice(values).data());
  EXPECT_EQ(runs[0].updated, forwards);
  EXPECT_NEAR(runs[0].combined, exact, 1e-6 * magnitude);
  for (const FloatSums& run : runs) EXPECT_EQ(bitsOf(run), bitsOf(runs[0]));
}

}  // namespace
}  // namespace test
