// A kernel on a stream runs late, and its failure still comes to light.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "support/simulator_test.cuh"
#include "support/slow_work.cuh"

namespace test {
namespace {

using LateFailure = SimulatorTest;
using LateFailureDeathTest = SimulatorTest;
using ManagedMemory = SimulatorTest;

constexpr const char* kOutsideSpan = "index outside the Span";

__global__ void writeBeyond(votive::Span<int> values) { values[values.size()] = 1; }

TEST_F(LateFailureDeathTest, FailsAProgramThatNeverWaits) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto run = [](void (*kernel)(votive::Span<int>), bool dropsArray) {
    const votive::Stream stream;
    DeviceArray<int> values(4);
    votive::launch({1, 1, 0, stream}, kernel, values);
    if (dropsArray) values = {};
    std::exit(0);
  };
  EXPECT_EXIT(run(writeBeyond, false), ::testing::ExitedWithCode(EXIT_FAILURE), kOutsideSpan);
  EXPECT_EXIT(run(writeBeyond, true), ::testing::ExitedWithCode(EXIT_FAILURE), kOutsideSpan);
  EXPECT_EXIT(run([](votive::Span<int>) { std::fputs("it ran", stderr); }, false),
              ::testing::ExitedWithCode(0), "it ran");
}

TEST(ExitHandlerDeathTest, FailsTheProgramWithItsKernel) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto run = [] {
    // It is registered first, and so runs after Votive's own handler.
    std::atexit([] {
      const votive::Stream stream;
      votive::launch({1, 1, 0, stream}, writeBeyond, votive::Span<int>());
    });
    votive::synchronize();
    std::exit(0);
  };
  EXPECT_EXIT(run(), ::testing::ExitedWithCode(EXIT_FAILURE), kOutsideSpan);
}

TEST_F(LateFailure, OutlastsTheDestructorOfAView) {
  const votive::Stream stream;
  std::vector<int> data(4);
  {
    const votive::ArrayView<int> view(data);
    votive::launch({1, 1, 0, stream}, writeBeyond, view.deviceReadWrite(stream));
  }
  EXPECT_TRUE(contains(errorOf(votive::synchronize), kOutsideSpan));
  EXPECT_EQ(errorOf(votive::synchronize), "no error");
}

TEST_F(LateFailure, OutlastsTheDestructorOfAStopWatch) {
  const votive::Stream stream;
  {
    const votive::StreamStopWatch<> watch(stream);
    votive::launch({1, 1, 0, stream}, writeBeyond, votive::Span<int>());
  }
  EXPECT_TRUE(contains(errorOf(votive::synchronize), kOutsideSpan));
}

/// The simulator takes pinned memory for managed.
TEST_F(ManagedMemory, MakesAViewWaitForAllKernelsWhereTheHostCannotShareIt) {
  for (const bool concurrent : {false, true}) {
    votive::sim::Device device;
    device.concurrentManagedAccess = concurrent;
    votive::sim::setDevices({device});

    const votive::HostArray<int> managed(1, votive::pinned);
    const votive::HostArray<int> unrelated(1, votive::pinned);
    const votive::ArrayView<int> view(managed);
    const votive::Stream stream = votive::Stream::nonBlocking();
    fill(unrelated, 5, stream);
    view.hostRead();
    EXPECT_EQ(unrelated[0], concurrent ? 0 : 5);
  }
}

}  // namespace
}  // namespace test
