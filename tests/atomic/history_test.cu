// The checker that the other tests rely on.
#include "atomic/history.cuh"

namespace test {
namespace {

TEST(History, RejectsWhatNoSerialOrderGives) {
  EXPECT_TRUE(isSerial({{5, 0}, {0, 7}, {5, 5}, {0, 5}}));
  EXPECT_FALSE(isSerial({{0, 1}, {0, 2}}));          // a lost update
  EXPECT_FALSE(isSerial({{0, 1}, {3, 3}}));          // a torn load
  EXPECT_FALSE(isSerial({{0, 1}, {2, 3}, {3, 2}}));  // each saw the other's value
}

}  // namespace
}  // namespace test
