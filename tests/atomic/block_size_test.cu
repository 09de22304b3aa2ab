// The one precondition that is checked without VOTIVE_CHECKS too.
#include "support/atomics.cuh"
#include "support/kernel_failure.cuh"

namespace test {
namespace {

using BlockSizeDeathTest = DeviceTest;

__global__ void count(int* total) {
  makeAtomics<votive::BlockAtomics<100>>().update(*total, 1, Plus{});
}

TEST_F(BlockSizeDeathTest, OneThreadTooManyIsRefused) {
  EXPECT_EQ(resultOf({1, 100}, count), 100);
  expectKernelFailure([] { resultOf({1, 101}, count); }, "the block is too large");
}

}  // namespace
}  // namespace test
