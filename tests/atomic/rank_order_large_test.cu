#include "atomic/rank_order.cuh"

namespace test {
namespace {

TEST_F(RankOrder, TwoVectors) { expectRankOrder<Case<Bytes<32, 16>, 256, Bytes<4, 4>>>(); }
TEST_F(RankOrder, MoreScratch) { expectRankOrder<Case<Words<36>, 128, Words<36>, 9000>>(); }
TEST_F(RankOrder, ScratchOfAnOddSize) { expectRankOrder<Case<Words<20>, 32, Words<20>, 300>>(); }
TEST_F(RankOrder, OverAligned) { expectRankOrder<Case<Bytes<64, 64>, 64>>(); }
TEST_F(RankOrder, HundredsOfBytes) { expectRankOrder<Case<Words<204>, 128>>(); }
TEST_F(RankOrder, LargerThanTheScratch) { expectRankOrder<Case<Words<600>, 32>>(); }

}  // namespace
}  // namespace test
