// One chaotic simulation, run five times with atomicAdd and five times with ExactSum. Particles on
// a ring deposit their charge on a grid, and the grid pushes them. With atomicAdd the order of the
// deposits changes the rounding, and every run ends elsewhere.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/18_same_bits.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/18_same_bits.cu
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
#include <set>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr int kCells = votive::kSimulated ? 8 : 1024;
constexpr std::size_t kParticles = votive::kSimulated ? 256 : 1 << 22;
constexpr int kSteps = votive::kSimulated ? 5 : 100;
constexpr unsigned kThreads = votive::kSimulated ? 64 : 256;

struct Particle {
  float position;  // in cells
  float velocity;
};

struct AtomicGrid {
  float* charges;
  __device__ void add(int cell, float charge) const { atomicAdd(charges + cell, charge); }
};

using ExactGrid = votive::ScatterTable<float, votive::ExactSum>;

template <class Grid>
__global__ void deposit(votive::Span<const Particle> particles, Grid grid) {
  for (auto [i, active] : votive::gridStride(particles.size())) {
    if (!active) continue;
    const int cell = static_cast<int>(particles[i].position);
    const float right = particles[i].position - static_cast<float>(cell);
    grid.add(cell % kCells, 1 - right);
    grid.add((cell + 1) % kCells, right);
  }
}

__global__ void push(votive::Span<Particle> particles, const float* charges) {
  for (auto [i, active] : votive::gridStride(particles.size())) {
    if (!active) continue;
    auto& [position, velocity] = particles[i];
    const int cell = static_cast<int>(position);
    velocity +=
        (charges[(cell + 1) % kCells] - charges[cell % kCells]) * (0.3F * kCells / kParticles);
    position += velocity;
    position = std::fmax(position - (kCells * std::floor(position / kCells)), 0.0F);
  }
}

unsigned checksumOf(const votive::HostArray<Particle>& particles) {
  unsigned checksum = 0;
  for (const Particle& particle : particles) {
    unsigned bits = 0;
    std::memcpy(&bits, &particle.velocity, sizeof(bits));
    checksum = (checksum * 31) + bits;
  }
  return checksum;
}

/// Prints the run's checksum and time, and returns the checksum.
unsigned simulate(const std::vector<Particle>& start, bool exact) {
  const votive::LaunchConfig config{kParticles / kThreads, kThreads};
  const votive::DeviceArray<Particle> particles(start);
  const ExactGrid grid(kCells);
  const votive::StreamStopWatch<> watch({}, "", nullptr);
  for (int step = 0; step < kSteps; ++step) {
    votive::DeviceArray<float> charges;
    if (exact) {
      grid.clear();
      votive::launch(config, deposit<ExactGrid::View>, particles, grid.view());
      charges = grid.totals();
    } else {
      charges.newArray(kCells, votive::StreamRef());  // zeroed on the stream, without a wait
      votive::launch(config, deposit<AtomicGrid>, particles, AtomicGrid{charges.data()});
    }
    votive::launch(config, push, particles, charges.data());
  }
  const double milliseconds = watch.elapsed().count();
  const unsigned checksum = checksumOf(particles);
  std::printf("%-10s %08x %9.1f ms\n", exact ? "ExactSum" : "atomicAdd", checksum, milliseconds);
  return checksum;
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform;
  std::vector<Particle> start(kParticles);
  for (Particle& particle : start) particle = {uniform(random) * kCells, uniform(random) - 0.5F};

  std::set<unsigned> results[2];
  for (int run = 0; run < 10; ++run) {
#if defined(VOTIVE_SIMULATOR)
    ++votive::sim::options().seed;  // a GPU's threads run in another order each time by themselves
#endif
    results[run / 5].insert(simulate(start, run >= 5));
  }
  std::printf("Different results in five runs: %zu with atomicAdd, %zu with ExactSum.\n",
              results[0].size(), results[1].size());
  return results[1].size() == 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "same_bits: %s\n", error.what());
  return 1;
}
