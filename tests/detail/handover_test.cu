// What one thread hands to another through the pockets and the tickets, with nothing else to order
// the two. It takes ThreadSanitizer to miss a fence here; see tests/mutants.py.
#include <vector>

#include "support/blocks.cuh"
#include "support/simulator_test.cuh"

namespace test {
namespace {

namespace detail = votive::detail;

using Handover = SimulatorTest;

/// The first warp passes the digits 1, 2 and 3 to the second, through one pocket.
__global__ void passThroughAPocket(int* number) {
  __shared__ detail::JobPockets pockets;
  __shared__ int slot;
  if (rank() == 0) pockets = {};
  __syncthreads();
  for (int digit = 1; rank() == 0 && digit <= 3; __nanosleep(1)) {
    if (pockets.tryFill(32, [&](unsigned) { slot = digit; })) ++digit;
  }
  for (; rank() == 32 && *number < 100; __nanosleep(1)) {
    pockets.tryEmpty(32, [&] {
      *number = (10 * *number) + slot;
      return true;
    });
  }
}

TEST_F(Handover, APocketOrdersItsSlotBothWays) {
  votive::sim::forEachSeed(10, [] { return resultOf({1, 33}, passThroughAPocket) == 123; });
}

constexpr unsigned kTickets = 40;

/// Each thread counts the tickets that it spends. When none is left, it adds up all the counts.
__global__ void spendAllTickets(unsigned* sums, detail::Tickets* tickets, unsigned* counts) {
  struct Here {};
  const auto group = detail::CoalescedGroup::gather<Here>();
  const auto spend = [&] {
    ++counts[detail::gridRank()];
    return true;
  };
  while (!tickets->lend(group, group.members(), kTickets, spend)) __nanosleep(1);
  for (unsigned i = 0; i < gridDim.x * threads(); ++i) sums[detail::gridRank()] += counts[i];
}

TEST_F(Handover, AllLanesSeeWhatTheTicketsWereSpentOn) {
  votive::sim::forEachSeed(10, [] {
    return resultsOf(8, {2, 4}, spendAllTickets, DeviceArray<detail::Tickets>(1).data(),
                     DeviceArray<unsigned>(8).data()) == std::vector<unsigned>(8, kTickets);
  });
}

}  // namespace
}  // namespace test
