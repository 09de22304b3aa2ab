// Built with --use_fast_math.
#include "algorithm/exact_formats.cuh"

namespace test {
namespace {

using FastMath = DeviceTest;

TEST_F(FastMath, ChangesNoBitOfAnExactSum) { expectHardCases<Floats>(); }

}  // namespace
}  // namespace test
