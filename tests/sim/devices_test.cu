// The host side on devices that a test arranges: several, busy, integrated, failing or none.
#include <thread>
#include <vector>
#include <votive/algorithm/memory_profile.cuh>

#include "support/device_test.cuh"
#include "support/slow_work.cuh"

namespace test {
namespace {

namespace sim = votive::sim;
using votive::AccessType;
using votive::ArrayView;
using votive::DeviceInfo;
using votive::DeviceSelector;
using votive::SmartArray;
using votive::Stream;
using Ints = std::vector<int>;

class Simulated : public ::testing::Test {
 protected:
  void SetUp() override { sim::setDevices(); }

  void TearDown() override {
    sim::failAllocation(0);
    sim::failCopy(0);
    sim::setDevices();
    EXPECT_EQ(sim::liveAllocations(), live);
  }

  std::vector<sim::Device> devices = std::vector<sim::Device>(2);
  std::size_t live = sim::liveAllocations();
};

using SimulatedDeathTest = Simulated;

TEST_F(Simulated, ABusyDeviceIsPassedOver) {
  devices[0].busy = true;
  devices[1].name = "second";
  sim::setDevices(devices);
  EXPECT_TRUE(contains(errorOf([] { return DeviceArray<int>(1); }), "device 0: busy"));
  DeviceInfo current;
  DeviceInfo first(0);
  EXPECT_EQ(DeviceSelector::setFirstAvailable(), 1);
  current.update();
  first.update();
  EXPECT_EQ(current.name + first.name + votive::deviceName(), "secondsimulatorsecond");

  DeviceArray<int> array{5};
  std::thread([moved = std::move(array)] { EXPECT_EQ(moved.getToHost(0), 5); }).join();
}

TEST_F(SimulatedDeathTest, WithoutAnAvailableDevice) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  devices[0].busy = devices[1].busy = true;
  sim::setDevices(devices);
  EXPECT_FALSE(DeviceSelector::trySetFirstAvailable());
  EXPECT_EXIT(DeviceSelector::setFirstAvailable(), ::testing::ExitedWithCode(EXIT_FAILURE),
              "device 0: busy.*device 1: busy.*No device is available");

