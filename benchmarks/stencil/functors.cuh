// The stencils that are measured. Inputs and weights are small integers, so every result is exact.
#pragma once

#include <votive/config.cuh>

#include "workloads.cuh"

namespace bench {

template <int R>
struct Box {
  using Cell = float;
  static constexpr int kRank = 2;
  static constexpr int kRadius = R;

  float weights[(2 * R) + 1][(2 * R) + 1];

  Box() : weights() {
    int number = 0;
    for (auto& row : weights) {
      for (float& weight : row) weight = static_cast<float>((number++ % 7) - 3);
    }
  }

  VOTIVE_HOST_DEVICE static float cellOf(unsigned number) {
    return static_cast<float>(mix(number) >> 24);
  }

  template <class Window>
  __device__ float operator()(Window window) const {
    float sum = 0;
    VOTIVE_UNROLL(9)
    for (int dy = -R; dy <= R; ++dy) {
      VOTIVE_UNROLL(9)
      for (int dx = -R; dx <= R; ++dx) sum += weights[dy + R][dx + R] * window(dx, dy);
    }
    return sum;
  }
};

struct SevenPoints {
  using Cell = float;
  static constexpr int kRank = 3;
  static constexpr int kRadius = 1;

  float centre = -6, face = 2;

  VOTIVE_HOST_DEVICE static float cellOf(unsigned number) { return Box<1>::cellOf(number); }

  template <class Window>
  __device__ float operator()(Window at) const {
    return (centre * at(0, 0, 0)) + (face * (at(-1, 0, 0) + at(1, 0, 0) + at(0, -1, 0) +
                                             at(0, 1, 0) + at(0, 0, -1) + at(0, 0, 1)));
  }
};

struct ByteBox {
  using Cell = unsigned char;
  static constexpr int kRank = 2;
  static constexpr int kRadius = 1;

  VOTIVE_HOST_DEVICE static Cell cellOf(unsigned number) { return static_cast<Cell>(mix(number)); }

  template <class Window>
  __device__ Cell operator()(Window at) const {
    const auto inColumn = [&](int dx) { return at(dx, -1) + at(dx, 0) + at(dx, 1); };
    return static_cast<Cell>(inColumn(-1) + inColumn(0) + inColumn(1));
  }
};

/// A word holds 32 cells of a row, whose neighbours are counted side by side in planes of bits.
struct Life {
  using Cell = unsigned;
  static constexpr int kRank = 2;
  static constexpr int kRadius = 1;

  VOTIVE_HOST_DEVICE static unsigned cellOf(unsigned number) { return mix(number); }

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
      return add((middle << 1) | (words(-1, dy) >> 31), middle,
                 (middle >> 1) | (words(1, dy) << 31));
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

}  // namespace bench
