#include <vector>

#include "support/device_test.cuh"

namespace test {
namespace {

using Launch = DeviceTest;

__global__ void nothing() {}

__global__ void describeLaunch(unsigned* results) {
  atomicAdd(&results[0], 1U);
  const unsigned last[] = {blockIdx.x,  blockIdx.y,  blockIdx.z,
                           threadIdx.x, threadIdx.y, threadIdx.z};
  for (unsigned i = 0; i < 6; ++i) atomicMax(&results[1 + i], last[i]);
}

TEST_F(Launch, TakesShapesInEveryForm) {
  const std::vector<unsigned> expected{720, 1, 2, 3, 4, 5, 0};
  const int three = 3;
  EXPECT_EQ(resultsOf(7, {{2, three, std::size_t{4}}, {5, 6}}, describeLaunch), expected);
  EXPECT_EQ(resultsOf(7, {dim3(2, 3, 4), dim3(5, 6), three, nullptr}, describeLaunch), expected);
}

__global__ void addMixed(double* sum, double a, long long b, votive::Span<const int> c) {
  *sum = a + static_cast<double>(b) + c[1];
}

TEST_F(Launch, ConvertsArgumentsAsACallWould) {
  EXPECT_EQ(resultOf({1, 1}, addMixed, 0.5F, -3, DeviceArray<int>{10, 20}), 17.5);
}

TEST_F(Launch, NamesWhatIsWrongWithAShape) {
  const auto errorFor = [](votive::LaunchConfig config) {
    return errorOf([&] { votive::launch(config, nothing); });
  };
  EXPECT_TRUE(contains(errorFor({0, 32}), "votive::launch: the grid is 0 x 1 x 1"));
  EXPECT_TRUE(contains(errorFor({1, -1}), "the block is -1 x 1 x 1"));
  EXPECT_TRUE(contains(errorFor({(1ULL << 32) + 1, 1}), "the grid is 4294967297 x 1 x 1"));
  EXPECT_TRUE(contains(errorFor({{1, 65536}, 1}), "the grid is 1 x 65536 x 1"));
  EXPECT_TRUE(contains(errorFor({1, {1, 1, 65}}), "1024 x 1024 x 64"));
  EXPECT_TRUE(contains(errorFor({1, {33, 32}}), "at most 1024 threads"));
  EXPECT_TRUE(contains(errorFor({1, 1, 1 << 20}), "sharedBytes is 1048576"));
  EXPECT_EQ(errorFor({1, 1024}), "no error");
}

__global__ void useLastByte(int* result, std::size_t bytes) {
  auto* last = votive::dynamicShared<volatile char>(bytes - 1);
  *last = 42;
  *result = *last == 42 ? 1 : 0;
}

TEST_F(Launch, AsksForSharedMemoryBeyond48KiB) {
  constexpr std::size_t kBytes = 60000;
  int result = 0;
  const std::string error =
      errorOf([&] { result = resultOf({1, 1, kBytes}, useLastByte, kBytes); });
  if (contains(error, "at most 49152")) GTEST_SKIP() << "this GPU has no more than 48 KiB";
  EXPECT_EQ(result, 1) << error;
}

}  // namespace
}  // namespace test