  sim::setDevices({});
  EXPECT_EQ(DeviceSelector::count(), 0);
  EXPECT_FALSE(DeviceSelector::trySetFirstAvailable());
  EXPECT_EXIT(DeviceSelector::setFirstAvailable(), ::testing::ExitedWithCode(EXIT_FAILURE),
              "there is no device");
  EXPECT_TRUE(contains(errorOf([] { return DeviceInfo(); }), "there is no device"));
  EXPECT_TRUE(contains(errorOf([] { fill({}, 0); }), "votive::launch: there is no device"));
  EXPECT_EQ(SmartArray<int>{3}.getToHost(0), 3);
}

TEST_F(Simulated, ArraysAndViewsRememberTheirDevice) {
  devices[1].globalBytes = 100;
  sim::setDevices(devices);
  DeviceSelector::set(1);
  const Stream stream = Stream::nonBlocking();
  DeviceArray<int> array(2, stream);
  const ArrayView<int> view(2);
  EXPECT_TRUE(contains(errorOf([] { return DeviceArray<char>(85); }), "out of memory"));
  fill(array, 3, stream);
  fill(view.deviceWrite(stream), 4, stream);

  DeviceSelector::set(0);
  DeviceArray<int> here;
  here.newAssign(array);
  EXPECT_EQ(array.device(), 1);
  EXPECT_EQ(here.device(), 0);
  EXPECT_EQ(here.getToHost(1) + view.hostRead()[1], 7);
  EXPECT_TRUE(contains(errorOf([&] { view.deviceRead(); }), "view belongs to device 1"));
  EXPECT_TRUE(contains(errorOf([&] { fill(here, 0, stream); }), "stream belongs to device 1"));
  array = {};
  stream.synchronize();
  EXPECT_EQ(DeviceInfo(1).freeBytes(), 92U);
  EXPECT_EQ(DeviceSelector::current(), 0);
}

TEST_F(Simulated, AReleaseWaitsForTheArraysOwnDevice) {
  sim::setDevices(devices);
  DeviceSelector::set(1);
  const SmartArray<int> total(1, votive::pinned);
  DeviceArray<int> array{5};
  sum(array, total, Stream());
  DeviceSelector::set(0);
  array = {};
  EXPECT_EQ(total[0], 5);
}

TEST_F(Simulated, EachDeviceHasItsOwnDefault) {
  devices[0].integrated = true;
  sim::setDevices(devices);
  EXPECT_EQ(DeviceInfo(0).defaultAccessType(), AccessType::readWrite);
  EXPECT_EQ(DeviceInfo(1).defaultAccessType(), AccessType::none);
  EXPECT_EQ(DeviceArray<int>(1).accessType(), AccessType::none);
  votive::profileMemory({4}, 1);
  EXPECT_TRUE(DeviceInfo(0).setDefaultAccessType(AccessType::none));
  EXPECT_TRUE(DeviceInfo(0).setDefaultAccessType(AccessType::automatic));

  Ints data(1);
  EXPECT_FALSE(ArrayView<int>(data).isShared());
  EXPECT_FALSE(DeviceInfo(0).setDefaultAccessType(AccessType::none));
  EXPECT_TRUE(ArrayView<int>(1).isShared());
  EXPECT_TRUE(DeviceInfo(1).setDefaultAccessType(AccessType::write));
}

TEST_F(Simulated, PageableDataStaysInPlaceOnlyIfSharingIsChosen) {
  devices[0].reachesPageableMemory = true;
  sim::setDevices(devices);
  Ints data(1);
  EXPECT_FALSE(ArrayView<int>(data).isShared());
  EXPECT_EQ(ArrayView<int>(data, AccessType::readWrite).deviceRead().data(), data.data());
}

TEST_F(Simulated, ADeviceThatCannotShareSaysSo) {
  devices[0].mapsHostMemory = false;
  sim::setDevices(devices);
  const DeviceInfo info;
  EXPECT_FALSE(info.supportsCpuSharedMemory());
  EXPECT_TRUE(contains(errorOf([&] { info.setDefaultAccessType(AccessType::read); }),
                       "AccessType::read needs memory that the CPU shares"));
  EXPECT_TRUE(info.setDefaultAccessType(AccessType::none));
  EXPECT_TRUE(contains(errorOf([] { return ArrayView<int>(1, AccessType::write); }), "has none"));
  EXPECT_FALSE(ArrayView<int>(SmartArray<int>(1, votive::pinned)).isShared());
  const votive::MemoryProfile profile = votive::profileMemory({4}, 1);
  EXPECT_TRUE(!profile.sharedSeconds && profile.recommended == AccessType::none);
}

/// Takes each step until it succeeds. One that fails must have changed nothing.
int failuresInAProgram() {
  int failures = 0;
  Ints data{1, 2, 3, 4};
  DeviceArray<int> array;
  SmartArray<int> pinned;
  const auto insist = [&](const auto& step) {
    const auto before = std::make_pair(array.data(), pinned.data());
    if (errorOf(step) == "no error") return;
    ++failures;
    EXPECT_EQ(std::make_pair(array.data(), pinned.data()), before);
    step();
  };

  std::vector<Stream> streams;
  ArrayView<int> view;
  ArrayView<int> total;
  insist([&] { streams = {Stream::nonBlocking(), Stream::nonBlocking()}; });
  insist([&] { array = data; });
  insist([&] { array.newAssign(array, streams[0]); });
  insist([&] { pinned.newAssign(array, votive::pinned); });
  insist([&] { array.newArray(4, AccessType::readWrite); });
  insist([&] { array.newArray(4, streams[0]); });
  insist([&] { array.copyFromAsync(pinned, streams[1]); });
  insist([&] { view = ArrayView<int>(data); });
  insist([&] { total = ArrayView<int>(1, votive::pinned); });
  insist([&] { sum(array, view.section(1, 1).deviceWrite(streams[0]), streams[0]); });
  insist([&] { sum(view.deviceRead(streams[1]), total.deviceWrite(streams[1]), streams[1]); });
  insist([&] { EXPECT_EQ(total.hostRead()[0], 18); });
  insist([&] { view.synchronize(); });
  insist([&] { const votive::StreamStopWatch<> watch(streams[0], "", nullptr); });
  EXPECT_EQ(data, (Ints{1, 10, 3, 4}));
  return failures;
}

TEST_F(Simulated, EveryAllocationAndCopyMayFailInTurn) {
  const auto countFailures = [&](void (*fail)(std::size_t)) {
    for (std::size_t nth = 1;; ++nth) {
      fail(nth);
      const int failures = failuresInAProgram();
      fail(0);
      votive::synchronize();
      EXPECT_EQ(sim::liveAllocations(), live) << nth;
      if (failures == 0) return nth - 1;
    }
  };
  EXPECT_EQ(countFailures(sim::failAllocation), 16U);
  EXPECT_EQ(countFailures(sim::failCopy), 8U);
}

TEST_F(Simulated, AViewSaysWhenItLosesData) {
  Ints data(1);
  ::testing::internal::CaptureStderr();
  {
    const ArrayView<int> view(data);
    fill(view.deviceWrite(), 1);
    sim::failCopy(1);
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(),
            "votive::ArrayView: copying 4 bytes: simulated fault\n"
            "votive::ArrayView: the device's changes were not written back, and are lost\n");
}

TEST_F(Simulated, StreamsExposeAMissingWait) {
  const DeviceArray<int> values{1};
  const DeviceArray<int> total(1);
  const Stream first = Stream::nonBlocking();
  const Stream second = Stream::nonBlocking();
  fill(values, 2, first);
  EXPECT_EQ(values.getToHost(0), 1);
  sum(values, total, second);
  votive::synchronize();
  EXPECT_EQ(total.getToHost(0), 1);
  EXPECT_EQ(values.getToHost(0), 2);
}

TEST_F(Simulated, TheHostGoesOnWhereNothingMakesItWait) {
  const SmartArray<int> ran(1, votive::pinned);
  const SmartArray<int> pinned(1, votive::pinned);
  Ints data(2);
  const ArrayView<int> view(data);
  const Stream stream;
  const Stream other = Stream::nonBlocking();
  fill(ran, 1, stream);
  DeviceArray<int>(1, stream).copyFromAsync(pinned, stream);
  view.section(0, 1).deviceReadWrite(stream);
  view.deviceRead(Stream::borrow(other));
  view.section(1, 1).hostRead();
  EXPECT_EQ(ran[0], 0);
  view.hostRead();
  EXPECT_EQ(ran[0], 1);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a kernel takes no references
__global__ void increment(DeviceArray<int> array, std::size_t index) { ++array[index]; }

TEST_F(Simulated, StreamsReportFailuresWhereTheyAreWaitedFor) {
  const DeviceArray<int> array(1);
  cudaStream_t stale = nullptr;
  {
    const Stream stream;
    stale = stream;
    for (int i = 0; i < 300; ++i) votive::launch({1, 1, 0, stream}, increment, array, 0U);
    votive::launch({1, 1, 0, stream}, increment, array, 1U);
    EXPECT_EQ(array.useCount(), 1U);
    EXPECT_TRUE(contains(errorOf([&] { stream.synchronize(); }), "index outside the SmartArray"));
  }
  EXPECT_EQ(array.getToHost(0), 300);
  EXPECT_TRUE(contains(errorOf([&] { fill(array, 0, stale); }), "the stream has been destroyed"));
}

TEST_F(Simulated, HostThreadsMayShareAView) {
  Ints data(2);
  const ArrayView<int> view(data);
  const auto count = [&](std::size_t index) {
    const Stream stream = Stream::nonBlocking();
    const ArrayView<int> mine = view.section(index, 1);
    for (int i = 0; i < 20; ++i) {
      const int next = ++mine.hostReadWrite()[0] + 1;
      fill(mine.deviceReadWrite(stream), next, stream);
    }
  };
  std::thread other(count, 0);
  count(1);
  other.join();
  view.synchronize();
  EXPECT_EQ(data, Ints(2, 40));
}

}  // namespace
}  // namespace test
