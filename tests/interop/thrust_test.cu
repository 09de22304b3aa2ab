#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <type_traits>
#include <votive/algorithm/combine_by_key.cuh>
#include <votive/algorithm/stencil.cuh>

#include "interop/common.cuh"
#include "support/slow_work.cuh"

namespace test {
namespace {

using Vector = thrust::device_vector<int>;

static_assert(std::is_convertible_v<const Vector&, votive::Span<const int>>);
static_assert(!std::is_convertible_v<const Vector&, votive::Span<int>>);
static_assert(!std::is_convertible_v<thrust::host_vector<int>&, votive::Span<int>>);

using ThrustVectors = DeviceTest;

TEST_F(ThrustVectors, GoToEveryCall) {
  const Ints someKeys{0, 1, 1};
  const Vector keys(someKeys.begin(), someKeys.end());
  Vector values(3);
  Vector sums(2);
  Vector filtered(2);
  votive::launch({1, 1}, fillSerially<>, values, 5);
  votive::combineByKey(keys, values, sums, Plus{}, 0);
  votive::stencil(sums, filtered, votive::radius<1>, votive::border::constant(1), AddLeft{});

  const votive::SmartArray<int> onHost(filtered);
  EXPECT_EQ(Ints(onHost.begin(), onHost.end()), (Ints{6, 15}));
  const DeviceArray<int> onDevice(2);
  onDevice.copyFrom(sums);
  EXPECT_EQ(toHost(onDevice), (Ints{5, 10}));
  EXPECT_EQ(&Grid::over(values, {1, 3})(0, 2), values.data().get() + 2);
}

TEST_F(ThrustVectors, OnTheHostGoToArraysAndViews) {
  thrust::host_vector<int> values(2, 3);
  EXPECT_EQ(toHost(DeviceArray<int>(values)), (Ints{3, 3}));
  const votive::ArrayView<int> view(values);
  fill(view.deviceWrite(), 4);
  view.synchronize();
  EXPECT_EQ(values[1], 4);
}

}  // namespace
}  // namespace test
