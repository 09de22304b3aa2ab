// k-means. Each point's nearest centroid is the atomic minimum of (distance, index), and each
// cluster's sums go through a BlockAccumulator. Integers keep the result exactly the CPU's.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/04_k_means.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/04_k_means.cu
#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr unsigned kPoints = votive::kSimulated ? 1024 : 1 << 20;
constexpr unsigned kClusters = 8;
constexpr int kIterations = 6;
constexpr unsigned kBlocks = votive::kSimulated ? 4 : 512;
constexpr unsigned kThreads = 128;

struct Point {
  int x, y;

  bool operator==(Point other) const { return x == other.x && y == other.y; }
};

struct Sums {
  long long x, y, count;
};

struct Merge {
  __host__ __device__ Sums operator()(Sums a, Sums b) const {
    return {a.x + b.x, a.y + b.y, a.count + b.count};
  }
};

/// (squared distance, centroid). Of two centroids equally far, the first is less.
using Nearest = votive::AlignedPair<unsigned, unsigned>;
constexpr Nearest kNone{~0U, ~0U};

__host__ __device__ Nearest measure(Point point, const Point* centroids, unsigned index) {
  const int dx = point.x - centroids[index].x;
  const int dy = point.y - centroids[index].y;
  return {static_cast<unsigned>((dx * dx) + (dy * dy)), index};
}

/// One thread for each point and centroid.
__global__ void findNearest(const Point* points, const Point* centroids, Nearest* nearest) {
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (i >= kPoints) return;
  votive::AtomicRef<Nearest>(nearest[i]).fetchMin(measure(points[i], centroids, blockIdx.y));
}

/// A block gathers its share of the points in shared memory, and then adds that to `sums`.
__global__ void sumClusters(const Point* points, const Nearest* nearest,
                            votive::Accumulator<Sums, Merge> sums) {
  using Cache = votive::BlockAccumulator<Sums, Merge, 256>;
  __shared__ Cache::TempStorage storage;
  const Cache cache(storage, sums);
  for (auto [i, active] : votive::gridStride(kPoints)) {
    if (active) cache.add(nearest[i].second, {points[i].x, points[i].y, 1});
  }
  cache.flush();
}

std::vector<Sums> sumOnDevice(const votive::DeviceArray<Point>& points,
                              const std::vector<Point>& at) {
  const std::vector<Nearest> none(kPoints, kNone);
  const votive::DeviceArray<Nearest> nearest(none.begin(), none.end());
  const votive::DeviceArray<Point> centroids(at.begin(), at.end());
  const votive::DeviceArray<Sums> sums(kClusters);
  const votive::DeviceArray<votive::Mutex<>> locks(kClusters);  // no atomic has 24 bytes

  votive::launch({{(kPoints + kThreads - 1) / kThreads, kClusters}, kThreads}, findNearest,
                 points.data(), centroids.data(), nearest.data());
  votive::launch({kBlocks, kThreads}, sumClusters, points.data(), nearest.data(),
                 votive::Accumulator<Sums, Merge>(sums, Merge{}, {0, 0, 0}, locks));
  const votive::HostArray<Sums> result = sums;
  return {result.begin(), result.end()};
}

std::vector<Sums> sumOnCpu(const std::vector<Point>& points, const std::vector<Point>& at) {
  std::vector<Sums> sums(kClusters);
  for (const Point point : points) {
    Nearest best = kNone;
    for (unsigned k = 0; k < kClusters; ++k) best = std::min(best, measure(point, at.data(), k));
    sums[best.second] = Merge{}(sums[best.second], {point.x, point.y, 1});
  }
  return sums;
}

/// A centroid without points stays where it is.
void moveToMeans(std::vector<Point>& centroids, const std::vector<Sums>& sums) {
  for (unsigned k = 0; k < kClusters; ++k) {
    const auto [x, y, count] = sums[k];
    if (count != 0) centroids[k] = {static_cast<int>(x / count), static_cast<int>(y / count)};
  }
}

/// Overlapping clouds around (0, 0), (1000, 0) and so on to (3000, 1000).
std::vector<Point> makePoints() {
  std::mt19937 random(1);
  const auto near = [&](unsigned step) {
    const auto spread = random() % 601;
    return static_cast<int>((1000 * step) + spread + (random() % 601)) - 600;
  };
  std::vector<Point> points(kPoints);
  for (unsigned i = 0; i < kPoints; ++i) points[i] = {near(i % 4), near(i / 4 % 2)};
  return points;
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  const std::vector<Point> points = makePoints();
  const votive::DeviceArray<Point> devicePoints(points.begin(), points.end());

  std::vector<Point> centroids(points.begin(), points.begin() + kClusters);
  std::vector<Point> expected = centroids;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    moveToMeans(centroids, sumOnDevice(devicePoints, centroids));
    moveToMeans(expected, sumOnCpu(points, expected));
  }

  std::printf("Centroids of %u points after %d iterations:\n", kPoints, kIterations);
  for (const Point centroid : centroids) std::printf("%6d %6d\n", centroid.x, centroid.y);
  const bool right = centroids == expected;
  std::puts(right ? "The CPU agrees." : "WRONG: the CPU has other centroids.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "k_means: %s\n", error.what());
  return 1;
}
