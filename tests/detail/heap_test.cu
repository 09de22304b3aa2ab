// The simulator's record of device memory.
#include "support/device_test.cuh"

namespace test {
namespace {

TEST(SimulatedHeap, TracksAndReleasesDeviceMemory) {
  auto& heap = votive::detail::simulator::Heap::instance();
  const std::size_t before = heap.liveAllocations();
  {
    const DeviceArray<int> array(10);
    EXPECT_TRUE(heap.holds(array.data() + 4, 24));
    EXPECT_FALSE(heap.holds(array.data() + 4, 25));
    EXPECT_EQ(heap.liveAllocations(), before + 1);
  }
  EXPECT_EQ(heap.liveAllocations(), before);
}

TEST(SimulatedHeap, HoldsTheWordAroundAnArraysLastByte) {
  const DeviceArray<char> array(5);
  auto& heap = votive::detail::simulator::Heap::instance();
  EXPECT_TRUE(heap.holds(array.data(), 8));
  EXPECT_FALSE(heap.holds(array.data(), 9));
}

}  // namespace
}  // namespace test
