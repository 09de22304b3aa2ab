// Host calls refuse negative sizes and null pointers in words.
#include <stdexcept>
#include <utility>
#include <votive/algorithm.cuh>

#include "support/device_test.cuh"

namespace test {
namespace {

using BadInput = DeviceTest;

struct AddInts {
  __device__ int operator()(int a, int b) const { return a + b; }
};

struct SameCell {
  template <class Window>
  __device__ int operator()(Window at) const {
    return at(0);
  }
};

/// The second is 0 bytes of `int`s in 64-bit arithmetic.
constexpr std::size_t kBadSizes[] = {~std::size_t{0}, std::size_t{1} << 62};

TEST_F(BadInput, ANegativeSizeIsRefused) {
  const DeviceArray<int> keys(4);
  const DeviceArray<int> table(4);
  for (const std::size_t size : kBadSizes) {
    const votive::Span<int> badKeys(keys.data(), size);
    const votive::Span<int> badTable(table.data(), size);
    for (const bool deterministic : {false, true}) {
      const auto combine = [&](votive::Span<int> items, votive::Span<int> into) {
        return errorOf([&] {
          votive::combineByKey(items, items, into, AddInts{}, 0, {nullptr, deterministic});
        });
      };
      EXPECT_TRUE(contains(combine(badKeys, table), "`keys` has more than 2^56 bytes"));
      EXPECT_TRUE(contains(combine(keys, badTable), "`table` has more than 2^56 bytes"));
    }
    EXPECT_TRUE(contains(errorOf([&] {
                           votive::stencil(badKeys, badTable, votive::radius<1>,
                                           votive::border::clamp, SameCell{});
                         }),
                         "votive::stencil: `out` is"));

    EXPECT_TRUE(
        contains(errorOf([&] { votive::combineByKey(keys, keys, badTable, votive::Sum{}); }),
                 "`table` has more than 2^56 bytes"));
    EXPECT_TRUE(contains(errorOf([&] { votive::ScatterTable<int, votive::Sum>{size}; }),
                         "Is the size negative?"));
    EXPECT_THROW(votive::Accumulator(badTable, votive::Sum{}), std::invalid_argument);

    int one = 0;
    const votive::Span<int> onHost(&one, size);
    EXPECT_TRUE(contains(errorOf([&] { DeviceArray<int>{onHost}; }), "Is the size negative?"));
    EXPECT_TRUE(
        contains(errorOf([&] { votive::ArrayView<int>{onHost}; }), "Is the size negative?"));
    EXPECT_TRUE(contains(errorOf([&] { table.copyFrom(onHost); }), "cannot copy"));
    EXPECT_TRUE(contains(votive::faultOf({&size, size}, 4).cause, "size is negative"));
  }
}

TEST_F(BadInput, ANullPointerIsRefused) {
  const votive::Span<int> null(nullptr, 4);
  const DeviceArray<int> array(4);
  const auto expectRefused = [](auto call) {
    EXPECT_TRUE(contains(errorOf(call), "null pointer"));
  };
  expectRefused([&] { votive::HostArray<int>{null}; });
  expectRefused([&] { DeviceArray<int>{null}; });
  expectRefused([&] { array.copyFrom<votive::CudaHostDeviceType::DEVICE>(null); });
  expectRefused([&] { votive::ArrayView<int>{null}; });
  expectRefused([&] { votive::combineByKey(array, array, null, AddInts{}, 0); });
  expectRefused(
      [&] { votive::stencil(null, array, votive::radius<1>, votive::border::clamp, SameCell{}); });
  expectRefused([] { votive::launch({1, 1}, static_cast<void (*)()>(nullptr)); });
  expectRefused([] { votive::DeviceInfo().print(nullptr); });
  EXPECT_TRUE(contains(votive::faultOf({nullptr, 4}, 4).cause, "null pointer"));
  EXPECT_TRUE(DeviceArray<int>(votive::Span<int>(nullptr, 0)).empty());
}

#if defined(VOTIVE_SIMULATOR)

TEST_F(BadInput, TheSimulatorsOptionsAreChecked) {
  const DeviceArray<int> keys(4);
  const DeviceArray<int> table(4);
  const auto errorWith = [&](auto votive::sim::Options::* option, auto value) {
    const auto before = std::exchange(votive::sim::options().*option, value);
    std::string error = errorOf([&] { votive::combineByKey(keys, keys, table, AddInts{}, 0); });
    votive::sim::options().*option = before;
    return error;
  };
  EXPECT_TRUE(contains(errorWith(&votive::sim::Options::residentBlocks, 0), "residentBlocks"));
  EXPECT_TRUE(contains(errorWith(&votive::sim::Options::residentBlocks, -1), "residentBlocks"));
  EXPECT_TRUE(contains(errorWith(&votive::sim::Options::stackBytes, kBadSizes[0]), "stackBytes"));
  EXPECT_TRUE(contains(errorWith(&votive::sim::Options::timeLimit, -1.0), "timeLimit"));
}

#endif

}  // namespace
}  // namespace test
