// Loads each of several tilings in one launch, and prints a line for each: its name, then the
// model's requests and sectors. sector_check.sh sets Nsight Compute's counts beside them.
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>
#include <votive/memory.cuh>
#include <votive/runtime.cuh>
#include <votive/tile/tiling_traffic.cuh>

namespace {

struct Case {
  const char* name;
  votive::Tiling tiling;  // grid, window, stride, word, element, pitch, threads, base offset
};

constexpr Case kCases[] = {
    {"Cooke's, 8-byte words", {{1234, 1234}, {184, 20}, {176, 19}, 8}},
    {"Cooke's, padded rows", {{1234, 1234}, {184, 20}, {176, 19}, 8, 1, 1280}},
    {"Cooke's, 4-byte words", {{1234, 1234}, {184, 20}, {176, 19}, 4}},
    {"aligned, 4-byte words", {{1024, 1024}, {32, 8}, {32, 8}, 4, 4}},
    {"aligned, 8-byte words", {{1024, 1024}, {64, 8}, {64, 8}, 8, 4}},
    {"aligned, 16-byte words", {{1024, 1024}, {128, 8}, {128, 8}, 16, 4}},
    {"base 4 bytes off", {{1024, 1024}, {32, 8}, {32, 8}, 4, 4, 0, 0, 4}},
    {"base 8 bytes off", {{1024, 1024}, {64, 8}, {64, 8}, 8, 4, 0, 0, 8}},
    {"base 16 bytes off", {{1024, 1024}, {128, 8}, {128, 8}, 16, 4, 0, 0, 16}},
    {"textbook 3 x 3", {{1026, 1026}, {34, 18}, {32, 16}, 4, 4, 4352, 512, 252}},
    {"widened 3 x 3", {{1032, 1026}, {136, 34}, {128, 32}, 16, 4, 4352, 256, 240}},
    {"odd pitch", {{1021, 1000}, {36, 12}, {32, 8}, 4, 4, 4084, 128}},
    {"single bytes", {{1001, 1001}, {67, 9}, {65, 7}, 1, 1, 1001, 96, 3}},
    {"2-byte words", {{999, 999}, {50, 10}, {46, 6}, 2, 2, 1998, 100, 6}},
    {"RGB in 4-byte words", {{1000, 1000}, {72, 10}, {64, 8}, 4, 3, 3000, 256}},
    {"columns", {{300, 1000}, {3, 66}, {1, 64}, 4, 4}},
    {"1-D", {{1000000}, {1030}, {1022}, 8, 4, 0, 256}},
    {"3-D", {{130, 130, 66}, {34, 10, 6}, {32, 8, 4}, 4, 4, 0, 256}},
};

/// A tiling in words.
struct Layout {
  std::size_t pitch, slicePitch;
  votive::Cells step;  // from a block's window to its neighbours'
  unsigned words, rowWords, rows;
};

/// Counts the set bits that it loads, so that no load can be left out or narrowed.
template <std::size_t WordBytes>
__global__ void loadWindows(const unsigned char* first, Layout layout, unsigned* bits) {
  using Word = votive::detail::Bits<WordBytes>;
  const Word* window = reinterpret_cast<const Word*>(first) + (blockIdx.x * layout.step.x) +
                       (blockIdx.y * layout.step.y) + (blockIdx.z * layout.step.z);
  unsigned mine = 0;
  // Unrolled, lanes that make different numbers of trips would not load together.
  VOTIVE_UNROLL(1)
  for (unsigned i = threadIdx.x; i < layout.words; i += blockDim.x) {
    const unsigned row = i / layout.rowWords;
    const Word word = window[(row / layout.rows * layout.slicePitch) +
                             (row % layout.rows * layout.pitch) + (i % layout.rowWords)];
    for (const unsigned unit : word.units) mine += static_cast<unsigned>(__popc(unit));
  }
  atomicAdd(bits, mine);
}

Layout layoutOf(const votive::Tiling& t) {
  const std::size_t pitch = t.pitch() / t.wordBytes;
  const std::size_t slicePitch = t.slicePitch() / t.wordBytes;
  return {pitch,
          slicePitch,
          {t.stride.x * t.elementBytes / t.wordBytes, t.stride.y * pitch, t.stride.z * slicePitch},
          static_cast<unsigned>(t.windowWords()),
          static_cast<unsigned>(t.rowWords()),
          static_cast<unsigned>(t.window.y)};
}

auto kernelFor(std::size_t wordBytes) {
  if (wordBytes == 1) return &loadWindows<1>;
  if (wordBytes == 2) return &loadWindows<2>;
  if (wordBytes == 4) return &loadWindows<4>;
  return wordBytes == 8 ? &loadWindows<8> : &loadWindows<16>;
}

void run(const Case& c) {
  const votive::Tiling& t = c.tiling;
  const votive::Traffic model = votive::countTraffic(t, votive::Coalescing::sectors);

  // A last window may reach beyond the pitch. Each byte has one bit set.
  const std::vector<unsigned char> ones(
      t.baseOffset + (t.slicePitch() * t.padded().z) + (t.window.x * t.elementBytes), 1);
  const votive::DeviceArray<unsigned char> grid(ones.begin(), ones.end());
  const votive::DeviceArray<unsigned> bits(1);
  const votive::Cells tiles = t.tiles();
  votive::launch({{tiles.x, tiles.y, tiles.z}, t.blockThreads()}, kernelFor(t.wordBytes),
                 grid.data() + t.baseOffset, layoutOf(t), bits.data());

  const votive::HostArray<unsigned> loaded = bits;
  if (loaded[0] != model.bytesNeeded) {
    throw std::runtime_error(std::string(c.name) + ": loaded " + std::to_string(loaded[0]) +
                             " bytes, and the model needs " + std::to_string(model.bytesNeeded));
  }
  std::printf("%s\t%zu\t%zu\n", c.name, model.requests, model.transactions);
}

}  // namespace

int main() try {
  for (const Case& c : kCases) run(c);
} catch (const std::exception& error) {
  std::fprintf(stderr, "sector_check: %s\n", error.what());
  return 1;
}
