// A .cpp file and a .cu file of one program see the same classes.
#include "compile/host_file.cuh"

#include "support/device_test.cuh"

namespace test {
namespace {

using HostFile = DeviceTest;

TEST_F(HostFile, LaunchesAKernelFromAnotherFile) {
  const DeviceArray<int> total(1);
  votive::launch({1, 50, sizeof(SharedAtomics::TempStorage)}, countThreads, total);
  EXPECT_EQ(toHost(total)[0], 50);
  EXPECT_EQ(total.useCount(), 1U);
}

}  // namespace
}  // namespace test
