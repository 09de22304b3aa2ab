// The intrinsics' answers. The GPU runs these too, which holds the simulator to the hardware.
#include <climits>
#include <vector>

#include "support/device_test.cuh"

namespace test {
namespace {

using Intrinsics = DeviceTest;
constexpr unsigned kAll = 0xffffffffU;

template <class Expected>
void expectPerThread(const std::vector<unsigned>& results, unsigned row, unsigned threads,
                     Expected expected) {
  for (unsigned rank = 0; rank < threads; ++rank) {
    EXPECT_EQ(results[(row * threads) + rank], expected(rank))
        << "row " << row << ", rank " << rank;
  }
}

__device__ void record(unsigned*& results, unsigned value) {
  results[rank()] = value;
  results += threads();
}

__global__ void shuffleRanks(unsigned* results) {
  const unsigned x = rank();
  record(results, __shfl_sync(kAll, x, 35));
  record(results, __shfl_sync(kAll, x, -1, 8));
  record(results, __shfl_up_sync(kAll, x, 3, 16));
  record(results, __shfl_down_sync(kAll, x, 3, 16));
  record(results, __shfl_xor_sync(kAll, x, 9, 8));
  record(results, static_cast<unsigned>(__shfl_xor_sync(kAll, x * 1e10, 1) / 1e10));
}

TEST_F(Intrinsics, Shuffles) {
  const auto results = resultsOf(6 * 64, {1, 64}, shuffleRanks);
  expectPerThread(results, 0, 64, [](unsigned r) { return (r / 32 * 32) + 3; });
  expectPerThread(results, 1, 64, [](unsigned r) { return r | 7; });
  expectPerThread(results, 2, 64, [](unsigned r) { return r % 16 >= 3 ? r - 3 : r; });
  expectPerThread(results, 3, 64, [](unsigned r) { return r % 16 < 13 ? r + 3 : r; });
  expectPerThread(results, 4, 64, [](unsigned r) { return r % 16 >= 8 ? r ^ 9 : r; });
  expectPerThread(results, 5, 64, [](unsigned r) { return r ^ 1; });
}

__global__ void voteInPartialWarps(unsigned* results) {
  const unsigned x = rank();
  record(results, __ballot_sync(kAll, x % 2 == 0));
  record(results, static_cast<unsigned>(__any_sync(kAll, x == 33)));
  record(results, static_cast<unsigned>(__all_sync(kAll, x != 3)));
  record(results, static_cast<unsigned>(__syncthreads_count(x % 4 == 0)));
  record(results,
         static_cast<unsigned>((2 * __syncthreads_and(x < 40)) + __syncthreads_and(x < 39)));
  record(results,
         static_cast<unsigned>((2 * __syncthreads_or(x == 39)) + __syncthreads_or(x == 40)));
  const unsigned converged = __activemask();
  record(results, __ballot_sync(converged, 1) == converged && (converged >> x % 32 & 1U) != 0);
}

TEST_F(Intrinsics, VotesIgnoreLanesThatDoNotExist) {
  const auto results = resultsOf(7 * 40, {1, 40}, voteInPartialWarps);
  expectPerThread(results, 0, 40, [](unsigned r) { return r < 32 ? 0x55555555U : 0x55U; });
  expectPerThread(results, 1, 40, [](unsigned r) { return r / 32; });
  expectPerThread(results, 2, 40, [](unsigned r) { return r / 32; });
  expectPerThread(results, 3, 40, [](unsigned) { return 10U; });
  expectPerThread(results, 4, 40, [](unsigned) { return 2U; });
  expectPerThread(results, 5, 40, [](unsigned) { return 2U; });
  expectPerThread(results, 6, 40, [](unsigned) { return 1U; });
}

/// The first result tells whether this architecture has the instructions.
__global__ void matchAndReduce([[maybe_unused]] unsigned* results) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  const unsigned x = rank();
  int same = 0;
  record(results, 1);
  record(results, __match_any_sync(kAll, x % 4));
  record(results, __match_all_sync(kAll, 7ULL << 40, &same) + static_cast<unsigned>(same));
  record(results, __reduce_add_sync(kAll, x));
  record(results, static_cast<unsigned>(__reduce_min_sync(kAll, 5 - static_cast<int>(x))));
  const unsigned half = x < 16 ? 0xffffU : 0xffff0000U;
  record(results, __reduce_or_sync(half, 1U << x));
#endif
}

TEST_F(Intrinsics, MatchesAndReductions) {
  const auto results = resultsOf(6 * 32, {1, 32}, matchAndReduce);
  if (results[0] == 0) GTEST_SKIP() << "built for an architecture before sm_80";
  expectPerThread(results, 1, 32, [](unsigned r) { return 0x11111111U << r % 4; });
  expectPerThread(results, 2, 32, [](unsigned) { return kAll + 1; });
  expectPerThread(results, 3, 32, [](unsigned) { return 496U; });
  expectPerThread(results, 4, 32, [](unsigned) { return 0U - 26U; });
  expectPerThread(results, 5, 32, [](unsigned r) { return r < 16 ? 0xffffU : 0xffff0000U; });
}

struct Cells {
  int wrapped = INT_MAX;
  int lowered = 0;
  unsigned up = 0;
  unsigned down = 0;
  unsigned winners = 0;
  unsigned long long swapped = 5;
  float halves = 0;
};

__global__ void useAtomics(Cells* cells) {
  atomicAdd(&cells->wrapped, 1);
  atomicSub(&cells->lowered, 2);
  atomicInc(&cells->up, 6U);
  atomicDec(&cells->down, 6U);
  if (atomicCAS(&cells->swapped, 5ULL, 1ULL << 40) == 5) atomicAdd(&cells->winners, 1U);
  atomicAdd(&cells->halves, 0.5F);
}

TEST_F(Intrinsics, AtomicsAcrossBlocks) {
  const Cells cells = resultOf({10, 10}, useAtomics);
  EXPECT_EQ(cells.wrapped, INT_MIN + 99);
  EXPECT_EQ(cells.lowered, -200);
  EXPECT_EQ(cells.up, 2U);
  EXPECT_EQ(cells.down, 5U);
  EXPECT_EQ(cells.winners, 1U);
  EXPECT_EQ(cells.swapped, 1ULL << 40);
  EXPECT_EQ(cells.halves, 50.0F);
}

__global__ void countBits(int* results, int zero) {
  const int values[] = {__popc(0xf0f0U + static_cast<unsigned>(zero)),
                        __popcll(~0ULL),
                        __ffs(zero),
                        __ffs(zero + 8),
                        __ffsll(1LL << 40),
                        __clz(zero),
                        __clz(zero + 1),
                        __clzll(zero),
                        __float_as_int(1.0F)};
  for (const int value : values) *results++ = value;
}

TEST_F(Intrinsics, Bits) {
  EXPECT_EQ(resultsOf(9, {1, 1}, countBits, 0),
            (std::vector<int>{8, 64, 0, 4, 41, 32, 31, 64, 0x3f800000}));
}

}  // namespace
}  // namespace test
