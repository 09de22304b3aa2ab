// Cooperative groups. A GPU runs this too, which holds the simulator to CUDA.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "cuda/claims.cuh"

namespace cg = cooperative_groups;

namespace test {
namespace {

using Groups = DeviceTest;

/// The total of `value` over any group, at rank 0.
__device__ unsigned sumThroughMemory(const cg::thread_group& group, unsigned* cells,
                                     unsigned value) {
  const auto me = static_cast<unsigned>(group.thread_rank());
  for (auto half = static_cast<unsigned>(group.size()) / 2; half != 0; half /= 2) {
    cells[me] = value;
    group.sync();
    if (me < half) value += cells[me + half];
    cg::sync(group);
  }
  return value;
}

__global__ void useBlock(int* failedLine) {
  __shared__ unsigned cells[64];
  const cg::thread_block block = cg::this_thread_block();
  CLAIM(block.size() == 64 && block.num_threads() == 64 && block.thread_rank() == rank());
  CLAIM(block.group_index().y == blockIdx.y && block.thread_index().z == threadIdx.z);
  CLAIM(block.group_dim().x == 8 && block.dim_threads().y == 4);
  const unsigned total = sumThroughMemory(block, cells, rank());
  CLAIM(rank() != 0 || total == 63 * 32);
  block.sync();

  const cg::thread_group tile = cg::tiled_partition(block, 16);
  const unsigned first = rank() / 16 * 16;
  const unsigned part = sumThroughMemory(tile, cells + first, rank());
  CLAIM(tile.size() == 16 && (tile.thread_rank() != 0 || part == (16 * first) + 120));
  CLAIM(cg::this_thread().size() == 1 && cg::this_thread().thread_rank() == 0);

  const cg::grid_group grid = cg::this_grid();
  CLAIM(grid.size() == 6 * 64 && grid.num_blocks() == 6 && grid.dim_blocks().y == 3);
  CLAIM(grid.block_rank() == blockIdx.x + (2 * blockIdx.y));
  CLAIM(grid.thread_rank() == (grid.block_rank() * 64) + rank());
}

TEST_F(Groups, BlocksAndGenericGroups) { EXPECT_EQ(resultOf({{2, 3}, {8, 4, 2}}, useBlock), 0); }

struct Wide {
  double real;
  unsigned char tag[3];
};

/// What tiles and coalesced groups share. The member at rank r is the thread `first + step * r`.
template <class Group>
__device__ void useLanes(int* failedLine, const Group& group, unsigned first, unsigned step) {
  const unsigned size = group.size();
  const unsigned me = group.thread_rank();
  const unsigned all = ~0U >> (32 - size);
  const unsigned mine = rank();
  CLAIM(mine == first + (step * me));
  CLAIM(group.shfl(mine, size - 1) == first + (step * (size - 1)));
  CLAIM(group.shfl_up(mine, 2) == (me >= 2 ? mine - (2 * step) : mine));
  CLAIM(group.shfl_down(mine, 1) == (me + 1 < size ? mine + step : mine));
  const Wide wide = group.shfl(Wide{mine + 0.5, {1, 2, static_cast<unsigned char>(mine)}}, 0);
  CLAIM(wide.real == first + 0.5 && wide.tag[2] == first);

  CLAIM(group.any(me == size - 1) != 0);
  CLAIM(group.all(me != size - 1) == 0);
  CLAIM(group.ballot(me % 2 == 0) == (0x55555555U & all));
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
  int same = 0;
  CLAIM(group.match_any(me % 2) == ((0x55555555U << me % 2) & all));
  CLAIM(group.match_all(first, same) == all && same != 0);
#endif

  CLAIM(cg::reduce(group, me, cg::plus<unsigned>()) == size * (size - 1) / 2);
  CLAIM(cg::reduce(group, mine, cg::less<unsigned>()) == first);
  CLAIM(cg::reduce(group, me, cg::greater<unsigned>()) == size - 1);
  CLAIM(cg::reduce(group, 1U << me, cg::bit_or<unsigned>()) == all);
  CLAIM(cg::reduce(group, ~(1U << me), cg::bit_and<unsigned>()) == ~all);
  CLAIM(cg::reduce(group, 1U, cg::bit_xor<unsigned>()) == size % 2);
  CLAIM(cg::inclusive_scan(group, me) == me * (me + 1) / 2);
  CLAIM(cg::exclusive_scan(group, 3U) == 3 * me);
  CLAIM(cg::exclusive_scan(group, mine, cg::greater<unsigned>()) == (me == 0 ? 0 : mine - step));
}

__global__ void useTiles(int* failedLine) {
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  static_assert(decltype(warp)::size() == 32);
  CLAIM(warp.meta_group_rank() == rank() / 32 && warp.meta_group_size() == 3);
  useLanes(failedLine, warp, rank() / 32 * 32, 1);

  const auto four = cg::tiled_partition<4>(warp);
  CLAIM(four.meta_group_rank() == rank() % 32 / 4 && four.meta_group_size() == 8);
  CLAIM(four.shfl_xor(rank(), 3) == (rank() ^ 3));
  CLAIM(four.shfl(rank(), 5) == (rank() / 4 * 4) + 1);
  if (four.meta_group_rank() % 3 != 0) useLanes(failedLine, four, rank() / 4 * 4, 1);
}

TEST_F(Groups, Tiles) { EXPECT_EQ(resultOf({2, 96}, useTiles), 0); }

__global__ void usePartitions(int* failedLine) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const unsigned lane = warp.thread_rank();
  const unsigned base = rank() - lane;
  const cg::coalesced_group whole = cg::binary_partition(warp, true);
  CLAIM(whole.size() == 32 && whole.meta_group_rank() == 0 && whole.meta_group_size() == 1);

