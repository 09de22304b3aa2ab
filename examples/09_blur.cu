// A separable blur of 3-byte pixels: along the rows into wider pixels, then down the columns and
// back. It writes a PPM file with the sharp picture above the blurred one.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/09_blur.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/09_blur.cu
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>
#include <votive/algorithm/stencil.cuh>
#include <votive/votive.cuh>

namespace {

constexpr int kWidth = 641;
constexpr int kHeight = 240;
constexpr int kRadius = 4;

template <class Channel>
struct Pixel {
  Channel channels[3];
};

using Rgb = Pixel<unsigned char>;
using Sums = Pixel<unsigned short>;

/// Binomial weights, which add up to 256.
__host__ __device__ unsigned weightAt(int offset) {
  constexpr unsigned kWeights[] = {1, 8, 28, 56, 70, 56, 28, 8, 1};
  return kWeights[offset + kRadius];
}

__host__ __device__ unsigned char rounded(unsigned sum) {
  return static_cast<unsigned char>((sum + 32768) >> 16);
}

template <class Window>
__device__ unsigned weighted(Window window, int stepX, int stepY, int channel) {
  unsigned sum = 0;
  for (int i = -kRadius; i <= kRadius; ++i)
    sum += weightAt(i) * window(i * stepX, i * stepY).channels[channel];
  return sum;
}

struct Across {
  template <class Window>
  __device__ Sums operator()(Window window) const {
    Sums sums{};
    for (int c = 0; c < 3; ++c)
      sums.channels[c] = static_cast<unsigned short>(weighted(window, 1, 0, c));
    return sums;
  }
};

struct Down {
  template <class Window>
  __device__ Rgb operator()(Window window) const {
    Rgb pixel{};
    for (int c = 0; c < 3; ++c) pixel.channels[c] = rounded(weighted(window, 0, 1, c));
    return pixel;
  }
};

/// Rings, a chequerboard and stripes, one in each channel.
Rgb sharpAt(int x, int y) {
  const auto lit = [](int band) { return static_cast<unsigned char>(band % 2 == 0 ? 30 : 240); };
  const int dx = x - (kWidth / 2);
  const int dy = y - (kHeight / 2);
  return {{lit(((dx * dx) + (dy * dy)) / 3000), lit((x / 40) + (y / 40)), lit((x + y) / 90)}};
}

Rgb blurredOnCpu(int x, int y) {
  Rgb pixel{};
  for (int c = 0; c < 3; ++c) {
    unsigned sum = 0;
    for (int dy = -kRadius; dy <= kRadius; ++dy) {
      for (int dx = -kRadius; dx <= kRadius; ++dx) {
        const Rgb near =
            sharpAt(std::clamp(x + dx, 0, kWidth - 1), std::clamp(y + dy, 0, kHeight - 1));
        sum += weightAt(dx) * weightAt(dy) * near.channels[c];
      }
    }
    pixel.channels[c] = rounded(sum);
  }
  return pixel;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string path = argc > 1 ? argv[1] : "blur.ppm";
  votive::HostArray<Rgb> picture(2 * kWidth * kHeight);
  const votive::PitchedSpan<Rgb, 2> drawn(picture.data(), {kWidth, kHeight});
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) drawn(x, y) = sharpAt(x, y);
  }

  const votive::DeviceArray<Rgb> pixels = picture;
  const votive::DeviceArray<Sums> sums(kWidth * kHeight);
  const votive::PitchedSpan<Rgb, 2> both(pixels.data(), {kWidth, 2 * kHeight});
  const votive::PitchedSpan<Sums, 2> between(sums.data(), {kWidth, kHeight});
  votive::stencil(both.subspan({0, 0}, {kWidth, kHeight}), between, votive::radius<kRadius, 0>,
                  votive::border::clamp, Across{});
  votive::stencil(between, both.subspan({0, kHeight}, {kWidth, kHeight}),
                  votive::radius<0, kRadius>, votive::border::clamp, Down{});
  picture = pixels;

  const votive::PitchedSpan<Rgb, 2> result(picture.data(), both.extents());
  int wrong = 0;
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      if (std::memcmp(result(x, kHeight + y).channels, blurredOnCpu(x, y).channels, 3) != 0)
        ++wrong;
    }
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
