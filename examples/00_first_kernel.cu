// A first kernel: the sum, count and peak of each sensor's readings, kept in one struct that
// thousands of threads update at once. docs/tutorial.md walks through it.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/00_first_kernel.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/00_first_kernel.cu
#include <climits>
#include <cstdio>
#include <vector>
#include <votive/votive.cuh>

struct Reading {
  unsigned sensor;
  int value;
};

struct alignas(16) Stats {
  long long sum;
  int count, peak;
};

struct Merge {
  __host__ __device__ Stats operator()(Stats a, Stats b) const {
    return {a.sum + b.sum, a.count + b.count, a.peak > b.peak ? a.peak : b.peak};
  }
};

__global__ void tally(votive::Span<const Reading> in, votive::Accumulator<Stats, Merge> totals) {
  using Cache = votive::BlockAccumulator<Stats, Merge, 512>;
  __shared__ Cache::TempStorage storage;
  const Cache cache(storage, totals);
  for (auto [i, active] : votive::gridStride(in.size())) {
    if (active) cache.add(in[i].sensor, Stats{in[i].value, 1, in[i].value});
  }
  cache.flush();
}

int main() try {
  constexpr unsigned kSensors = 5;
  constexpr Stats kNone{0, 0, INT_MIN};
  std::vector<Reading> readings(votive::kSimulated ? 10'000 : 10'000'000);
  for (unsigned i = 0; i < readings.size(); ++i) readings[i] = {i % kSensors, int(i % 1000) - 100};

  const votive::DeviceArray<Reading> input(readings);
  const votive::DeviceArray<Stats> table(std::vector<Stats>(kSensors, kNone));
  const votive::DeviceArray<votive::Mutex<>> locks(kSensors);
  const votive::Accumulator<Stats, Merge> totals(table, Merge{}, kNone, locks);
  votive::launch({votive::kSimulated ? 4 : 1024, 256}, tally, input, totals);
  const votive::HostArray<Stats> result = table;  // waits, and downloads

  std::vector<Stats> expected(kSensors, kNone);
  for (auto [sensor, value] : readings) {
    expected[sensor] = Merge{}(expected[sensor], Stats{value, 1, value});
  }
  bool right = true;
  for (unsigned sensor = 0; sensor < kSensors; ++sensor) {
    const Stats got = result[sensor], want = expected[sensor];
    std::printf("Sensor %u: %d readings, mean %.1f, peak %d\n", sensor, got.count,
                static_cast<double>(got.sum) / got.count, got.peak);
    right = right && got.sum == want.sum && got.count == want.count && got.peak == want.peak;
  }
  std::puts(right ? "The CPU agrees." : "WRONG: the CPU has other totals.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "first_kernel: %s\n", error.what());
  return 1;
}
