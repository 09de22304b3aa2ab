#include <cstring>
#include <random>
#include <votive/algorithm.cuh>

#include "algorithm/serial_combine.cuh"
#include "support/kernel_failure.cuh"

namespace test {
namespace {

template <class T>
class CombineByKeyOf : public DeviceTest {};

TYPED_TEST_SUITE(CombineByKeyOf, CombinedElements, );

TYPED_TEST(CombineByKeyOf, EqualsASerialLoop) {
  const std::size_t many = kFindsRaces ? 1'201 : kLight ? 5'001 : 1'000'003;
  unsigned turn = 0;
  for (const bool deterministic : {false, true}) {
    const auto combine = [=](const auto& keys, const auto& values, auto table, auto identity,
                             auto* rejected) {
      votive::combineByKey(keys, values, table, Multiply{}, identity,
                           {nullptr, deterministic, rejected});
    };
    for (const std::size_t size : {1U, 37U, 3'000U, 70'000U}) {
      for (const std::size_t count : {std::size_t{1}, std::size_t{65}, many}) {
        for (int repeat = 0; repeat < (kLight ? 1 : 4); ++repeat) {
          expectSerialResult<TypeParam>(count, size, static_cast<Spread>(turn++ % 4), combine);
        }
      }
    }
  }
}

using CombineByKey = DeviceTest;

#if !defined(VOTIVE_SIMULATOR)

TEST_F(CombineByKey, BinsManyItemsForALargeTable) {
  if (kLight) GTEST_SKIP() << "needs millions of items";
  expectSerialResult<Frozen>(1'000'003, 8'388'608, Spread::uniform, combineAnyhow<Frozen>);
  expectSerialResult<Words<16>>(5'000'011, 1'000'003, Spread::skewed, combineAnyhow<Words<16>>);
}

#endif

TEST_F(CombineByKey, TakesATableThatIsNotAlignedToItsElementsSize) {
  using T = Words<16>;
  constexpr std::size_t kSize = 70'000;
  const DeviceArray<unsigned> words((4 * kSize) + 1);
  const votive::Span<T> table(reinterpret_cast<T*>(words.data() + 1), kSize);
  const auto three = allParts<T>(3);
  const auto one = allParts<T>(1);
  std::vector<T> start(kSize, one);
  votive::detail::copyBytes("test", table.data(), start.data(), kSize * sizeof(T),
                            votive::detail::Direction::toDevice);
  votive::combineByKey(DeviceArray<int>{5, 69'999, 5}, DeviceArray<T>{three, three, three}, table,
                       Multiply{}, one);
  const std::vector<unsigned> found = toHost(words);
  EXPECT_EQ(found[0], 0U);
  EXPECT_EQ(found[1 + (4 * 5)], 0x09090909U);
  EXPECT_EQ(found[1 + (4 * 6)], 0x01010101U);
  EXPECT_EQ(found.back(), 0x03030303U);
}

TEST_F(CombineByKey, DeterministicSumsHaveTheSameBitsOnEveryRun) {
  const std::size_t count = kLight ? 3'000 : 20'000'000;
  std::vector<float> values(count);
  for (unsigned i = 0; i < count; ++i)
    values[i] = 1.0F / static_cast<float>(1 + (scramble(i) % 9999));
  const std::vector<int> keys = drawKeys(count, 50, Spread::skewed, 1);
  std::vector<double> exact(50);
  for (std::size_t i = 0; i < count; ++i) exact[static_cast<std::size_t>(keys[i])] += values[i];

  std::vector<float> first;
  for (int run = 0; run < 4; ++run) {
#if defined(VOTIVE_SIMULATOR)
    ++votive::sim::options().seed;
#endif
    const DeviceArray<float> sums(exact.size());
    votive::combineByKey(toDevice(keys), toDevice(values), sums, Plus{}, 0, {nullptr, true});
    if (run == 0) first = toHost(sums);
    EXPECT_EQ(toHost(sums), first);
  }
  for (std::size_t key = 0; key < exact.size(); ++key)
    EXPECT_NEAR(first[key], exact[key], 1e-5 * exact[key]);
}

TEST_F(CombineByKey, TakesNoItemsAndNoTable) {
  const DeviceArray<float> sums{1, 2};
  votive::combineByKey(DeviceArray<int>(), DeviceArray<float>(), sums, Plus{}, 0);
  EXPECT_EQ(toHost(sums), (std::vector<float>{1, 2}));

  const Counter rejected(1);
  for (const bool deterministic : {false, true}) {
    votive::combineByKey(DeviceArray<int>{0, 1}, sums, DeviceArray<float>(), Plus{}, 0,
                         {nullptr, deterministic, rejected.data()});
  }
  EXPECT_EQ(toHost(rejected)[0], 4U);
}

/// Hands out its elements as thrust::device_vector does, which would take long to compile.
template <class T>
struct Wrapped {
  struct Pointer {
    T* address;
    T* get() const { return address; }
  };

  votive::Span<T> elements;

  Pointer data() const { return {elements.data()}; }
  std::size_t size() const { return elements.size(); }
};

TEST_F(CombineByKey, TakesArraysThatWrapTheirPointers) {
  const DeviceArray<int> keys{1, 0, 1};
  const DeviceArray<float> values{1, 2, 4};
  const DeviceArray<float> sums(2);
  votive::combineByKey(Wrapped<int>{keys}, Wrapped<const float>{values}, Wrapped<float>{sums},
                       Plus{}, 0);
  EXPECT_EQ(toHost(sums), (std::vector<float>{2, 5}));
}

TEST_F(CombineByKey, NamesWhatIsWrongWithItsArrays) {
  const DeviceArray<int> keys{0, 1, 0};
  const DeviceArray<float> floats{1, 2, 3, 4, 5};
  const votive::Span<float> all = floats;
  const auto errorWith = [&](votive::Span<const float> values, votive::Span<float> table) {
    return errorOf([&] { votive::combineByKey(keys, values, table, Plus{}, 0); });
  };
  EXPECT_TRUE(contains(errorWith(all.subspan(0, 2), all.subspan(3, 2)),
                       "votive::combineByKey: there are 3 keys and 2 values"));
  EXPECT_TRUE(
      contains(errorWith(all.subspan(0, 3), all.subspan(2, 2)), "`table` overlaps `values`"));
  EXPECT_TRUE(contains(errorWith({nullptr, 3}, all), "`values` is a null pointer"));
  EXPECT_EQ(toHost(floats), (std::vector<float>{1, 2, 3, 4, 5}));

  std::vector<float> onHost(2);
  if (!votive::detail::kernelsMayReach("test", onHost.data())) {
    EXPECT_TRUE(
        contains(errorWith(all.subspan(0, 3), {onHost.data(), 2}), "`table` is host memory"));
  }
  EXPECT_EQ(errorWith(all.subspan(0, 3), all.subspan(3, 2)), "no error");
  EXPECT_EQ(toHost(floats), (std::vector<float>{1, 2, 3, 8, 7}));
}

using CombineByKeyDeathTest = DeviceTest;

TEST_F(CombineByKeyDeathTest, AKeyOutsideTheTableStopsTheKernelWithoutACounter) {
  expectKernelFailure(
      [] {
        votive::combineByKey(DeviceArray<int>{0, 2}, DeviceArray<float>{1, 1},
                             DeviceArray<float>(2), Plus{}, 0);
      },
      "key outside the table");
}

#if defined(__CUDACC__)

__global__ void fillItems(votive::Span<int> keys, float* values, unsigned size) {
  for (const auto [i, active] : votive::gridStride(keys.size())) {
    if (!active) continue;
    keys[i] = static_cast<int>(i % size);
    values[i] = i % 4099 == 0 || i >> 32 != 0 ? 1 : 0;  // few enough for exact sums
  }
}

TEST_F(CombineByKey, TakesMoreThanTwoToThe32Items) {
  constexpr std::size_t kCount = (std::size_t{1} << 32) + 1000;
  std::size_t free = 0;
  std::size_t total = 0;
  ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  if (free < 9 * kCount) GTEST_SKIP() << "needs 36 GiB of device memory";

  const DeviceArray<int> keys(kCount);
  const DeviceArray<float> values(kCount);
  for (const auto& [size, deterministic] : {std::pair{7U, false}, {100'003U, false}, {7U, true}}) {
    votive::launch({1024, 256}, fillItems, keys, values.data(), size);
    std::vector<float> expected(size);
    for (std::size_t i = 0; i < kCount;
         i = i >> 32 != 0 ? i + 1 : std::min(i + 4099, std::size_t{1} << 32)) {
      ++expected[i % size];
    }
    const DeviceArray<float> sums(size);
    votive::combineByKey(keys, values, sums, Plus{}, 0, {nullptr, deterministic});
    EXPECT_EQ(toHost(sums), expected) << size << " keys";
  }
}

TEST_F(CombineByKey, CanBeCapturedInAGraphAndOutlivesAReset) {
  for (const bool deterministic : {false, true}) {
    ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
    const DeviceArray<int> keys{1, 0, 1};
    const DeviceArray<float> values{1, 2, 4};
    const DeviceArray<float> sums(2);
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    votive::combineByKey(keys, values, sums, Plus{}, 0, {stream, deterministic});
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
    for (int run = 0; run < 2; ++run) ASSERT_EQ(cudaGraphLaunch(runnable, stream), cudaSuccess);
    votive::combineByKey(keys, values, sums, Plus{}, 0, {stream, deterministic});
    votive::synchronize();
    EXPECT_EQ(toHost(sums), (std::vector<float>{6, 15}));
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
  }
}

#endif

}  // namespace
}  // namespace test
