// With VOTIVE_CHECKS, a BlockAccumulator that is not flushed says so.
#include "support/kernel_failure.cuh"

namespace test {
namespace {

using Flush = DeviceTest;
using FlushDeathTest = DeviceTest;
using Counts = votive::BlockAccumulator<int, votive::Sum, 8>;

enum class Plan {
  never,
  beforeTheLastAdd,
  neverAfterACopyAdds,
  throughACopy,
  afterACopyAdds,
  nothingToFlush
};

// NOLINTBEGIN(performance-unnecessary-value-param, performance-unnecessary-copy-initialization)
__device__ void addThroughCopy(Counts copy) { copy.add(0, 1); }
__device__ void flushThroughCopy(Counts copy) { copy.flush(); }
// NOLINTEND(performance-unnecessary-value-param, performance-unnecessary-copy-initialization)

__global__ void countThreads(int* count, Plan plan) {
  __shared__ Counts::TempStorage storage;
  const Counts counts(storage, votive::Accumulator<int, votive::Sum>({count, 1}, {}));
  if (plan == Plan::nothingToFlush) return;
  if (plan == Plan::beforeTheLastAdd) counts.flush();
  if (plan == Plan::afterACopyAdds || plan == Plan::neverAfterACopyAdds) {
    addThroughCopy(counts);
  } else {
    counts.add(0, 1);
  }
  if (plan == Plan::afterACopyAdds) counts.flush();
  if (plan == Plan::throughACopy) flushThroughCopy(counts);
}

TEST_F(FlushDeathTest, IsMissed) {
  for (const Plan plan : {Plan::never, Plan::beforeTheLastAdd, Plan::neverAfterACopyAdds}) {
    expectKernelFailure([=] { resultOf({1, 64}, countThreads, plan); }, "ends without flush");
  }
}

TEST_F(Flush, CountsForEveryCopy) {
  EXPECT_EQ(resultOf({1, 64}, countThreads, Plan::throughACopy), 64);
  EXPECT_EQ(resultOf({1, 64}, countThreads, Plan::afterACopyAdds), 64);
  EXPECT_EQ(resultOf({1, 64}, countThreads, Plan::nothingToFlush), 0);
}

}  // namespace
}  // namespace test
