// A view that is used in many small sections.
#include <algorithm>
#include <ctime>
#include <random>
#include <vector>

#include "support/slow_work.cuh"

namespace test {
namespace {

using ManySections = DeviceTest;

TEST_F(ManySections, CostTheSameInAnyOrder) {
  constexpr std::size_t kSections = kFindsRaces ? 20'000 : 200'000;
  const auto secondsFor = [](bool descending) {
    const votive::ArrayView<char> view(2 * kSections, votive::AccessType::none);
    const std::clock_t start = std::clock();
    for (std::size_t i = 0; i < kSections; ++i) {
      view.section(2 * (descending ? kSections - 1 - i : i), 1).hostWrite();
    }
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
  EXPECT_LT(secondsFor(true), (4 * secondsFor(false)) + 0.1);
}

TEST_F(ManySections, CopyExactlyTheStaleElements) {
  constexpr std::size_t kSize = 40;
  const votive::ArrayView<int> view(kSize, votive::AccessType::none);
  std::vector<int> expected(kSize);
  std::vector<char> stale(kSize);  // on the host
  std::minstd_rand random(1);
  for (int step = 1; step <= 600; ++step) {
    const std::size_t offset = random() % kSize;
    const std::size_t count = 1 + (random() % std::min<std::size_t>(kSize - offset, 9));
    const auto section = view.section(offset, count);
    const bool writes = random() % 2 == 0;
    if (writes) {
      fill(section.deviceWrite(), step);
      std::fill_n(&expected[offset], count, step);
    } else {
      const std::size_t before = view.transfers().downloadedBytes;
      const auto found = section.hostRead();
      ASSERT_TRUE(std::equal(found.begin(), found.end(), &expected[offset])) << step;
      const auto due = std::count(&stale[offset], &stale[offset] + count, 1);
      ASSERT_EQ(view.transfers().downloadedBytes - before,
                static_cast<std::size_t>(due) * sizeof(int));
    }
    std::fill_n(&stale[offset], count, writes ? 1 : 0);
  }
}

}  // namespace
}  // namespace test
