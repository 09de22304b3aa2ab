// Particles to a grid, as in particle-in-cell and material point methods. Each particle adds its
// mass and momentum to the 27 nodes around it, and the grid keeps each field in an array of its
// own.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/16_particles.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/16_particles.cu
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr int kSide = votive::kSimulated ? 8 : 128;
constexpr int kNodes = kSide * kSide * kSide;
constexpr std::size_t kParticles = votive::kSimulated ? 500 : 1'000'000;
constexpr unsigned kThreads = 256;

using Vector = votive::Array<float, 3>;

struct Particle {
  Vector position;  // in cells
  Vector velocity;
  float mass;
};

struct Node {
  float mass;
  Vector momentum;
};

using Grid = votive::Accumulator<votive::StructOfArrays<Node>, votive::Sum>;

/// Calls `add(node, share)` with the weights of a quadratic B-spline. The grid wraps around.
template <class Add>
__host__ __device__ void deposit(const Particle& particle, Add add) {
  for (int neighbour = 0; neighbour < 27; ++neighbour) {
    int node = 0;
    float mass = particle.mass;
    for (std::size_t axis = 0, rest = static_cast<std::size_t>(neighbour); axis < 3;
         ++axis, rest /= 3) {
      const float position = particle.position[axis];
      const int cell =
          static_cast<int>(std::floor(position + 0.5F)) + static_cast<int>(rest % 3) - 1;
      const float distance = std::fabs(position - static_cast<float>(cell));
      mass *= rest % 3 == 1 ? 0.75F - (distance * distance)
                            : 0.5F * (1.5F - distance) * (1.5F - distance);
      node = (node * kSide) + ((cell + kSide) % kSide);
    }
    const Vector& velocity = particle.velocity;
    add(node, Node{mass, {mass * velocity[0], mass * velocity[1], mass * velocity[2]}});
  }
}

struct AddToGrid {
  Grid grid;
  __device__ void operator()(int node, const Node& share) const { grid.add(node, share); }
};

__global__ void toGrid(votive::Span<const Particle> particles, Grid grid) {
  for (auto [i, active] : votive::gridStride(particles.size())) {
    if (active) deposit(particles[i], AddToGrid{grid});
  }
}

struct AddOnHost {
  double* sums;
  __host__ __device__ void operator()(int node, const Node& share) const {
    double* const sum = sums + (4 * node);
    sum[0] += share.mass;
    for (std::size_t axis = 0; axis < 3; ++axis) sum[axis + 1] += share.momentum[axis];
  }
};

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  std::mt19937 random(1);
  std::uniform_real_distribution<float> place(0, kSide);
  std::normal_distribution<float> speed;
  std::vector<Particle> particles(kParticles);
  for (Particle& particle : particles) {
    particle = {{place(random), place(random), place(random)},
                {speed(random), speed(random), speed(random)},
                1};
  }

  const votive::DeviceArray<float> masses(kNodes);
  const votive::DeviceArray<Vector> momenta(kNodes);
  const Grid grid(votive::StructOfArrays<Node>(masses, momenta), votive::Sum{});
  votive::launch({(kParticles + kThreads - 1) / kThreads, kThreads}, toGrid,
                 votive::DeviceArray<Particle>(particles), grid);

  std::vector<double> expected(4 * std::size_t{kNodes});
  for (const Particle& particle : particles) deposit(particle, AddOnHost{expected.data()});
  const votive::HostArray<float> mass = masses;
  const votive::HostArray<Vector> momentum = momenta;
  double total = 0;
  int wrong = 0;
  for (std::size_t node = 0; node < kNodes; ++node) {
    total += mass[node];
    wrong += std::fabs(mass[node] - expected[4 * node]) < 1e-4 ? 0 : 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      wrong += std::fabs(momentum[node][axis] - expected[(4 * node) + axis + 1]) < 1e-4 ? 0 : 1;
    }
  }
  std::printf("%zu particles left a mass of %.1f on %d nodes.\n", kParticles, total, kNodes);
  std::puts(wrong == 0 ? "The CPU agrees." : "WRONG: the CPU has another grid.");
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "particles: %s\n", error.what());
  return 1;
}
