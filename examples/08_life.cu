// Conway's Life at one bit a cell. The R-pentomino starts in the middle of 640 x 640 cells, settles
// at generation 1103 with 116 of them, and is drawn to a PBM file.
//
//   nvcc -std=c++17 -O2 -arch=native -Iinclude examples/08_life.cu
//   g++ -std=c++17 -O2 -pthread -DVOTIVE_SIMULATOR -Iinclude -x c++ examples/08_life.cu
#include <bitset>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>
#include <votive/algorithm/stencil_steps.cuh>
#include <votive/votive.cuh>

namespace {

constexpr std::size_t kSide = 640;
constexpr std::size_t kWords = kSide / 32;  // in a row; the top bit of each is its leftmost cell
constexpr int kGenerations = 1103;

using Board = votive::DeviceArray<unsigned>;

/// Steps 32 cells at once, by counting in planes of bits.
struct Generation {
  struct Count {
    unsigned ones, twos;
  };

  __device__ static Count add(unsigned a, unsigned b, unsigned c) {
    return {a ^ b ^ c, (a & b) | (c & (a | b))};
  }

  template <class Window>
  __device__ unsigned operator()(Window words) const {
    const auto inRow = [&](int dy) {
      const unsigned middle = words(0, dy);
      return add((middle >> 1) | (words(-1, dy) << 31), middle,
                 (middle << 1) | (words(1, dy) >> 31));
    };
    const Count above = inRow(-1);
    const Count level = inRow(0);
    const Count below = inRow(1);
    const Count low = add(above.ones, level.ones, below.ones);
    const Count high = add(above.twos, level.twos, below.twos);

    // The nine cells hold low.ones + 2 * (low.twos + high.ones) + 4 * high.twos.
    const unsigned three = low.ones & (low.twos ^ high.ones) & ~high.twos;
    const unsigned four = ~low.ones & ~(low.twos ^ high.ones) & (high.twos ^ low.twos);
    return three | (four & words(0, 0));
  }
};

votive::HostArray<unsigned> rPentomino() {
  votive::HostArray<unsigned> board(kWords * kSide);
  constexpr std::size_t kCells[][2] = {{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}};
  for (const auto& cell : kCells) {
    const std::size_t x = (kSide / 2) - 1 + cell[0];
    const std::size_t y = (kSide / 2) - 1 + cell[1];
    board[(y * kWords) + (x / 32)] |= 0x80000000U >> (x % 32);
  }
  return board;
}

void draw(const votive::HostArray<unsigned>& board, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  file << "P4\n" << kSide << ' ' << kSide << '\n';
  for (const unsigned word : board) {
    for (int shift = 24; shift >= 0; shift -= 8) file.put(static_cast<char>(word >> shift));
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string path = argc > 1 ? argv[1] : "life.pbm";
  const Board now = rPentomino();
  const Board spare(now.size());
  const auto viewOf = [](const Board& board) {
    return votive::PitchedSpan<unsigned, 2>(board.data(), {kWords, kSide});
  };

  votive::stencilSteps(viewOf(now), viewOf(spare), kGenerations, votive::radius<1>,
                       votive::border::constant(0U), Generation{});

  const votive::HostArray<unsigned> board = now;
  std::size_t alive = 0;
  for (const unsigned word : board) alive += std::bitset<32>(word).count();
  draw(board, path);
  std::printf("Generation %d has %zu cells. Wrote %s.\n", kGenerations, alive, path.c_str());
  return alive == 116 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "life: %s\n", error.what());
  return 1;
}
