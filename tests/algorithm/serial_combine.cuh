// Holds a way to combine by key to the result of a serial loop.
#pragma once

#include <random>
#include <votive/algorithm/combine_by_key.cuh>

#include "support/values.cuh"

namespace test {

#if defined(VOTIVE_SIMULATOR) && VOTIVE_SIM_FINDS_RACES
// Four blocks of 1024 threads would take ThreadSanitizer gigabytes, and minutes.
inline const int kResidentBlocks = votive::sim::options().residentBlocks = 2;
#endif

using Counter = DeviceArray<unsigned long long>;

/// Odd parts multiply modulo 256, so the identity is not zero bytes.
struct Multiply {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return T::from([&](unsigned i) { return a.part(i) * b.part(i); });
  }
};

template <class T>
__host__ __device__ T oddValue(unsigned seed) {
  return T::from([seed](unsigned i) { return scramble((seed * 1021) + i) | 1U; });
}

template <class T>
__host__ __device__ T allParts(unsigned part) {
  return T::from([part](unsigned /*i*/) { return part; });
}

enum class Spread : unsigned char { uniform, skewed, runs, withStrays };

inline std::vector<int> drawKeys(std::size_t count, std::size_t size, Spread spread,
                                 unsigned seed) {
  std::mt19937 random(seed);
  std::vector<int> keys(count);
  for (std::size_t i = 0; i < count; ++i) {
    int key = static_cast<int>(random() % size);
    if (spread == Spread::skewed) key >>= static_cast<int>(random() % 20);
    if (spread == Spread::runs && i != 0 && random() % 50 != 0) key = keys[i - 1];
    if (spread == Spread::withStrays && random() % 5 == 0) {
      key = random() % 2 == 0 ? -1 - key : static_cast<int>(size) + (key % 2);
    }
    keys[i] = key;
  }
  return keys;
}

/// `combine(keys, values, table, identity, rejected)` must give what a serial loop does.
template <class T, class Combine>
void expectSerialResult(std::size_t count, std::size_t size, Spread spread, Combine combine) {
  SCOPED_TRACE(std::to_string(count) + " items, " + std::to_string(size) + " keys, spread " +
               std::to_string(static_cast<int>(spread)));
  const std::vector<int> keys = drawKeys(count, size, spread, static_cast<unsigned>(count + size));
  std::vector<T> values;
  std::vector<T> expected;
  values.reserve(count);
  expected.reserve(size + 2);
  for (unsigned i = 0; i < count; ++i) values.push_back(oddValue<T>(i));
  for (unsigned i = 0; i < size + 2; ++i) expected.push_back(oddValue<T>(~i));

  const DeviceArray<T> guarded = toDevice(expected);
  const Counter rejected{100};
  combine(toDevice(keys), toDevice(values), votive::Span<T>(guarded.data() + 1, size),
          allParts<T>(1), rejected.data());

  unsigned long long strays = 100;
  for (std::size_t i = 0; i < count; ++i) {
    const auto key = static_cast<std::size_t>(keys[i]);
    if (key >= size) {
      ++strays;
    } else {
      new (&expected[key + 1]) T(Multiply{}(expected[key + 1], values[i]));
    }
  }
  EXPECT_EQ(toHost(rejected)[0], strays);
  const std::vector<T> found = toHost(guarded);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (unsigned part = 0; part < T::kParts; ++part) {
      ASSERT_EQ(found[i].part(part), expected[i].part(part)) << "element " << i << " - 1";
    }
  }
}

template <class T>
void combineAnyhow(const DeviceArray<int>& keys, const DeviceArray<T>& values,
                   votive::Span<T> table, T identity, unsigned long long* rejected) {
  votive::combineByKey(keys, values, table, Multiply{}, identity, {nullptr, false, rejected});
}

// Without locks on every chip; without them from sm_90 on; and never.
using CombinedElements = ::testing::Types<Bytes<2, 2>, Words<16>, Frozen>;

}  // namespace test
