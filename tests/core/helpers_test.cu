// gridStride, blockFill, dynamicShared and Span.
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <vector>

#include "support/atomics.cuh"

namespace test {
namespace {

using Helpers = DeviceTest;

static_assert(std::is_trivially_copyable_v<votive::Span<int>>);
static_assert(std::is_convertible_v<votive::Span<int>, votive::Span<const int>>);
static_assert(!std::is_convertible_v<votive::Span<const int>, votive::Span<int>>);

/// The last element counts the trips on which the threads of a block disagreed.
__global__ void visit(int* visits, int count, unsigned last) {
  for (auto [i, active] : votive::gridStride(count)) {
    if (active) atomicAdd(&visits[i], 1);
    if (__syncthreads_count(1) != static_cast<int>(threads())) atomicAdd(&visits[last], 1);
  }
}

TEST_F(Helpers, GridStrideVisitsEachIndexOnceInStep) {
  for (const int count : {-5, 0, 1, 29, 30, 31, 360, 361, 1000}) {
    std::vector<int> expected(1501);
    for (int i = 0; i < count; ++i) expected[static_cast<std::size_t>(i)] = 1;
    EXPECT_EQ(resultsOf(1501, {{2, 3, 2}, {5, 3, 2}}, visit, count, 1500U), expected) << count;
  }
}

__global__ void strideOnce(std::size_t* indices, std::size_t count) {
  auto trip = votive::gridStride(count).begin();
  ++trip;
  indices[(blockIdx.x * blockDim.x) + threadIdx.x] = (*trip).active ? (*trip).index : 0;
}

TEST_F(Helpers, GridStrideCountsBeyond32Bits) {
  for (const std::size_t count : {std::size_t{1} << 32, SIZE_MAX}) {
    EXPECT_EQ(resultsOf(4, {2, 2}, strideOnce, count), (std::vector<std::size_t>{4, 5, 6, 7}));
  }
}

__global__ void fillTheMiddle(int* sums) {
  __shared__ int cells[100];
  votive::blockFill(cells, 1);
  for (int value = 2; value <= 4; ++value) {
    votive::blockFill(votive::Span<int>(cells).subspan(10, 77), value);
    votive::blockFill(votive::Span<int>(), 9);
    for (const int cell : cells) sums[rank()] += cell;
  }
}

TEST_F(Helpers, BlockFillNeedsNoBarrierOnEitherSide) {
  for (const unsigned threads : {1U, 33U, 200U}) {
    EXPECT_EQ(resultsOf(threads, {1, {1, threads}}, fillTheMiddle),
              std::vector<int>(threads, (3 * 23) + (77 * (2 + 3 + 4))));
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a kernel takes no references
__global__ void fillEveryKind(DeviceArray<int> results) {
  __shared__ int cube[3][4][5];
  votive::blockFill(cube, 7);
  votive::blockFill(results, cube[0][0][0] + cube[2][3][4]);
}

TEST_F(Helpers, BlockFillTakesNestedArraysAndSmartArrays) {
  const DeviceArray<int> results(50);
  votive::launch({1, 8}, fillEveryKind, results);
  EXPECT_EQ(toHost(results), std::vector<int>(50, 14));
}

__global__ void reverseThroughDynamicShared(unsigned* results, std::size_t offset) {
  auto* tags = votive::dynamicShared<unsigned char>();
  auto* ranks = votive::dynamicShared<unsigned>(offset);
  tags[rank()] = static_cast<unsigned char>(blockIdx.x);
  ranks[rank()] = rank();
  __syncthreads();
  const unsigned other = threads() - 1 - rank();
  results[(blockIdx.x * threads()) + other] = (tags[other] * threads()) + ranks[other];
}

TEST_F(Helpers, DynamicSharedIsPrivateToItsBlock) {
  std::vector<unsigned> expected(400);
  std::iota(expected.begin(), expected.end(), 0U);
  EXPECT_EQ(resultsOf(400, {10, 40, 200}, reverseThroughDynamicShared, 40U), expected);
}

TEST(Span, ViewsAnArray) {
  int cells[] = {1, 2, 3, 4};
  const votive::Span view(cells);
  view[1] = 20;
  const votive::Span<const int> middle = view.subspan(1, 2);
  EXPECT_EQ(std::vector<int>(middle.begin(), middle.end()), (std::vector<int>{20, 3}));
  EXPECT_EQ(view.size(), 4U);
  EXPECT_TRUE(view.subspan(4, 0).empty());
}

}  // namespace
}  // namespace test
