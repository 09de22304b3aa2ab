// The examples of the collections and job pools.
#include <utility>

#include "examples/programs.h"

namespace test {
namespace {

TEST_F(Examples, ShortestPaths) { expectAgreement("shortest_paths", " <- 0\n"); }

TEST_F(Examples, OfTheCollections) {
  const std::pair<const char*, const char*> verdicts[] = {
      {"nearest", "48 of 48 neighbours match"},
      {"knapsack", "4 of 4 knapsacks are proven best"},
      {"integrate", "which is within 1e-07 of -1.811999004"}};
  for (const auto& [program, verdict] : verdicts) {
    const Outcome outcome = run(program);
    EXPECT_EQ(outcome.status, 0) << program;
    EXPECT_TRUE(contains(outcome.output, verdict));
  }
}

}  // namespace
}  // namespace test
