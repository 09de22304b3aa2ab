// Kernels that cannot end, or misuse an intrinsic: each gets a report, and the next launch works.
#include <csignal>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <string>

#include "support/atomics.cuh"
#include "support/simulator_test.cuh"

namespace test {
namespace {

__global__ void count(int* total) { atomicAdd(total, 1); }

class Reports : public SimulatorTest {
 protected:
  void SetUp() override {
    votive::sim::options().spinLimit = 10'000;
    votive::sim::options().seed = 42;
  }

  static std::string reportOf(const votive::LaunchConfig& config, void (*kernel)(int*)) {
    std::string report = errorOf([&] { resultOf(config, kernel); });
    EXPECT_TRUE(contains(report, "VOTIVE_SIM_SEED=42"));
    EXPECT_EQ(resultOf({5, 40}, count), 200);
    return report;
  }
};

constexpr int kDeadlockLine = __LINE__ + 2;
__global__ void waitForEachOther(int* /*cell*/) {
  if (rank() == 5) __syncwarp();
  __syncthreads();
}

TEST_F(Reports, Deadlock) {
  const std::string report = reportOf({1, 64}, waitForEachOther);
  EXPECT_TRUE(contains(report, "deadlock"));
  EXPECT_TRUE(contains(report, "thread (0, 0, 0) and 62 more: waiting at __syncthreads"));
  EXPECT_TRUE(contains(report, "thread (5, 0, 0): waiting at __syncwarp"));
  EXPECT_TRUE(contains(report, "reports_test.cu:" + std::to_string(kDeadlockLine)));
}

__global__ void splitBarrier(int* cell) {
  if (rank() < 32) {
    __syncthreads();
  } else {
    *cell = 1;
    __syncthreads();
  }
}

TEST_F(Reports, DifferentBarriers) {
  EXPECT_TRUE(contains(reportOf({1, 64}, splitBarrier), "must reach the same barrier"));
}

__global__ void barrierInASection(int* /*cell*/) {
  makeAtomics<Ballot::Atomics>().critical([] { __syncthreads(); });
}

TEST_F(Reports, ABarrierInsideASection) {
  EXPECT_TRUE(contains(reportOf({1, 32}, barrierInASection), "deadlock"));
}

__global__ void neverUnlock(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) __nanosleep(10);
}

TEST_F(Reports, SpinOnAnAtomic) {
  EXPECT_TRUE(contains(reportOf({2, 8}, neverUnlock), "repeats an atomic that changes nothing"));
}

constexpr int kPollLine = __LINE__ + 2;
__global__ void pollForEver(int* flag) {
  while (votive::scoped::load<votive::Order::acquire>(flag, votive::cache::l1NoAllocate) == 0) {
  }
}

TEST_F(Reports, NameTheLineOfAScopedOperation) {
  EXPECT_TRUE(
      contains(reportOf({1, 1}, pollForEver), "reports_test.cu:" + std::to_string(kPollLine)));
}

__global__ void waitForTheWholeGrid(int* arrived) {
  if (rank() == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < static_cast<int>(gridDim.x)) continue;
  }
  __syncthreads();
}

TEST_F(Reports, SpinOnABlockThatIsNotResident) {
  EXPECT_EQ(resultOf({4, 8}, waitForTheWholeGrid), 4);
  EXPECT_TRUE(contains(reportOf({7, 8}, waitForTheWholeGrid), "until one of these ends: 3"));
}

__global__ void spinOnVolatile(int* flag) {
  while (*static_cast<volatile int*>(flag) == 0) continue;
}

__global__ void spinThroughBarriers(int* flag) {
  while (__syncthreads_or(*flag == 0) != 0) continue;
}

__global__ void spinAndCount(int* cell) {
  while (atomicAdd(cell, 2) != 1) continue;
}

TEST_F(Reports, SpinsThatOnlyTheClockReveals) {
  votive::sim::options().timeLimit = 0.5;
  for (const auto kernel : {spinOnVolatile, spinThroughBarriers, spinAndCount}) {
    if (kFindsRaces && kernel == spinOnVolatile) continue;  // no preemption
    EXPECT_TRUE(contains(reportOf({2, 8}, kernel), "no thread has finished within the time limit"));
  }
}

TEST_F(Reports, MisusedIntrinsics) {
  EXPECT_TRUE(contains(reportOf({1, 2}, [](int*) { __syncwarp(1); }), "leaves out its own lane"));
  EXPECT_TRUE(contains(reportOf({1, 1}, [](int*) { __shfl_sync(1, 0, 0, 3); }), "the width 3"));
  EXPECT_TRUE(contains(reportOf({1, 1}, [](int*) { __trap(); }), "called __trap"));
}

constexpr int kShuffleLine = __LINE__ + 3;
__global__ void sumSixteen(int* total) {
  unsigned sum = 1;
  for (unsigned d = 16; d != 0; d /= 2) sum += __shfl_down_sync(0xffff, sum, d);
  if (rank() == 0) *total = static_cast<int>(sum);
}

