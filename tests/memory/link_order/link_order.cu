#include "memory/link_order/link_order.cuh"

namespace test {
namespace {

template <class Array>
Sighting copyOf(const Array& array) {
  Array copy;
  copy = array;
  return {copy.useCount(), copy.data()};
}

}  // namespace

Sighting copyInKernelFile(const votive::SmartArray<int>& array) { return copyOf(array); }

Sighting copyInKernelFile(
    const votive::SmartArray<int, votive::CudaHostDeviceType::DEVICE>& array) {
  return copyOf(array);
}

}  // namespace test
