// A depth buffer with colour. Each block draws one sphere, and a pixel keeps the least (depth,
// colour). With an atomic for the depth alone, the colour could come from another sphere.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/05_depth_buffer.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/05_depth_buffer.cu
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>
#include <votive/votive.cuh>

namespace {

constexpr int kScale = votive::kSimulated ? 1 : 16;  // pixels across one character of the preview
constexpr int kWidth = 72 * kScale;
constexpr int kHeight = 40 * kScale;
constexpr int kSpheres = 40;

/// (depth, 0xRRGGBB). At equal depths the lower colour wins, so every run gives the same picture.
using Pixel = votive::AlignedPair<float, unsigned>;

struct Sphere {
  int x, y, z, radius;
  unsigned colour;

  /// Whether the sphere covers the pixel at (px, py), and if so with what.
  __host__ __device__ bool shade(int px, int py, Pixel& pixel) const {
    const int heightSquared = (radius * radius) - ((px - x) * (px - x)) - ((py - y) * (py - y));
    if (px < 0 || px >= kWidth || py < 0 || py >= kHeight || heightSquared < 0) return false;
    pixel = {static_cast<float>(z) - sqrtf(static_cast<float>(heightSquared)), colour};
    return true;
  }
};

/// The threads of a block share the square around its sphere.
__global__ void draw(const Sphere* spheres, Pixel* picture) {
  const Sphere sphere = spheres[blockIdx.x];
  const int side = (2 * sphere.radius) + 1;
  for (int i = static_cast<int>(threadIdx.x); i < side * side; i += static_cast<int>(blockDim.x)) {
    const int x = sphere.x - sphere.radius + (i % side);
    const int y = sphere.y - sphere.radius + (i / side);
    Pixel pixel{};
    if (sphere.shade(x, y, pixel)) {
      votive::AtomicRef<Pixel>(picture[(y * kWidth) + x]).fetchMin(pixel);
    }
  }
}

void drawOnCpu(const Sphere& sphere, Pixel* picture) {
  for (int i = 0; i < kWidth * kHeight; ++i) {
    Pixel pixel{};
    if (sphere.shade(i % kWidth, i / kWidth, pixel)) picture[i] = std::min(picture[i], pixel);
  }
}

std::vector<Sphere> makeSpheres() {
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit) * kScale; };
  std::vector<Sphere> spheres(kSpheres);
  for (Sphere& sphere : spheres) {
    sphere = {below(kWidth / kScale), below(kHeight / kScale), below(12), (3 * kScale) + below(7),
              static_cast<unsigned>(1 + (random() % 0xffffff))};
  }
  return spheres;
}

/// Shows each colour as a letter. A character is twice as high as it is wide.
void preview(const Pixel* picture) {
  for (int y = 0; y < kHeight; y += 2 * kScale) {
    for (int x = 0; x < kWidth; x += kScale) {
      const unsigned colour = picture[(y * kWidth) + x].second;
      std::putchar(colour == 0 ? ' ' : 'a' + static_cast<int>(colour % 26));
    }
    std::putchar('\n');
  }
}

}  // namespace

int main() try {
  std::printf("Running on: %s\n", votive::deviceName().c_str());
  const std::vector<Sphere> spheres = makeSpheres();
  const std::vector<Pixel> background(kWidth * kHeight, {INFINITY, 0});

  const votive::DeviceArray<Sphere> deviceSpheres(spheres.begin(), spheres.end());
  const votive::DeviceArray<Pixel> devicePicture(background.begin(), background.end());
  votive::launch({kSpheres, 256}, draw, deviceSpheres.data(), devicePicture.data());
  const votive::HostArray<Pixel> picture = devicePicture;

  std::vector<Pixel> expected = background;
  for (const Sphere& sphere : spheres) drawOnCpu(sphere, expected.data());

  preview(picture.data());
  std::printf("%d spheres on %d x %d pixels.\n", kSpheres, kWidth, kHeight);
  const bool right = std::equal(expected.begin(), expected.end(), picture.begin());
  std::puts(right ? "The CPU agrees." : "WRONG: the CPU has another picture.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "depth_buffer: %s\n", error.what());
  return 1;
}
