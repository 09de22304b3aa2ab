// The stencils that a kernel author would write without Votive, with one output for each thread.
#pragma once

#include <votive/core.cuh>
#include <votive/tile.cuh>

namespace bench {

/// A cell of a grid without gaps, or what the border takes for it.
template <class T, class Border>
struct Reader {
  const T* __restrict__ cells;
  int width, height, depth;

  __device__ T operator()(int x, int y, int z) const {
    if constexpr (votive::detail::kIsConstantBorder<Border>) {
      if (!has(x, width) || !has(y, height) || !has(z, depth)) return 0;
    } else {
      x = inside(x, width);
      y = inside(y, height);
      z = inside(z, depth);
    }
    return __ldg(cells + ((((z * height) + y) * width) + x));
  }

  __device__ static bool has(int index, int extent) {
    return static_cast<unsigned>(index) < static_cast<unsigned>(extent);
  }

  __device__ static int inside(int index, int extent) {
    return has(index, extent) ? index : static_cast<int>(Border::inside(index, extent));
  }
};

template <class Read>
struct Neighbours {
  Read read;
  int x, y, z;

  __device__ auto operator()(int dx, int dy = 0, int dz = 0) const {
    return read(x + dx, y + dy, z + dz);
  }
};

/// Checks the border only near it.
template <class Functor, class Read>
__device__ auto directly(const Read& read, int x, int y, int z, int cell, const Functor& functor) {
  constexpr int kR = Functor::kRadius;
  const auto inner = [](int index, int extent) { return index >= kR && index + kR < extent; };
  if (inner(x, read.width) && (Functor::kRank < 2 || inner(y, read.height)) &&
      (Functor::kRank < 3 || inner(z, read.depth))) {
    const auto unchecked = [&](int dx, int dy, int dz) {
      return __ldg(read.cells + (cell + (((dz * read.height) + dy) * read.width)) + dx);
    };
    return functor(Neighbours<decltype(unchecked)>{unchecked, 0, 0, 0});
  }
  return functor(Neighbours<Read>{read, x, y, z});
}

/// A block is 32 x 8 x 1 threads.
template <class Functor, class Read>
__global__ void directLoads(Read read, typename Functor::Cell* out, Functor functor) {
  const auto x = static_cast<int>((blockIdx.x * 32) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * 8) + threadIdx.y);
  const int z = Functor::kRank == 3 ? static_cast<int>(blockIdx.z) : 0;
  if (Functor::kRank == 2) read.depth = 1;
  if (x >= read.width || y >= read.height) return;
  const int cell = (((z * read.height) + y) * read.width) + x;
  out[cell] = directly(read, x, y, z, cell, functor);
}

/// A block is 256 threads, which take the cells in the order of their addresses.
template <class Functor, class Read>
__global__ void flatLoads(Read read, typename Functor::Cell* out, Functor functor) {
  const auto cell = static_cast<int>((blockIdx.x * 256) + threadIdx.x);
  if (Functor::kRank < 3) read.depth = 1;
  if (cell >= read.width * read.height * read.depth) return;
  const auto row = static_cast<int>(static_cast<unsigned>(cell) / read.width);
  const int z =
      Functor::kRank == 3 ? static_cast<int>(static_cast<unsigned>(row) / read.height) : 0;
  out[cell] = directly(read, cell - (row * read.width), row - (z * read.height), z, cell, functor);
}

template <int Rank>
struct TextbookBlock {
  static constexpr int kX = 32;
  static constexpr int kY = Rank == 3 ? 4 : 16;
  static constexpr int kZ = Rank == 3 ? 4 : 1;
};

template <class Functor, class Read>
__global__ void textbookTile(Read read, typename Functor::Cell* out, Functor functor) {
  using Block = TextbookBlock<Functor::kRank>;
  constexpr int kR = Functor::kRadius;
  constexpr int kRz = Functor::kRank == 3 ? kR : 0;
  __shared__ typename Functor::Cell tile[Block::kZ + (2 * kRz)][Block::kY + (2 * kR)]
                                        [Block::kX + (2 * kR)];
  const int3 thread = make_int3(static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y),
                                kRz != 0 ? static_cast<int>(threadIdx.z) : 0);
  const int3 origin =
      make_int3(static_cast<int>(blockIdx.x) * Block::kX, static_cast<int>(blockIdx.y) * Block::kY,
                kRz != 0 ? static_cast<int>(blockIdx.z) * Block::kZ : 0);
  if (Functor::kRank == 2) read.depth = 1;

  for (int k = thread.z; k < Block::kZ + (2 * kRz); k += Block::kZ) {
    for (int j = thread.y; j < Block::kY + (2 * kR); j += Block::kY) {
      for (int i = thread.x; i < Block::kX + (2 * kR); i += Block::kX) {
        tile[k][j][i] = read(origin.x + i - kR, origin.y + j - kR, origin.z + k - kRz);
      }
    }
  }
  __syncthreads();

  const auto fromTile = [](int i, int j, int k) { return tile[k][j][i]; };
  const int3 cell = make_int3(origin.x + thread.x, origin.y + thread.y, origin.z + thread.z);
  if (cell.x >= read.width || cell.y >= read.height || cell.z >= read.depth) return;
  out[(((cell.z * read.height) + cell.y) * read.width) + cell.x] = functor(
      Neighbours<decltype(fromTile)>{fromTile, thread.x + kR, thread.y + kR, thread.z + kRz});
}

}  // namespace bench
