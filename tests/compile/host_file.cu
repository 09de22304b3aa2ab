#include "compile/host_file.cuh"

namespace test {

// NOLINTNEXTLINE(performance-unnecessary-value-param): a kernel takes no references
__global__ void countThreads(votive::SmartArray<int, votive::CudaHostDeviceType::DEVICE> total) {
  const SharedAtomics atomics(*votive::dynamicShared<SharedAtomics::TempStorage>());
  atomics.critical([&] { ++total[0]; });
}

}  // namespace test