  const cg::coalesced_group side = cg::binary_partition(whole, lane % 2 == 0);
  CLAIM(side.size() == 16 && side.meta_group_rank() == 1 - (lane % 2) &&
        side.meta_group_size() == 2);
  useLanes(failedLine, side, base + (lane % 2), 2);

  const cg::coalesced_group eight = cg::tiled_partition(side, 8);
  CLAIM(eight.size() == 8 && eight.meta_group_rank() == lane / 16 && eight.meta_group_size() == 2);
  CLAIM(eight.shfl(lane, 0) == (lane / 16 * 16) + (lane % 2));

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
  const cg::coalesced_group third = cg::labeled_partition(warp, 7 - (lane % 3));
  CLAIM(third.size() == (lane % 3 == 2 ? 10 : 11));
  CLAIM(third.meta_group_rank() == lane % 3 && third.meta_group_size() == 3);
  useLanes(failedLine, third, base + (lane % 3), 3);
  CLAIM(cg::labeled_partition(warp, failedLine + (lane / 8)).size() == 8);
#endif
}

TEST_F(Groups, Partitions) { EXPECT_EQ(resultOf({2, 64}, usePartitions), 0); }

/// The warp-aggregated filter: `kept[0]` counts, and the odd inputs follow.
__global__ void keepOdd(unsigned* kept, const unsigned* inputs) {
  const unsigned input = inputs[cg::this_grid().thread_rank()];
  if (input % 2 == 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  unsigned start = 0;
  if (active.thread_rank() == 0) start = atomicAdd(kept, active.size());
  kept[1 + active.shfl(start, 0) + active.thread_rank()] = input;
}

TEST_F(Groups, CoalescedThreadsFilterAnyInput) {
  std::mt19937 random(1);
  for (const unsigned size : {1U, 31U, 100U}) {
    std::vector<unsigned> inputs(3 * size);
    std::vector<unsigned> expected;
    for (unsigned& input : inputs) {
      input = static_cast<unsigned>(random());
      if (input % 2 != 0) expected.push_back(input);
    }
    const auto kept = resultsOf(1 + inputs.size(), {3, size}, keepOdd, toDevice(inputs).data());
    ASSERT_EQ(kept[0], expected.size());
    EXPECT_TRUE(std::is_permutation(expected.begin(), expected.end(), kept.begin() + 1));
  }
}

__global__ void sumFloats(float* sums, const float* inputs) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const float input = inputs[rank()];
  sums[rank()] = cg::reduce(warp, input, cg::plus<float>());
  sums[32 + rank()] = cg::inclusive_scan(warp, input, cg::plus<float>());
  sums[64 + rank()] = cg::reduce(cg::binary_partition(warp, rank() < 21), input, cg::plus<float>());
}

TEST_F(Groups, FloatsAddUpInCudasOrder) {
  std::mt19937 random(2);
  std::vector<float> inputs(32);
  for (float& input : inputs) input = static_cast<float>(random()) - 2e9F;
  std::vector<float> tree = inputs;
  std::vector<float> scan = inputs;
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    for (unsigned i = 0; i < 16 / distance; ++i) tree[i] += tree[i + (16 / distance)];
    for (unsigned i = 31; i >= distance; --i) scan[i] += scan[i - distance];
  }
  const auto sums = resultsOf(96, {1, 32}, sumFloats, toDevice(inputs).data());
  for (unsigned i = 0; i < 32; ++i) {
    EXPECT_EQ(sums[i], tree[0]);
    EXPECT_EQ(sums[32 + i], scan[i]);
  }
  EXPECT_EQ(sums[64], scan[20]);
}

