#pragma once

#include <votive/votive.cuh>

namespace test {

using SharedAtomics = votive::BlockAtomics<64>;

__global__ void countThreads(votive::SmartArray<int, votive::CudaHostDeviceType::DEVICE> total);

}  // namespace test
