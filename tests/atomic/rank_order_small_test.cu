#include "atomic/rank_order.cuh"

namespace test {
namespace {

TEST_F(RankOrder, OneByte) { expectRankOrder<Case<Bytes<1>, 256>>(); }
TEST_F(RankOrder, ThreeBytes) { expectRankOrder<Case<Bytes<3>, 180>>(); }
TEST_F(RankOrder, FourBytesInTheLargestBlock) { expectRankOrder<Case<Bytes<4, 4>, 1024>>(); }
TEST_F(RankOrder, OneThreadAtMost) { expectRankOrder<Case<Bytes<2, 2>, 1>>(); }
TEST_F(RankOrder, PaddedWithDefaultValues) { expectRankOrder<Case<Padded, 256, Bytes<2>>>(); }
TEST_F(RankOrder, NoDefaultConstructorOrAssignment) { expectRankOrder<Case<Frozen, 96>>(); }
TEST_F(RankOrder, LeastScratch) { expectRankOrder<Case<Bytes<8, 8>, 256, Padded, 2048>>(); }

}  // namespace
}  // namespace test