/// The tiles pass different numbers of barriers, so none may wait for another.
__global__ void useTilesOfWarps(int* failedLine) {
  __shared__ cg::block_tile_memory<256> scratch;
  __shared__ unsigned cells[256];
  const auto half = cg::tiled_partition<128>(cg::this_thread_block(scratch));
  const unsigned first = rank() / 128 * 128;
  CLAIM(half.size() == 128 && half.thread_rank() == rank() - first);
  CLAIM(half.meta_group_rank() == rank() / 128 && half.meta_group_size() == 2);
  for (unsigned round = 0; round <= half.meta_group_rank(); ++round) {
    cells[rank()] = rank() + round;
    half.sync();
    CLAIM(cells[rank() ^ 127] == (rank() ^ 127) + round);
    cg::sync(half);
    CLAIM(cg::reduce(half, rank(), cg::plus<unsigned>()) == (128 * first) + (127 * 64));
  }
  CLAIM(half.shfl(rank(), 77) == first + 77);
  CLAIM((half.any(rank() == 200) != 0) == (first != 0));
  CLAIM((half.all(rank() != 200) != 0) == (first == 0));

  const auto quarter = cg::tiled_partition<64>(half);
  CLAIM(quarter.meta_group_rank() == rank() / 64 % 2 && quarter.meta_group_size() == 2);
  CLAIM(cg::reduce(quarter, rank(), cg::greater<unsigned>()) == (rank() | 63));
  CLAIM(cg::tiled_partition<32>(half).meta_group_rank() == rank() / 32 % 4);
}

TEST_F(Groups, TilesOfSeveralWarps) { EXPECT_EQ(resultOf({5, {64, 4}}, useTilesOfWarps), 0); }

/// In each round, every cell takes the value of the one a block further on, plus one.
__global__ void rotateCells(unsigned* cells, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  const auto me = grid.thread_rank();
  for (int round = 0; round < rounds && grid.is_valid(); ++round) {
    const unsigned next = cells[(me + blockDim.x) % grid.size()];
    grid.sync();
    cells[me] = next + 1;
    cg::sync(grid);
  }
}

TEST_F(Groups, AGridBarrierServesTheGridThatOccupancyGives) {
  constexpr unsigned kThreads = 40;
  int each = 0;
  cudaDeviceProp device{};
  ASSERT_EQ(cudaGetDeviceProperties(&device, 0), cudaSuccess);
  ASSERT_EQ(device.cooperativeLaunch, 1);
  EXPECT_EQ(device.managedMemory, 1);
  ASSERT_EQ(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotateCells, kThreads, 0),
            cudaSuccess);
  const auto blocks = static_cast<unsigned>(each * device.multiProcessorCount);

  std::vector<unsigned> start(blocks * kThreads);
  for (unsigned i = 0; i < start.size(); ++i) start[i] = 100 * i;
  const auto cells = toDevice(start);
  unsigned* data = cells.data();
  int rounds = 7;
  void* arguments[] = {static_cast<void*>(&data), &rounds};
  EXPECT_EQ(cudaLaunchCooperativeKernel(rotateCells, blocks + 1, kThreads, arguments),
            cudaErrorCooperativeLaunchTooLarge);
  EXPECT_EQ(cudaGetLastError(), cudaErrorCooperativeLaunchTooLarge);
  // NOLINTNEXTLINE(*-casting, *-cstyle-cast): as CUDA's samples write it
  ASSERT_EQ(cudaLaunchCooperativeKernel((void*)rotateCells, blocks, kThreads, arguments),
            cudaSuccess);
  const auto end = toHost(cells);
  for (unsigned i = 0; i < end.size(); ++i)
    ASSERT_EQ(end[i], start[(i + (7 * kThreads)) % end.size()] + 7);
}

#if defined(VOTIVE_SIMULATOR)

std::string reportOfGroups(const votive::LaunchConfig& config, void (*kernel)(int*)) {
  return errorOf([&] { resultOf(config, kernel); });
}

TEST_F(Groups, AGridBarrierIsRefusedIfABlockIsNotResident) {
  const auto meet = [](int*) { cg::this_grid().sync(); };
  EXPECT_EQ(reportOfGroups({4, 3}, meet), "no error");
  EXPECT_TRUE(
      contains(reportOfGroups({5, 3}, meet), "all 5 blocks to be resident, and only 4 are"));
}

TEST_F(Groups, AWarpThatMissesItsTilesBarrierIsReported) {
  const auto miss = [](int*) {
    if (rank() < 32) cg::tiled_partition<64>(cg::this_thread_block()).sync();
  };
  const auto limit = std::exchange(votive::sim::options().spinLimit, 1000);
  EXPECT_TRUE(contains(reportOfGroups({1, 64}, miss), "tile.sync"));
  votive::sim::options().spinLimit = limit;
}

constexpr int kSplitLine = __LINE__ + 3;
__global__ void splitGroupBarrier(int* /*cell*/) {
  const cg::thread_block block = cg::this_thread_block();
  if (rank() < 32) block.sync();
  if (rank() >= 32) cg::sync(block);
}

TEST_F(Groups, ReportsNameTheCallersLines) {
  const std::string report = reportOfGroups({1, 64}, splitGroupBarrier);
  EXPECT_TRUE(contains(report, "groups_test.cu:" + std::to_string(kSplitLine)));
  EXPECT_TRUE(contains(report, "groups_test.cu:" + std::to_string(kSplitLine + 1)));
  const auto threes = [](int*) { cg::tiled_partition(cg::this_thread_block(), 3); };
  EXPECT_TRUE(contains(reportOfGroups({1, 6}, threes), "the size 3"));
}

#endif

}  // namespace
}  // namespace test
