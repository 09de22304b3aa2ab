// The device headers compile at run time, where there are no host headers. NVRTC needs no GPU.
#include <gtest/gtest.h>
#include <nvrtc.h>

#include <string>
#include <vector>

namespace {

constexpr const char* kSource = R"(
#include <votive/atomic.cuh>
#include <votive/collections.cuh>
#include <votive/core.cuh>
#include <votive/tile.cuh>

constexpr votive::Plan kPlan = votive::bestPlan(votive::stencilGoal(2, 4, {1, 1}));
static_assert(votive::countTraffic(kPlan.tiling, votive::Coalescing::sectors).efficiency() > 0.9);

extern "C" __global__ void publish(const double* source, double* message, unsigned* flag) {
  using namespace votive;
  *message = scoped::loadWeak(source, cache::l1NoAllocate, cache::l2EvictFirst, scoped::inGlobal);
  scoped::fence<Order::release>();
  scoped::reduceAdd<Order::relaxed>(flag, 1, cache::rangePolicy(cache::l2EvictLast, flag, 4, 4));
}

extern "C" __global__ void histogram(const int* keys, int count, float* table) {
  __shared__ votive::BlockAtomics<>::TempStorage scratch;
  const votive::BlockAtomics<> atomics(scratch);
  const auto plus = [](float a, float b) { return a + b; };
  const votive::Span<float> bins(votive::dynamicShared<float>(), 64);
  votive::blockFill(bins, 0);
  for (auto [i, active] : votive::gridStride(count)) {
    atomics.combineByKey(bins, active ? keys[i] : 0, 1, plus, active);
  }
  atomics.combine(table[0], atomics.fetchUpdate(table[1], bins[0], plus), plus);
  atomics.critical([&] { table[2] += 1; });
  table[3] = votive::Array<votive::Pair<int, float>, 2>{}.at(count).second;
}

using Nearest = votive::AlignedPair<float, int>;
using Wide = votive::AlignedPair<double, double>;

extern "C" __global__ void anywhere(Nearest* nearest, Wide* wide, votive::Mutex<>* mutexes) {
  votive::AtomicRef<Nearest>(*nearest).fetchMin({1, 2});
  votive::LockedRef<Wide>(wide[0], mutexes[0]).fetchMax({3, 4});
  votive::critical(mutexes[0], mutexes[1], [&] { wide[0].first += 1; });

  const auto least = [](Wide a, Wide b) { return b < a ? b : a; };
  const votive::Accumulator<Wide, decltype(least)> all({wide + 1, 9}, least, {9, 9}, {mutexes, 2});
  using Cache = votive::BlockAccumulator<Wide, decltype(least), 4>;
  __shared__ Cache::TempStorage storage;
  const Cache cache(storage, all);
  cache.add(threadIdx.x, {5, 6});
  cache.flush();
}

extern "C" __global__ void spread(void* memory) {
  votive::GridJobView<int> pool(memory, 1000, votive::JobOrder::oldestFirst);
  pool.spawn(9);
  pool.run([&](int job) { if (job > 0) pool.spawn(job - 1); });
}

extern "C" __global__ void collect(int* values) {
  __shared__ votive::BlockQueue<int, 64> queue;
  __shared__ votive::BlockPriorityQueue<int, 8> best;
  __shared__ votive::JobPool<int, 64> pool;
  queue.init();
  best.init();
  pool.init();
  pool.spawn(values[0]);
  pool.run([&](int job) { queue.tryPush(job); });
  best.pushKeepingBest(values[1], queue.pop(values[2]));
  best.copyTo({values, best.keepBest(4)});
}

extern "C" __global__ void slopes(votive::PitchedSpan<const float, 2> in,
                                  votive::PitchedSpan<float, 2> out) {
  using Tile = votive::TileLoader<float, 2, votive::Radius<1>>;
  __shared__ Tile::TempStorage storage;
  const Tile tile(storage);
  const votive::Point<2> origin{blockIdx.x * Tile::kWidth, blockIdx.y * Tile::kHeight};
  tile.load(in, origin, votive::border::mirror);
  out(origin.x, origin.y) = tile(1, 0) - tile(-1, 0);
}

struct Rgb {
  unsigned char r, g, b;
};

extern "C" __global__ void shift(votive::PitchedSpan<Rgb, 3> grid) {
  using Tile = votive::TileLoader<Rgb, 3, votive::Radius<2, 0, 1>, votive::TileShape<16, 4, 2>>;
  const Tile tile(*votive::dynamicShared<Tile::TempStorage>());
  tile.start(grid.subspan({0, 0, 0}, {9, 9, 9}), {0, 0, 0}, votive::border::constant(Rgb{}));
  tile.wait();
  tile.store(grid, {16, 0, 0});
})";

