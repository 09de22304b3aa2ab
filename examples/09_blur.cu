// A separable Gaussian blur of 3-byte pixels, whose radius is known only at run time: along the
// rows into wider pixels, then down the columns and back. `blur [FILE [SIGMA]]` writes a PPM file
// with the sharp picture above the blurred one.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/09_blur.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/09_blur.cu
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>
#include <votive/algorithm/stencil.cuh>
#include <votive/votive.cuh>

namespace {

constexpr int kWidth = 641;
constexpr int kHeight = 240;

struct Rgb {
  unsigned char channels[3];
};

/// The weights of a pass add up to 2^12, so two passes fill 32 bits.
struct Sums {
  unsigned channels[3];

  __host__ __device__ explicit operator Rgb() const {
    Rgb pixel{};
    for (int c = 0; c < 3; ++c)
      pixel.channels[c] = static_cast<unsigned char>((channels[c] + (1U << 23)) >> 24);
    return pixel;
  }
};

/// One tap of either pass, in which one of the offsets is always zero.
struct Tap {
  const unsigned* middleWeight;

  template <class Pixel>
  __host__ __device__ Sums operator()(Sums sums, Pixel pixel, int dx, int dy) const {
    for (int c = 0; c < 3; ++c) sums.channels[c] += middleWeight[dx + dy] * pixel.channels[c];
    return sums;
  }
};

/// Out to three sigmas. Rounding their running sum keeps the total exact.
votive::HostArray<unsigned> gaussian(const char* text) {
  char* end = nullptr;
  const double sigma = std::strtod(text, &end);
  const bool valid = *end == 0 && sigma >= 0.1 && sigma <= 50;
  if (!valid)
    throw std::runtime_error("sigma is a number from 0.1 to 50, not " + std::string(text));
  const double reach = std::ceil(3 * sigma);
  const auto upTo = [&](std::size_t tap) {
    const auto area = [&](double x) { return std::erf(x / sigma / std::sqrt(2.0)); };
    return std::lround(2048 * area(static_cast<double>(tap) - reach - 0.5) / area(reach + 0.5));
  };
  votive::HostArray<unsigned> weights((2 * static_cast<std::size_t>(reach)) + 1);
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = static_cast<unsigned>(upTo(i + 1) - upTo(i));
  return weights;
}

/// Rings, a chequerboard and stripes, one in each channel.
Rgb sharpAt(int x, int y) {
  const auto lit = [](int band) { return static_cast<unsigned char>(band % 2 == 0 ? 30 : 240); };
  const int dx = x - (kWidth / 2);
  const int dy = y - (kHeight / 2);
  return {{lit(((dx * dx) + (dy * dy)) / 3000), lit((x / 40) + (y / 40)), lit((x + y) / 90)}};
}

std::vector<Rgb> blurredOnCpu(Tap tap, int reach) {
  std::vector<Rgb> pixels(std::size_t{kWidth} * kHeight);
  const votive::PitchedSpan<Rgb, 2> view(pixels.data(), {kWidth, kHeight});
  for (int x = 0; x < kWidth; ++x) {
    Sums across[kHeight] = {};
    for (int y = 0; y < kHeight; ++y) {
      for (int d = -reach; d <= reach; ++d)
        across[y] = tap(across[y], sharpAt(std::clamp(x + d, 0, kWidth - 1), y), d, 0);
    }
    for (int y = 0; y < kHeight; ++y) {
      Sums down{};
      for (int d = -reach; d <= reach; ++d)
        down = tap(down, across[std::clamp(y + d, 0, kHeight - 1)], 0, d);
      view(x, y) = static_cast<Rgb>(down);
    }
  }
  return pixels;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string path = argc > 1 ? argv[1] : "blur.ppm";
  const votive::HostArray<unsigned> weights = gaussian(argc > 2 ? argv[2] : "2");
  const auto reach = static_cast<int>(weights.size() / 2);
  votive::HostArray<Rgb> picture(2 * kWidth * kHeight);
  const votive::PitchedSpan<Rgb, 2> drawn(picture.data(), {kWidth, kHeight});
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) drawn(x, y) = sharpAt(x, y);
  }

  const votive::DeviceArray<Rgb> pixels = picture;
  const votive::DeviceArray<Sums> sums(kWidth * kHeight);
  const votive::PitchedSpan<Rgb, 2> both(pixels.data(), {kWidth, 2 * kHeight});
  const votive::PitchedSpan<Sums, 2> between(sums.data(), {kWidth, kHeight});
  const votive::DeviceArray<unsigned> weightsOnGpu = weights;
  const votive::WindowFold blur(Sums{}, Tap{weightsOnGpu.data() + reach});
  votive::stencil(both.subspan({0, 0}, {kWidth, kHeight}), between, votive::dynamicRadius(reach, 0),
                  votive::border::clamp, blur);
  votive::stencil(between, both.subspan({0, kHeight}, {kWidth, kHeight}),
                  votive::dynamicRadius(0, reach), votive::border::clamp, blur);
  picture = pixels;

  const std::vector<Rgb> expected = blurredOnCpu({weights.data() + reach}, reach);
  int wrong = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (std::memcmp(picture[expected.size() + i].channels, expected[i].channels, 3) != 0) ++wrong;
  }

  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << kWidth << ' ' << 2 * kHeight << "\n255\n";
  file.write(reinterpret_cast<const char*>(picture.data()),
             static_cast<std::streamsize>(picture.size() * sizeof(Rgb)));
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
  std::printf("%d pixels differ from the CPU's. Wrote %s.\n", wrong, path.c_str());
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "blur: %s\n", error.what());
  return 1;
}
