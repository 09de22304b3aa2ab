// Voxel downsampling: a point cloud becomes a centroid, a bounding box and a count for each voxel
// that has points. The cloud arrives scan by scan, and a GroupTable keeps the totals between them.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/19_voxels.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/19_voxels.cu
#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <vector>
#include <votive/algorithm/group_table.cuh>
#include <votive/votive.cuh>

namespace {

constexpr int kScans = 4;
constexpr std::size_t kPoints = votive::kSimulated ? 2'000 : 500'000;  // in a scan
constexpr float kVoxelsPerMetre = votive::kSimulated ? 0.5F : 8;
constexpr unsigned kThreads = 256;

struct Point {
  float x, y, z;
};

struct Voxel {
  int x, y, z;
};

struct Summary {
  double sum[3];
  Point low, high;
  unsigned count;
};

using Merge = votive::Fields<votive::Sum, votive::Min, votive::Max, votive::Sum>;
using Table = votive::GroupTable<Voxel, Summary, Merge>;

__host__ __device__ Voxel voxelOf(Point p) {
  const auto cell = [](float metres) { return static_cast<int>(floorf(metres * kVoxelsPerMetre)); };
  return {cell(p.x), cell(p.y), cell(p.z)};
}

__host__ __device__ Summary summaryOf(Point p) { return {{p.x, p.y, p.z}, p, p, 1}; }

__global__ void addScan(votive::Span<const Point> points, Table::View voxels) {
  for (const auto [i, active] : votive::gridStride(points.size())) {
    if (active) voxels.add(voxelOf(points[i]), summaryOf(points[i]));
  }
}

/// Rolling ground around a scanner that has moved on by 5 metres for each `scan`.
std::vector<Point> makeScan(int scan) {
  std::mt19937 random(static_cast<unsigned>(scan));
  std::normal_distribution<float> spread(0, 8);
  std::vector<Point> points(kPoints);
  for (Point& p : points) {
    p.x = spread(random) + (5.0F * static_cast<float>(scan));
    p.y = spread(random);
    p.z = std::sin(p.x / 4) * std::cos(p.y / 3);
  }
  return points;
}

bool agree(const Summary& a, const Summary& b) {
  const auto same = [](Point p, Point q) { return p.x == q.x && p.y == q.y && p.z == q.z; };
  const double error =
      std::hypot(a.sum[0] - b.sum[0], a.sum[1] - b.sum[1], a.sum[2] - b.sum[2]) / b.count;
  return a.count == b.count && same(a.low, b.low) && same(a.high, b.high) && error < 1e-9;
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  Table table(kPoints);
  std::map<std::array<int, 3>, Summary> expected;
  for (int scan = 0; scan < kScans; ++scan) {
    const std::vector<Point> points = makeScan(scan);
    table.grow(table.size() + points.size());  // each point may open a voxel
    votive::launch({(kPoints + kThreads - 1) / kThreads, kThreads}, addScan,
                   votive::DeviceArray<Point>(points), table.view());

    for (const Point p : points) {
      const Voxel voxel = voxelOf(p);
      const auto [place, isNew] = expected.try_emplace({voxel.x, voxel.y, voxel.z}, summaryOf(p));
      if (!isNew) place->second = Merge{}(place->second, summaryOf(p));
    }
  }

  const auto groups = table.groups();
  const votive::HostArray<Voxel> voxels = groups.keys;
  const votive::HostArray<Summary> summaries = groups.totals;
  bool right = voxels.size() == expected.size();
  Summary fullest{};
  for (std::size_t i = 0; i < voxels.size(); ++i) {
    right = right && agree(summaries[i], expected[{voxels[i].x, voxels[i].y, voxels[i].z}]);
    if (summaries[i].count > fullest.count) fullest = summaries[i];
  }

  const auto& [sum, low, high, count] = fullest;
  std::printf("%zu points in %zu voxels. The fullest has %u.\n", kScans * kPoints, voxels.size(),
              count);
  std::printf("Its centroid is (%.2f, %.2f, %.2f), and its box %.2f x %.2f x %.2f metres.\n",
              sum[0] / count, sum[1] / count, sum[2] / count, high.x - low.x, high.y - low.y,
              high.z - low.z);
  std::puts(right ? "The CPU agrees." : "WRONG: the CPU has other voxels.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "voxels: %s\n", error.what());
  return 1;
}