constexpr const char* kConversions = R"(
#include <cuda/std/span>
#include <votive/core/mdspan.cuh>

extern "C" __global__ void convert(cuda::std::span<float> cells, int width, long long stride) {
  using Image = votive::PitchedSpan<float, 2>;
  const auto matrix = votive::toMdspan(Image::fromStrides(cells.data(), {2, width}, {stride, 1}));
  const cuda::std::span<float> flat = votive::toSpan(votive::toPitchedSpan(matrix));
  Image::over(flat, {width, 2})(0, 1) = 1;
})";

// Votive's own operations use generic lambdas, which NVRTC takes only with -default-device.
constexpr const char* kSums = R"(
struct Stats {
  double sum;
  float low[2];
  votive::Pair<double, int> farthest;
};

extern "C" __global__ void scatter(Stats* stats, void* memory, float* totals) {
  using namespace votive;
  const Accumulator merged(Span(stats, 9), Fields<Sum, Min, ArgMax>{});
  merged.add(threadIdx.x, identityOf<Stats>(Fields<Sum, Min, ArgMax>{}));

  const ScatterView<float, ExactSum> sums(memory, 9);
  const BlockAccumulator<float, ExactSum> cache(dynamicShared<char>(), 4096, sums);
  cache.add(threadIdx.x, warpCombineByKey(1, 2.0F, Sum{}).total);
  cache.flush();
  totals[0] = sums.total(3) + ScatterView<float, FixedSum>(memory, 9, FixedSum(1)).total(3);
}

struct Cell {
  float x;
  int y;
};

extern "C" __global__ void group(void* memory, float* totals) {
  using namespace votive;
  const GroupView<Cell, float, Sum> cells(memory, 9);
  const BlockAccumulator<float, Sum, kDynamicSlots, Cell> cache(dynamicShared<char>(), 4096, cells);
  if (!cells.find({1, 2}, totals[0])) cache.add({totals[1], 2}, 3);
  cache.flush();
}
)";

void expectToCompile(const std::string& source, std::vector<const char*> options) {
  nvrtcProgram program = nullptr;
  ASSERT_EQ(nvrtcCreateProgram(&program, source.c_str(), "kernels.cu", 0, nullptr, nullptr),
            NVRTC_SUCCESS);
  options.insert(options.end(), {"-std=c++17", "-I" VOTIVE_INCLUDE, "-I" TOOLKIT_INCLUDE,
                                 "-I" TOOLKIT_INCLUDE "/cccl"});
  const nvrtcResult result =
      nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());

  std::size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(program, log.data());
  nvrtcDestroyProgram(&program);
  EXPECT_EQ(result, NVRTC_SUCCESS);
  EXPECT_STREQ(log.c_str(), "");
}

TEST(Nvrtc, CompilesTheDeviceHeaders) {
  expectToCompile(std::string(kSource) + kConversions, {"-DVOTIVE_CHECKS=1"});
}

TEST(Nvrtc, CompilesThemWithTheOptionsOfCuPy) {
  expectToCompile(std::string(kSource) + kSums,
                  {"--device-as-default-execution-space", "-ftz=true"});
}

}  // namespace
