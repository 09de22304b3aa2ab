#include <vector>

#if defined(VOTIVE_SIMULATOR)
int sumOnDevice(const std::vector<int>& values);

void manySeeds(const std::vector<int>& values, int expected) {
  // SNIPPET votive::sim::forEachSeed
}

void arrangeDevices() {
  // SNIPPET std::vector<votive::sim::Device>
}
#endif
