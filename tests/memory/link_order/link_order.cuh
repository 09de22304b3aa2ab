#pragma once

#include <votive/memory.cuh>

namespace test {

struct Sighting {
  std::size_t owners;
  const int* data;
};

/// Copies the array in a .cu file, and looks at the copy there.
Sighting copyInKernelFile(const votive::SmartArray<int>& array);
Sighting copyInKernelFile(const votive::SmartArray<int, votive::CudaHostDeviceType::DEVICE>& array);

}  // namespace test
