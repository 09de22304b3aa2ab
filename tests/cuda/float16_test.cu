// The intrinsics of 16-bit floats. A GPU runs this too, which holds the simulator to CUDA.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>
#include <vector>

#include "cuda/claims.cuh"

namespace test {
namespace {

using Float16 = DeviceTest;

template <class Pair>
__device__ bool holds(Pair pair, float low, float high) {
  return __low2float(pair) == low && __high2float(pair) == high;
}

template <class One, class Pair>
__global__ void usePairs(int* failedLine) {
  const Pair a(One(hidden(6.0F)), One(hidden(-2.0F)));
  const Pair b(One(hidden(4.0F)), One(hidden(-2.0F)));
  CLAIM(holds(__lowhigh2highlow(a), -2, 6));
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  const One nan(hidden(NAN));
  CLAIM(holds(a + b, 10, -4) && holds(a - b, 2, 0) && holds(a * b, 24, 4) && holds(a / b, 1.5, 1));
  CLAIM(holds(-a, -6, 2));
  CLAIM(holds(__habs2(a), 6, 2));
  CLAIM(holds(__hfma2(a, b, a), 30, 2));
  CLAIM(holds(__hmin2(a, b), 4, -2) && holds(__hmax2(a, Pair(nan, b.x)), 6, 4));
  CLAIM(holds(__hgt2(a, b), 1, 0) && holds(__hle2(a, b), 0, 1) && holds(__heq2(a, b), 0, 1));
  CLAIM(a >= b && !(a > b) && !(a == b) && !(a != b) && __hblt2(b, a + __habs2(a)));
  CLAIM(__hisnan(nan) && !__hne(nan, a.x) && __hneu(nan, a.x) && __hisinf(One(-INFINITY)) == -1);
  CLAIM(holds(h2sqrt(__hmul2(b, b)), 4, 2) && holds(h2rcp(b), 0.25, -0.5) &&
        holds(h2exp2(b), 16, 0.25));
  CLAIM(float(hrsqrt(b.x)) == 0.5F && float(hlog2(b.x)) == 2 &&
        fabsf(float(hexp(b.y)) - 0.1353F) < 1e-3F);
  CLAIM(holds(h2floor(a / -b), -2, -1) && holds(h2trunc(a / -b), -1, -1) &&
        holds(h2rint(a / b), 2, 1));

  One counter = a.x;
  CLAIM(float(counter++) == 6);
  CLAIM(float(--counter) == 6);

  const auto lane = static_cast<float>(threadIdx.x);
  const Pair mine(One(lane), One(-lane));
  static_assert(std::is_same_v<decltype(__shfl_sync(~0U, mine.x, 0)), One>);
  CLAIM(holds(__shfl_sync(~0U, mine, 5), 5, -5));
  CLAIM(float(__shfl_xor_sync(~0U, mine.x, 1)) == float(threadIdx.x ^ 1));
  CLAIM(float(__shfl_up_sync(~0U, mine.x, 1)) == fmaxf(lane - 1, 0));
  CLAIM(__low2float(__shfl_down_sync(~0U, mine, 1)) == fminf(lane + 1, 31));

  __shared__ Pair total;
  if (threadIdx.x == 0) total = b;
  __syncthreads();
  atomicAdd(&total, a);
  __syncthreads();
  CLAIM(holds(total, 196, -66));
#else
  CLAIM(holds(b, 4, -2));
#endif
}

TEST_F(Float16, Pairs) {
  EXPECT_EQ(resultOf({1, 32}, usePairs<half, half2>), 0);
  EXPECT_EQ(resultOf({1, 32}, usePairs<nv_bfloat16, nv_bfloat162>), 0);
}

__global__ void convert16(int* failedLine) {
  const half2 pair = __float22half2_rn(make_float2(hidden(2.5F), -3.5F));
  const half2 other = __float2half2_rn(hidden(1.0F));
  CLAIM(__half22float2(pair).y == -3.5F && holds(__half2half2(__low2half(pair)), 2.5, 2.5));
  CLAIM(holds(__halves2half2(__high2half(pair), other.x), -3.5, 1) &&
        holds(make_half2(other.x, pair.x), 1, 2.5));
  CLAIM(holds(__lows2half2(pair, other), 2.5, 1) && holds(__highs2half2(pair, other), -3.5, 1));
  CLAIM(holds(__low2half2(pair), 2.5, 2.5) && holds(__high2half2(pair), -3.5, -3.5));
  CLAIM(__half2int_rn(pair.x) == 2 && __half2int_ru(pair.x) == 3 && __half2int_rd(pair.y) == -4);
  CLAIM(__half2int_rz(pair.y) == -3 && __half2uint_rn(pair.y) == 0);
  CLAIM(float(__int2half_rn(hidden(2049))) == 2048 && __half_as_short(__short_as_half(-5)) == -5);
  CLAIM(__half_raw(other.x).x == 0x3c00 && float(half(__half_raw{0xc000})) == -2);

  const nv_bfloat162 wide = __float22bfloat162_rn(make_float2(hidden(257.0F), 1e30F));
  CLAIM(__bfloat1622float2(wide).x == 256 &&
        holds(__bfloat162bfloat162(__low2bfloat16(wide)), 256, 256));
  CLAIM(__bfloat162int_rn(wide.y) == INT32_MAX && float(__uint2bfloat16_rn(hidden(259U))) == 260);
}

TEST_F(Float16, Conversions) { EXPECT_EQ(resultOf({1, 1}, convert16), 0); }

/// A checksum of each operation's bits over random operands, of which every NaN counts as one.
template <class One>
__global__ void checksums([[maybe_unused]] unsigned* sums) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  unsigned state = threadIdx.x + 1;
  const auto next = [&] {
    state = (state * 1664525U) + 1013904223U;
    return votive::detail::bitCast<One>(static_cast<unsigned short>(state >> 16));
  };
  unsigned mine[6] = {};
  for (int i = 0; i < 1000; ++i) {
    const One a = next();
    const One b = next();
    const One c = next();
    const One results[] = {__hadd_rn(a, b), __hsub_rn(a, b), __hmul_rn(a, b),
                           __hfma(a, b, c), __hmin(a, b),    __hmax(a, b)};
    for (int op = 0; op < 6; ++op) {
      mine[op] = (31 * mine[op]) +
                 (__hisnan(results[op]) ? 1 : votive::detail::bitCast<unsigned>(results[op]));
    }
  }
  for (int op = 0; op < 6; ++op) atomicAdd(sums + op, mine[op]);
  atomicAdd(sums + 6, 1U);
#endif
}

TEST_F(Float16, ArithmeticHasTheHardwaresBits) {
  const auto halves = resultsOf(7, {1, 32}, checksums<half>);
  if (halves[6] == 0) GTEST_SKIP() << "needs code for sm_80";
  EXPECT_EQ(halves, (std::vector<unsigned>{1498516510, 2782471985, 3859720456, 4105550989,
                                           2357812045, 4286251434, 32}));
  EXPECT_EQ(resultsOf(7, {1, 32}, checksums<nv_bfloat16>),
            (std::vector<unsigned>{2410142035, 591870067, 3877024738, 2781637844, 3792250060,
                                   451391886, 32}));
}

}  // namespace
}  // namespace test
