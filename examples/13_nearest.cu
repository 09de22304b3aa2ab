// k nearest neighbours: each block streams all points past one query, and keeps the closest in a
// priority queue. Once that is full, nearly every point is dismissed by one comparison.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/13_nearest.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/13_nearest.cu
#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr std::size_t kNeighbours = 8;
constexpr std::size_t kQueries = 6;
constexpr std::size_t kPoints = votive::kSimulated ? 5000 : 1000000;

struct Point {
  int x, y, z;
};

struct Neighbour {
  int squaredDistance;
  unsigned index;

  __host__ __device__ bool operator<(Neighbour other) const {
    return squaredDistance < other.squaredDistance;
  }
};

__host__ __device__ Neighbour measure(Point query, const Point* points, std::size_t index) {
  const Point d{points[index].x - query.x, points[index].y - query.y, points[index].z - query.z};
  return {(d.x * d.x) + (d.y * d.y) + (d.z * d.z), static_cast<unsigned>(index)};
}

__global__ void findNearest(votive::Span<const Point> queries, votive::Span<const Point> points,
                            votive::Span<Neighbour> results) {
  __shared__ votive::BlockPriorityQueue<Neighbour, kNeighbours, votive::Greater> nearest;
  nearest.init();

  const Point query = queries[blockIdx.x];
  for (std::size_t first = 0; first < points.size(); first += blockDim.x) {
    const std::size_t i = first + threadIdx.x;
    const bool active = i < points.size();
    nearest.pushKeepingBest(active ? measure(query, points.data(), i) : Neighbour{}, active);
  }
  nearest.copyTo(results.subspan(blockIdx.x * kNeighbours, kNeighbours));
}

votive::HostArray<Point> randomPoints(std::size_t count, std::mt19937& random) {
  const auto coordinate = [&] { return static_cast<int>(random() % 1000); };
  const votive::HostArray<Point> points(count);
  for (Point& point : points) point = {coordinate(), coordinate(), coordinate()};
  return points;
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  std::mt19937 random(1);
  const auto queries = randomPoints(kQueries, random);
  const auto points = randomPoints(kPoints, random);

  const votive::DeviceArray<Point> deviceQueries = queries;
  const votive::DeviceArray<Point> devicePoints = points;
  const votive::DeviceArray<Neighbour> results(kQueries * kNeighbours);
  votive::launch({kQueries, 256}, findNearest, deviceQueries, devicePoints, results);
  const votive::HostArray<Neighbour> found = results;

  std::printf("The %zu nearest of %zu points:\n", kNeighbours, kPoints);
  std::size_t right = 0;
  for (std::size_t q = 0; q < kQueries; ++q) {
    // Of equally distant points the queue keeps the earlier, as a stable sort does.
    std::vector<Neighbour> all;
    all.reserve(kPoints);
    for (std::size_t i = 0; i < kPoints; ++i) all.push_back(measure(queries[q], points.data(), i));
    std::stable_sort(all.begin(), all.end());

    std::printf("(%3d, %3d, %3d):", queries[q].x, queries[q].y, queries[q].z);
    for (std::size_t k = 0; k < kNeighbours; ++k) {
      const unsigned index = found[(q * kNeighbours) + k].index;
      std::printf(" %6u", index);
      right += index == all[k].index ? 1U : 0U;
    }
    std::puts("");
  }
  std::printf("%zu of %zu neighbours match the CPU's.\n", right, found.size());
  return right == found.size() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "nearest: %s\n", error.what());
  return 1;
}
