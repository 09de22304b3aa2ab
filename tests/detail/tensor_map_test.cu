// Which grids the tensor memory accelerator is given.
#include <votive/detail/runtime/tensor_map.cuh>

#include "support/device_test.cuh"

namespace test {
namespace {

using TensorMaps = DeviceTest;

TEST_F(TensorMaps, AreMadeOnlyFrom128KibOn) {
  constexpr std::size_t kPitch = 1024;
  const DeviceArray<char> grid(256 * kPitch);
  const auto encodes = [&](std::size_t rows) {
    votive::detail::TensorMap map{};
    return votive::detail::encodeTensorMap(
        map, {grid.data(), {64, rows, 1}, {kPitch, rows * kPitch}, {16, 8, 1}});
  };
  EXPECT_FALSE(encodes(128));
  if (votive::DeviceInfo().computeMajor >= 9) {
    EXPECT_TRUE(encodes(129));
  }
}

}  // namespace
}  // namespace test