TEST_F(Reports, AShuffleFromAnAbsentLaneWarnsOnceForItsLine) {
  const auto warningsUnder = [](votive::sim::Response response) {
    votive::sim::options().absentLanes = response;
    ::testing::internal::CaptureStderr();
    EXPECT_NE(resultOf({1, 16}, sumSixteen), 16);
    return ::testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(warningsUnder(votive::sim::Response::ignore), "");
  const std::string warning = warningsUnder(votive::sim::Response::warn);
  EXPECT_TRUE(
      contains(warning, "reports_test.cu:" + std::to_string(kShuffleLine) + ") gave garbage"));
  EXPECT_EQ(warning.find('\n'), warning.size() - 1);
  EXPECT_EQ(warningsUnder(votive::sim::Response::warn), "");
}

TEST_F(Reports, AShuffleFromAnAbsentLaneCanGiveZero) {
  votive::sim::options().absentLanes = votive::sim::Response::zero;
  EXPECT_EQ(resultOf({1, 16}, sumSixteen), 16);
}

TEST_F(Reports, AShuffleFromAnAbsentLaneCanBeFatal) {
  votive::sim::options().absentLanes = votive::sim::Response::fail;
  const auto unnamed = [](int*) { __shfl_xor_sync(1U << rank(), 0, 1); };
  const auto ended = [](int*) {
    if (rank() == 0) __shfl_sync(3, 0, 1);
  };
  EXPECT_TRUE(contains(reportOf({1, 16}, sumSixteen), "which lies outside the block"));
  EXPECT_TRUE(contains(reportOf({1, 2}, unnamed), "which is not in the mask 0x0000000"));
  EXPECT_TRUE(contains(reportOf({1, 2}, ended), "read lane 1, which has ended"));

  void (*votivesOwn)(int*) = [](int* total) {
    makeAtomics<Ballot::Atomics>().combine(*total, 1, std::plus<>{});
  };
  EXPECT_EQ(resultOf({1, 7}, votivesOwn), 7);
}

TEST_F(Reports, AWordInTheEnvironmentMustBeAKnownOne) {
  auto response = votive::sim::Response::warn;
  const auto read = [&](const char* word) {
    setenv("VOTIVE_TEST_WORD", word, 1);
    votive::detail::readEnvironment("VOTIVE_TEST_WORD", response, {"ignore", "warn", "fail"});
  };
  read("fail");
  EXPECT_THROW(read("0"), std::invalid_argument);
  EXPECT_EQ(response, votive::sim::Response::fail);
}

TEST_F(Reports, HostCodeInAKernel) {
  const auto throws = [](int*) { throw std::runtime_error("oops"); };
  const auto launches = [](int* cell) { votive::launch({1, 1}, count, cell); };
  EXPECT_TRUE(contains(reportOf({1, 1}, throws), "threw an exception: oops"));
  EXPECT_TRUE(contains(reportOf({1, 1}, launches), "a kernel cannot launch another"));
  EXPECT_THROW(__syncthreads(), std::logic_error);
}

/// Expects the program to end, and to name the thread that ran `Crash` and the seed.
template <void (*Crash)(int*)>
void expectLastWords(const std::string& cause) {
  void (*kernel)(int*) = [](int* cell) {
    __syncthreads();
    if (blockIdx.x == 2 && rank() == 5) Crash(cell);
  };
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_DEATH(resultOf({3, 8, 100}, kernel), "block .2, 0, 0., thread .5, 0, 0.: " + cause +
                                                  ".*__syncthreads .*reports_test.cu.*SEED=42");
}

void callAbort(int* /*cell*/) { std::abort(); }

// NOLINTNEXTLINE(performance-no-int-to-ptr)
void writeToNowhere(int* cell) { *reinterpret_cast<int*>(std::intptr_t{*cell} + 64) = 1; }

void overflowTheStack(int* cell) {
  volatile unsigned char frame[300 << 10];
  frame[*cell] = 1;
  *cell = frame[0];
}

void writePastDynamicShared(int* /*cell*/) { votive::dynamicShared<int>()[25] = 1; }

TEST_F(Reports, ACrashNamesItsThreadAndSeed) {
  namespace simulator = votive::detail::simulator;
  expectLastWords<callAbort>("aborted");
  expectLastWords<writeToNowhere>(simulator::kSanitized ? "a sanitizer" : "used a bad address");
  if (!simulator::kSanitized)
    expectLastWords<overflowTheStack>(".*overflowed its stack.*stackBytes");
  if (simulator::kAddressSanitizer) expectLastWords<writePastDynamicShared>("a sanitizer");
}

TEST_F(Reports, ALaunchLeavesSignalHandlersAsTheyWere) {
  void (*const mine)(int) = [](int) {};
  const auto before = std::signal(SIGABRT, mine);
  EXPECT_EQ(resultOf({1, 2}, count), 2);
  EXPECT_EQ(std::signal(SIGABRT, before), mine);
}

TEST_F(Reports, ManySeedsNameTheFirstThatFails) {
  const auto errorUnderSeeds = [](auto trial) {
    return errorOf([&] { votive::sim::forEachSeed(5, trial); });
  };
  const auto& seed = votive::sim::options().seed;
  EXPECT_EQ(errorUnderSeeds([&] { return seed != 47; }), "no error");
  EXPECT_TRUE(contains(errorUnderSeeds([&] { return seed < 46; }), "VOTIVE_SIM_SEED=46."));
  EXPECT_TRUE(contains(errorUnderSeeds([] { throw std::runtime_error("oops"); }),
                       "oops\nReplay with VOTIVE_SIM_SEED=42."));
  EXPECT_TRUE(contains(errorUnderSeeds([] { resultOf({1, 64}, waitForEachOther); }), "deadlock"));
  EXPECT_EQ(seed, 42U);
}

TEST_F(Reports, BadOptions) {
  votive::sim::options().residentBlocks = 0;
  EXPECT_TRUE(contains(errorOf([] { resultOf({1, 1}, count); }), "residentBlocks of at least 1"));
}

}  // namespace
}  // namespace test
