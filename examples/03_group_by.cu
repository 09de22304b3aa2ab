// SELECT key, SUM(amount) GROUP BY key ORDER BY key, for sparse 64-bit keys and sums that need 128
// bits. No hardware atomic adds those, and no table could have an element for each key.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/03_group_by.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/03_group_by.cu
#include <cstdio>
#include <map>
#include <random>
#include <vector>
#include <votive/algorithm/group_by.cuh>
#include <votive/votive.cuh>

namespace {

constexpr std::size_t kRows = votive::kSimulated ? 20'000 : 4'000'000;
constexpr std::size_t kKeys = votive::kSimulated ? 500 : 50'000;

using Word = unsigned long long;
using Total = __uint128_t;

struct Plus {
  __device__ Total operator()(Total a, Total b) const { return a + b; }
};

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());

  // A few keys are far more common than the rest, as in real tables.
  std::mt19937_64 random(1);
  std::vector<Word> distinct(kKeys);
  for (Word& key : distinct) key = random();
  std::vector<Word> keys(kRows);
  std::vector<Total> amounts(kRows);
  std::map<Word, Total> expected;
  for (std::size_t i = 0; i < kRows; ++i) {
    const std::size_t choices = 1 + ((kKeys - 1) / (1 + (random() % 100)));
    keys[i] = distinct[random() % choices];
    amounts[i] = random();
    expected[keys[i]] += amounts[i];
  }

  const votive::DeviceArray<Word> deviceKeys(keys);
  const votive::DeviceArray<Total> deviceAmounts(amounts);
  const auto groups = votive::groupBy(deviceKeys, deviceAmounts, Plus{}, 0).sorted();

  const votive::HostArray<Word> found = groups.keys;
  const votive::HostArray<Total> sums = groups.totals;
  std::puts("key               sum");
  for (std::size_t i = 0; i < 5; ++i) {
    std::printf("%016llx  %016llx%016llx\n", found[i], static_cast<Word>(sums[i] >> 64),
                static_cast<Word>(sums[i]));
  }
  std::printf("%zu rows in %zu groups.\n", kRows, found.size());

  bool right = found.size() == expected.size();
  std::size_t place = 0;
  for (const auto& [key, sum] : expected) {
    right = right && found[place] == key && sums[place] == sum;
    ++place;
  }
  std::puts(right ? "The CPU agrees." : "WRONG: the CPU has other sums.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "group_by: %s\n", error.what());
  return 1;
}
