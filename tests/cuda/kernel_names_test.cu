// What <votive/cuda.cuh> gives kernels. A GPU runs this too, which holds the simulator to CUDA.
#include <climits>
#include <cmath>
#include <type_traits>
#include <vector>
#include <votive/cuda.cuh>

#include "cuda/claims.cuh"

namespace test {
namespace {

using KernelNames = DeviceTest;

template <class V, class Element, std::size_t Count, std::size_t Alignment>
constexpr bool kHasLayout = std::is_same_v<decltype(V::x), Element> &&
                            sizeof(V) == Count * sizeof(Element) && alignof(V) == Alignment;

template <class T, class V1, class V2, class V3>
constexpr bool kAreVectorsOf =
    kHasLayout<V1, T, 1, sizeof(T)> && kHasLayout<V2, T, 2, 2 * sizeof(T)> &&
    kHasLayout<V3, T, 3, sizeof(T)>;

static_assert(kAreVectorsOf<signed char, char1, char2, char3>);
static_assert(kAreVectorsOf<unsigned char, uchar1, uchar2, uchar3>);
static_assert(kAreVectorsOf<short, short1, short2, short3>);
static_assert(kAreVectorsOf<unsigned short, ushort1, ushort2, ushort3>);
static_assert(kAreVectorsOf<int, int1, int2, int3>);
static_assert(kAreVectorsOf<unsigned, uint1, uint2, uint3>);
static_assert(kAreVectorsOf<long, long1, long2, long3>);
static_assert(kAreVectorsOf<unsigned long, ulong1, ulong2, ulong3>);
static_assert(kAreVectorsOf<long long, longlong1, longlong2, longlong3>);
static_assert(kAreVectorsOf<unsigned long long, ulonglong1, ulonglong2, ulonglong3>);
static_assert(kAreVectorsOf<float, float1, float2, float3>);
static_assert(kAreVectorsOf<double, double1, double2, double3>);
static_assert(kHasLayout<char4, signed char, 4, 4> && kHasLayout<ushort4, unsigned short, 4, 8>);
static_assert(kHasLayout<uint4, unsigned, 4, 16> && kHasLayout<float4, float, 4, 16>);
#if !defined(CUDART_VERSION) || CUDART_VERSION < 13000
static_assert(kHasLayout<double4, double, 4, 16> && kHasLayout<long4, long, 4, 16>);
#endif
#if !defined(CUDART_VERSION) || CUDART_VERSION >= 13000
static_assert(kHasLayout<double4_16a, double, 4, 16> && kHasLayout<long4_32a, long, 4, 32>);
#endif

template <class T>
__device__ bool same(T a, T b) {
  return a == b;
}

__device__ bool near(double a, double b) { return fabs(a - b) <= 1e-5 * fabs(b); }

__global__ void extremes(int* failedLine) {
  const float nan = hidden(NAN);
  CLAIM(same(min(hidden(-3), 2), -3) && same(max(hidden(-3), 2), 2));
  CLAIM(same(min(hidden(-3), 2U), 2U) && same(max(2U, hidden(-1)), UINT_MAX));
  CLAIM(same(min(hidden(short{4}), 'a'), 4));
  CLAIM(same(max(hidden(1L << 40), 2L), 1L << 40) && same(min(hidden(-1LL), 5ULL), 5ULL));
  CLAIM(same(umin(hidden(7U), 9), 7U) && same(llmax(hidden(-7), -9), -7LL));
  CLAIM(same(ullmax(hidden(7U), 9), 9ULL));
  CLAIM(same(min(nan, 2.0F), 2.0F) && same(max(2.0F, nan), 2.0F));
  CLAIM(same(min(hidden(1.5F), 2.0), 1.5) && same(max(hidden(1.5), 2.0), 2.0));
  CLAIM(__float_as_int(min(hidden(0.0F), hidden(-0.0F))) == INT_MIN);
  CLAIM(__float_as_int(max(hidden(-0.0F), hidden(0.0F))) == 0);
  CLAIM(same(abs(hidden(-1.5F)), 1.5F) && same(abs(hidden(-2)), 2));
}

template <class Vector>
#if defined(VOTIVE_SIMULATOR) && !defined(__clang__)
[[gnu::optimize("O2", "strict-aliasing")]]
#endif
__global__ void clearThrough(float* cells, int zero) {
  cells[1] = 1;
  reinterpret_cast<Vector*>(cells)[zero] = {};
  cells[0] = cells[1];
}

TEST_F(KernelNames, VectorsMayMoveAnyType) {
  EXPECT_EQ(resultsOf(4, {1, 1}, clearThrough<int4>, 0)[0], 0);
  EXPECT_EQ(resultsOf(4, {1, 1}, clearThrough<uint2>, 0)[0], 0);
}

__global__ void integers(int* failedLine) {
  const unsigned low = hidden(0x33221100U);
  const unsigned high = hidden(0xf7665544U);
  CLAIM(__brev(low) == 0x008844ccU && __brevll(hidden(6ULL)) == 3ULL << 61);
  CLAIM(__byte_perm(low, high, hidden(0x7043U)) == 0xf7004433U);
  CLAIM(__funnelshift_l(low, high, hidden(40U)) == 0x66554433U);
  CLAIM(__funnelshift_r(low, high, hidden(40U)) == 0x44332211U);
  CLAIM(__funnelshift_lc(low, high, hidden(40U)) == low);
  CLAIM(__funnelshift_rc(low, high, hidden(40U)) == high);
  CLAIM(__mulhi(hidden(-3), 1 << 30) == -1 && __mul64hi(hidden(LLONG_MIN), 6) == -3);
  CLAIM(__umul64hi(hidden(ULLONG_MAX), ULLONG_MAX) == ULLONG_MAX - 1);
  CLAIM(__mul24(hidden(0x1ffffff), 5) == -5 && __umul24(hidden(0x1ffffffU), 5) == 0x4fffffbU);
  CLAIM(__sad(hidden(-4), 3, 10) == 17 && __usad(hidden(2U), 9, 1) == 8);
  CLAIM(__hadd(hidden(INT_MAX), INT_MAX - 1) == INT_MAX - 1 && __hadd(hidden(-3), 0) == -2);
  CLAIM(__rhadd(hidden(-3), 0) == -1);
  CLAIM(__uhadd(hidden(UINT_MAX), 2) == 1U << 31 && __urhadd(hidden(UINT_MAX), 0) == 1U << 31);
}

__global__ void reals(int* failedLine) {
  const float four = hidden(4.0F);
  CLAIM(near(rsqrtf(four), 0.5) && near(rsqrt(hidden(16.0)), 0.25) && __frsqrt_rn(four) == 0.5F);
  CLAIM(sizeof(rsqrt(four)) == sizeof(float) && near(rcbrtf(2 * four), 0.5));
  CLAIM(sinpif(four) == 0 && cospif(four + 0.5F) == 0 && cospi(hidden(-3.0)) == -1);
  CLAIM(near(sinpi(hidden(-7.0 / 6)), 0.5) && near(cospif(four / 3), -0.5));
  CLAIM(near(__expf(four), 54.59815) && near(__exp10f(four), 1e4) && near(__powf(four, 1.5F), 8));
  CLAIM(near(__logf(four), 1.3862944) && near(__log2f(four), 2) && near(__log10f(four), 0.60206));
  float sine = 0;
  float cosine = 0;
  __sincosf(four / 4, &sine, &cosine);
  CLAIM(near(sine, 0.84147098) && near(cosine, 0.54030231) && near(__tanf(four / 4), 1.5574077));
  CLAIM(near(__sinf(four / 4), sine) && near(__cosf(four / 4), cosine));
  CLAIM(near(__fdividef(1, four), 0.25) && near(fdividef(2, four), 0.5));
  CLAIM(__saturatef(four) == 1 && __saturatef(-four) == 0 && __saturatef(1 / four) == 0.25F);
  CLAIM(__saturatef(hidden(NAN)) == 0);

  const float odd = hidden(4097.0F);  // its square needs 25 bits
  CLAIM(__fmaf_rn(odd, odd, -16785408.0F) == 1 && __fsub_rn(__fmul_rn(odd, odd), 16785408.0F) == 0);
  CLAIM(__fadd_rn(four, 1) == 5 && __fdiv_rn(1, four) == __frcp_rn(four) && __fsqrt_rn(four) == 2);
  CLAIM(__fma_rn(odd, odd, 1) == 16785410 && __dadd_rn(__dmul_rn(odd, odd), 1) == 16785410);
  CLAIM(__dsub_rn(__ddiv_rn(1, four), __drcp_rn(four)) == 0 && __dsqrt_rn(four) == 2);
}

__global__ void conversions(int* failedLine) {
  const float tie = hidden(-2.5F);
  CLAIM(__float2int_rn(tie) == -2 && __float2int_rn(tie - 1) == -4 && __float2int_rz(tie) == -2);
  CLAIM(__float2int_rd(tie) == -3 && __float2int_ru(-tie) == 3 && __float2uint_rd(tie) == 0);
  CLAIM(__float2int_rn(hidden(3e9F)) == INT_MAX && __float2int_rn(hidden(-3e9F)) == INT_MIN);
  CLAIM(__float2uint_rn(hidden(3e9F)) == 3'000'000'000U);
  CLAIM(__double2int_rz(hidden(2147483646.9)) == INT_MAX - 1 && __double2ll_rd(tie) == -3);
  CLAIM(__double2ull_ru(hidden(1e30)) == ULLONG_MAX && __float2ll_rz(hidden(-1e30F)) == LLONG_MIN);
  CLAIM(__float2int_rn(hidden(NAN)) == 0);
  CLAIM(__float2ll_rn(hidden(NAN)) == LLONG_MIN);
  CLAIM(__double2int_rn(hidden(double{NAN})) == INT_MIN);
  CLAIM(__int2float_rn(hidden(16777219)) == 16777220.0F && __ull2double_rn(hidden(5ULL)) == 5);
  CLAIM(__double2float_rn(hidden(0.1)) == 0.1F);
  const double tenth = hidden(-0.1);
  CLAIM(__double2hiint(tenth) == -0x40466667 && __double2loint(tenth) == -0x66666666);
  CLAIM(__hiloint2double(hidden(-0x40466667), -0x66666666) == tenth);
}

TEST_F(KernelNames, MinAndMax) { EXPECT_EQ(resultOf({1, 1}, extremes), 0); }
TEST_F(KernelNames, Integers) { EXPECT_EQ(resultOf({1, 1}, integers), 0); }
TEST_F(KernelNames, Reals) { EXPECT_EQ(resultOf({1, 1}, reals), 0); }
TEST_F(KernelNames, Conversions) { EXPECT_EQ(resultOf({1, 1}, conversions), 0); }

__global__ void moveVectors(float4* to, const float4* from) {
  const float4 a = __ldg(from);
  __stwb(to, make_float4(a.w, a.z, a.y, a.x));
  __stcg(to + 1, __ldca(from + 1));
  __stcs(&to[2].x, __ldcg(&from->y) + __ldcs(&from->z));
  __stwt(&to[2].y, __ldlu(&from->w) * __ldcv(&from[1].x));
  to[2].z = make_float3(1, 2, 3).z + make_uchar2(4, 5).y + make_short1(6).x;
}

TEST_F(KernelNames, VectorsMoveThroughEveryCacheOperator) {
  const auto from = toDevice<float4>({{1, 2, 3, 4}, {5, 6, 7, 8}});
  std::vector<float> found;
  for (const float4& v : resultsOf(3, {1, 1}, moveVectors, from.data())) {
    found.insert(found.end(), {v.x, v.y, v.z, v.w});
  }
  EXPECT_EQ(found, (std::vector<float>{4, 3, 2, 1, 5, 6, 7, 8, 5, 20, 14, 0}));
}

}  // namespace
}  // namespace test
