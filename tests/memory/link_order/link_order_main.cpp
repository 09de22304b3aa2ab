// Without optimisation, the linker keeps one file's version of each inline function. Arrays must
// count the same whether that is this file's or the .cu file's.
#include <cstdio>

#include "memory/link_order/link_order.cuh"

namespace {

template <class Array>
bool isShared(const Array& array) {
  const test::Sighting copy = test::copyInKernelFile(array);
  std::printf("count %zu, %s data\n", copy.owners, copy.data == array.data() ? "same" : "other");
  return copy.owners == 2 && copy.data == array.data() && array.useCount() == 1 &&
         Array(array).getToHost(1) == 2;
}

}  // namespace

int main() try {
  if (!isShared(votive::SmartArray<int>{1, 2})) return 1;
  if (!votive::DeviceSelector::trySetFirstAvailable()) return 0;
  return isShared(votive::SmartArray<int, votive::CudaHostDeviceType::DEVICE>{1, 2}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
