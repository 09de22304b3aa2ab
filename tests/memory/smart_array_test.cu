#include <cstdint>
#include <iterator>
#include <list>
#include <sstream>
#include <thread>
#include <utility>
#include <vector>

#include "support/device_test.cuh"

namespace test {
namespace {

using votive::SmartArray;
using DeviceArrays = DeviceTest;

template <class T>
std::vector<T> elementsOf(const SmartArray<T>& array) {
  return {array.begin(), array.end()};
}

TEST(HostArrays, AreMadeFromSizesListsAndRanges) {
  EXPECT_EQ(elementsOf(SmartArray<int>(3)), (std::vector<int>{0, 0, 0}));
  EXPECT_EQ(elementsOf(SmartArray<int>{3}), std::vector<int>{3});
  const std::list<short> list{1, 2};
  EXPECT_EQ(elementsOf(SmartArray<int>(list.begin(), list.end())), (std::vector<int>{1, 2}));
  std::istringstream text("4 5 6");
  const SmartArray<int> read(std::istream_iterator<int>{text}, std::istream_iterator<int>{});
  EXPECT_EQ(elementsOf(read), (std::vector<int>{4, 5, 6}));
  EXPECT_TRUE(SmartArray<int>(0).empty());
}

TEST(HostArrays, CopiesShareAndMovesTransfer) {
  SmartArray<int> first{1, 2};
  {
    SmartArray<int> second;
    second = first;
    second[0] = 9;
    EXPECT_EQ(first.useCount(), 2U);
  }
  const SmartArray<int>& self = first;
  first = self;
  const SmartArray<int> last = std::move(first);
  EXPECT_EQ(last.useCount(), 1U);
  EXPECT_EQ(elementsOf(last), (std::vector<int>{9, 2}));
}

TEST(HostArrays, CountAcrossThreads) {
  const SmartArray<int> array(1);
  const auto copyOften = [&] {
    for (int i = 0; i < 100; ++i) EXPECT_GT(std::vector(1000, array)[0].useCount(), 1000U);
  };
  std::thread other(copyOften);
  copyOften();
  other.join();
  EXPECT_EQ(array.useCount(), 1U);
}

TEST(HostArrays, RefuseASizeThatOverflows) {
  const volatile std::size_t size = SIZE_MAX / 4;  // a constant would draw a compiler warning
  EXPECT_TRUE(
      contains(errorOf([&] { return SmartArray<double>(size); }), "exceed the address space"));
}

TEST_F(DeviceArrays, CopiesAcrossSpacesAreDeep) {
  const SmartArray<int> host{1, 2, 3};
  const DeviceArray<int> device = host;
  host[0] = 9;
  EXPECT_EQ(toHost(device), (std::vector<int>{1, 2, 3}));
  EXPECT_EQ(host.useCount(), 1U);
  EXPECT_TRUE(toHost(DeviceArray<int>(SmartArray<int>())).empty());
}

struct Seven {
  int value = 7;
};

TEST_F(DeviceArrays, StartValueInitialised) {
  EXPECT_EQ(toHost(DeviceArray<double>(1000)), std::vector<double>(1000));
  EXPECT_EQ(toHost(DeviceArray<Seven>(5)).back().value, 7);
}

// NOLINTBEGIN(performance-unnecessary-value-param): the copies are the subject
__device__ void doubleMine(DeviceArray<int> array) { array[threadIdx.x] *= 2; }
__global__ void doubleAll(DeviceArray<int> array) { doubleMine(array); }
// NOLINTEND(performance-unnecessary-value-param)

TEST_F(DeviceArrays, EnterAKernelWithoutBeingCounted) {
  const DeviceArray<int> array{1, 2, 3};
  votive::launch({1, array.size()}, doubleAll, array);
  EXPECT_EQ(array.useCount(), 1U);
  EXPECT_EQ(toHost(array), (std::vector<int>{2, 4, 6}));
}

TEST_F(DeviceArrays, SurviveAFailedAllocation) {
  DeviceArray<char> array{'a'};
  const std::string error = errorOf([&] { array = DeviceArray<char>(std::size_t{1} << 50); });
  EXPECT_TRUE(contains(error, "allocating 1125899906842624 bytes: out of memory"));
  EXPECT_EQ(toHost(array), std::vector<char>{'a'});
}

}  // namespace
}  // namespace test
