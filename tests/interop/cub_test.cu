// Every TempStorage in one union with CUB's.

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "interop/common.cuh"

namespace test {
namespace {

constexpr int kUnionThreads = 128;
constexpr int kUnionKeys = 4;

struct UnionResults {
  int byAtomics[kUnionKeys];
  int byCache[kUnionKeys];
  int total;
};

/// Barriers follow CUB's calls, as CUB asks, and the last read of the tile.
static __global__ void shareScratch(UnionResults* results, Grid row) {
  using Tile = votive::TileLoader<int, 2, votive::Radius<1>, votive::TileShape<kUnionThreads, 1>>;
  using Scan = cub::BlockScan<int, kUnionThreads>;
  using Reduce = cub::BlockReduce<int, kUnionThreads>;
  using Atomics = votive::BlockAtomics<kUnionThreads>;
  using Cache = votive::BlockAccumulator<int, Plus, 64>;
  __shared__ union {
    Tile::TempStorage tile;
    Scan::TempStorage scan;
    Reduce::TempStorage reduce;
    Atomics::TempStorage atomics;
    Cache::TempStorage cache;
  } scratch;
  const int x = static_cast<int>(threadIdx.x);

  const Tile tile(scratch.tile);
  tile.load(row, {0, 0}, votive::border::wrap);
  int value = tile(x + 1, 0);
  __syncthreads();

  Scan(scratch.scan).InclusiveSum(value, value);
  __syncthreads();

  Atomics(scratch.atomics).combineByKey(results->byAtomics, x % kUnionKeys, value, Plus{});
  Scan(scratch.scan).InclusiveSum(value, value);
  __syncthreads();

  const Cache cache(scratch.cache, {results->byCache, Plus{}, 0});
  cache.add(x % kUnionKeys, value);
  cache.flush();
  const int total = Reduce(scratch.reduce).Sum(value);
  if (x == 0) results->total = total;
}

using Scratch = DeviceTest;

TEST_F(Scratch, SharesAUnionWithCubs) {
  Ints cells(kUnionThreads);
  for (int x = 0; x < kUnionThreads; ++x) cells[x] = x * x % 11;
  UnionResults expected{};
  for (int x = 0, once = 0, twice = 0; x < kUnionThreads; ++x) {
    once += cells[(x + 1) % kUnionThreads];
    twice += once;
    expected.byAtomics[x % kUnionKeys] += once;
    expected.byCache[x % kUnionKeys] += twice;
    expected.total += twice;
  }

  const DeviceArray<int> row = toDevice(cells);
  const UnionResults results =
      resultOf({1, kUnionThreads}, shareScratch, Grid::over(row, {kUnionThreads, 1}));
  for (int key = 0; key < kUnionKeys; ++key) {
    EXPECT_EQ(results.byAtomics[key], expected.byAtomics[key]);
    EXPECT_EQ(results.byCache[key], expected.byCache[key]);
  }
  EXPECT_EQ(results.total, expected.total);
}

}  // namespace
}  // namespace test
