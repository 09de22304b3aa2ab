// SELECT key, SUM(amount) GROUP BY key, for sparse 64-bit keys and sums that need 128 bits. A key
// claims a slot of a hash table with an AtomicRef, and an Accumulator adds to that slot's sum.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/03_group_by.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/03_group_by.cu
#include <cstdio>
#include <map>
#include <random>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr std::size_t kRows = votive::kSimulated ? 20'000 : 4'000'000;
constexpr std::size_t kKeys = votive::kSimulated ? 500 : 50'000;
constexpr std::size_t kSlots = 2 * kKeys;
constexpr unsigned kThreads = 256;

using Word = unsigned long long;
using Sum = __uint128_t;

constexpr Word kFree = 0;  // no row has this key

struct Row {
  Word key, amount;
};

struct Plus {
  __host__ __device__ Sum operator()(Sum a, Sum b) const { return a + b; }
};

/// The slot that belongs to `key`, now if not before, or `owners.size()` if the table is full.
__device__ std::size_t claimSlot(votive::Span<Word> owners, Word key) {
  const std::size_t home = (key * 0x9e3779b97f4a7c15U) >> 32;
  for (std::size_t probe = 0; probe < owners.size(); ++probe) {
    const std::size_t slot = (home + probe) % owners.size();
    // Relaxed, because a slot's owner says nothing about any other memory.
    const votive::AtomicRef<Word, votive::Scope::device, votive::Order::relaxed> ref(owners[slot]);
    Word owner = ref.load();
    if (owner == kFree && ref.compareExchange(owner, key)) return slot;
    if (owner == key) return slot;  // a failed exchange has put the winner in `owner`
  }
  return owners.size();
}

__global__ void groupBy(votive::Span<const Row> rows, votive::Span<Word> owners,
                        votive::Accumulator<Sum, Plus> sums) {
  for (auto [i, active] : votive::gridStride(rows.size())) {
    if (active) sums.add(claimSlot(owners, rows[i].key), rows[i].amount);
  }
}

/// A few keys are far more common than the rest, as in real tables.
std::vector<Row> makeRows() {
  std::mt19937_64 random(1);
  std::vector<Word> keys(kKeys);
  for (Word& key : keys) key = random() | 1;
  std::vector<Row> rows(kRows);
  for (Row& row : rows) {
    const std::size_t choices = 1 + (kKeys - 1) / (1 + random() % 100);
    row = {keys[random() % choices], random()};
  }
  return rows;
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  const std::vector<Row> rows = makeRows();
  const votive::DeviceArray<Row> deviceRows(rows.begin(), rows.end());
  const votive::DeviceArray<Word> owners(kSlots);
  const votive::DeviceArray<Sum> sums(kSlots);
  const votive::DeviceArray<votive::Mutex<>> locks(kSlots);  // for chips without 128-bit atomics
  const votive::DeviceArray<Word> rejected(1);  // counts the rows that find the table full

  const votive::Accumulator<Sum, Plus> accumulator(sums, Plus{}, 0, locks, rejected.data());
  votive::launch({(kRows + kThreads - 1) / kThreads, kThreads}, groupBy, deviceRows, owners,
                 accumulator);

  const votive::HostArray<Word> hostOwners = owners;
  const votive::HostArray<Sum> hostSums = sums;
  std::map<Word, Sum> groups;
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    if (hostOwners[slot] != kFree) groups[hostOwners[slot]] = hostSums[slot];
  }
  std::map<Word, Sum> expected;
  for (const Row& row : rows) expected[row.key] += row.amount;

  std::puts("key               sum");
  for (std::size_t i = 0; i < 5; ++i) {
    const Sum sum = groups[rows[i].key];
    std::printf("%016llx  %016llx%016llx\n", rows[i].key, static_cast<Word>(sum >> 64),
                static_cast<Word>(sum));
  }
  const bool right = groups == expected;
  std::printf("%zu rows in %zu groups; %llu found no slot.\n", kRows, groups.size(),
              votive::HostArray<Word>(rejected)[0]);
  std::puts(right ? "The CPU agrees." : "WRONG: the CPU has other sums.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "group_by: %s\n", error.what());
  return 1;
}
