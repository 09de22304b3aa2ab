// Runs both files' calls against serial loops. Each file must also run its own kernels, whichever
// the linker saw first: the other's may be slower, or not exist for this GPU. Exits with 77 if
// there is no GPU to run on.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>
#include <votive/memory.cuh>
#include <votive/runtime.cuh>

#include "job.cuh"

namespace {

using test::File;
using test::Total;

template <class T>
using HostArray = votive::SmartArray<T>;

template <class T>
using DeviceArray = votive::SmartArray<T, votive::CudaHostDeviceType::DEVICE>;

template <class T>
DeviceArray<T> toDevice(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

/// `call(items, table)` on a table of `size` elements, of which 64 get many items each.
template <class Call>
bool combines(const char* name, unsigned architecture, unsigned size, Call call) {
  std::mt19937 random(size);
  std::vector<unsigned> keys(1 << 14);
  std::vector<Total> values;
  std::vector<Total> expected(size);
  for (unsigned& key : keys) {
    key = static_cast<unsigned>(random() % 64) * (size / 64);
    values.push_back({random(), 1, 0});
    expected[key] = {expected[key].sum + values.back().sum, expected[key].count + 1, architecture};
  }

  const auto deviceKeys = toDevice(keys);
  const auto deviceValues = toDevice(values);
  auto table = toDevice(std::vector<Total>(size));
  call(test::Items{{deviceKeys.data(), keys.size()}, {deviceValues.data(), values.size()}},
       votive::Span<Total>(table.data(), size));
  votive::synchronize();

  const HostArray<Total> found = table;
  unsigned wrong = 0;
  unsigned foreign = 0;
  for (unsigned key = 0; key < size; ++key) {
    const Total total = found.data()[key];
    wrong += total.sum != expected[key].sum || total.count != expected[key].count ? 1 : 0;
    foreign += total.architecture != expected[key].architecture ? 1 : 0;
  }
  std::printf("%u, %s on %u keys: %u wrong, %u from the other file's code\n", architecture, name,
              size, wrong, foreign);
  return wrong == 0 && foreign == 0;
}

/// On a grid large enough for inner tiles, which TMA loads only in the newer file.
bool filters(const test::Calls& calls) {
  constexpr unsigned kSide = 1024;
  std::mt19937 random(kSide);
  std::vector<unsigned> cells(std::size_t{kSide} * kSide);
  for (unsigned& cell : cells) cell = static_cast<unsigned>(random());

  const auto in = toDevice(cells);
  auto out = toDevice(cells);
  calls.stencil({in.data(), {kSide, kSide}}, {out.data(), {kSide, kSide}});
  votive::synchronize();

  const HostArray<unsigned> found = out;
  const auto at = [&](unsigned x, unsigned y) { return cells[(y % kSide * kSide) + (x % kSide)]; };
  unsigned wrong = 0;
  for (unsigned y = 0; y < kSide; ++y) {
    for (unsigned x = 0; x < kSide; ++x) {
      const unsigned sum = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
      wrong += found.data()[(y * kSide) + x] != sum + calls.architecture ? 1 : 0;
    }
  }
  std::printf("%u, stencil: %u wrong\n", calls.architecture, wrong);
  return wrong == 0;
}

bool works(const test::Calls& calls) {
  constexpr unsigned kFewKeys = 64;
  constexpr unsigned kManyKeys = 1 << 16;  // sorted in the older file, and cached in the newer
  DeviceArray<votive::Mutex<>> locks(kFewKeys);
  const auto accumulator = [&](test::Items items, votive::Span<Total> table) {
    calls.accumulator(items, table, {locks.data(), kFewKeys});
  };
  bool good = combines("BlockAtomics", calls.architecture, kFewKeys, calls.blockAtomics);
  good &= combines("Accumulator", calls.architecture, kFewKeys, accumulator);
  good &= combines("combineByKey", calls.architecture, kFewKeys, calls.combineByKey);
  good &= combines("combineByKey", calls.architecture, kManyKeys, calls.combineByKey);
  return filters(calls) && good;
}

}  // namespace

int main() try {
  if (!votive::DeviceSelector::trySetFirstAvailable()) {
    const char* required = std::getenv("VOTIVE_REQUIRE_GPU");
    std::puts("There is no GPU.");
    return required != nullptr && std::string(required) == "1" ? 1 : 77;
  }

  const votive::DeviceInfo device;
  const auto architecture =
      static_cast<unsigned>((100 * device.computeMajor) + (10 * device.computeMinor));
  int status = 77;
  for (const test::Calls& calls : {test::callsOf<File::older>(), test::callsOf<File::newer>()}) {
    if (calls.architecture > architecture) continue;
    status = works(calls) && status != 1 ? 0 : 1;
  }
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
