// A type that overloads `&` and `,`, in a namespace with functions named like Votive's own, goes
// through every public template. `.ci/lookup` finds the calls that such a namespace could take.
#include <vector>
#include <votive/algorithm.cuh>

#include "support/device_test.cuh"

namespace hostile {

template <class Number>
struct alignas(2 * sizeof(Number)) Tally {
  Number count, sum;
};

template <class Number>
__host__ __device__ bool operator<(Tally<Number> a, Tally<Number> b) {
  return a.sum < b.sum;
}

template <class Number>
__host__ __device__ bool operator==(Tally<Number> a, Tally<Number> b) {
  return a.count == b.count && a.sum == b.sum;
}

struct Add {
  template <class T>
  __host__ __device__ T operator()(T a, T b) const {
    return {a.count + b.count, a.sum + b.sum};
  }
};

struct Left {
  template <class Window>
  __device__ auto operator()(Window at) const {
    return at(-1, 0);
  }
};

template <class T>
struct Items {
  __device__ T operator()(std::size_t /*item*/) const { return {1, 2}; }
};

template <class T>
void operator&(T&&) = delete;

template <class A, class B>
void operator,(A&&, B&&) = delete;

#define HIJACK(name)      \
  template <class... Any> \
  void name(Any&&...) = delete;

HIJACK(addressof)
HIJACK(applyStep)
HIJACK(bitCast)
HIJACK(fieldOf)
HIJACK(launch)
HIJACK(memcpy)
HIJACK(overwrite)
HIJACK(shareWithBlock)
HIJACK(shuffle)
HIJACK(spanOf)
HIJACK(startKernel)
HIJACK(swap)

#undef HIJACK

}  // namespace hostile

namespace test {
namespace {

constexpr int kThreads = 64;

/// The one fits an atomic instruction on every chip, and the other on none before sm_90.
using Narrow = hostile::Tally<int>;
using Wide = hostile::Tally<long long>;

template <class T>
class Hostile : public DeviceTest {
 protected:
  /// GoogleTest itself would not bear the type, so it gets only the numbers.
  static void expectEach(const DeviceArray<T>& array, int count, int sum) {
    for (std::size_t i = 0; i < array.size(); ++i) {
      EXPECT_EQ(array.getToHost(i).count, count) << i;
      EXPECT_EQ(array.getToHost(i).sum, sum) << i;
    }
  }
};

using Tallies = ::testing::Types<Narrow, Wide>;
TYPED_TEST_SUITE(Hostile, Tallies, );

template <class T>
__global__ void useBlockAtomics(votive::Span<T> out) {
  __shared__ votive::BlockAtomics<>::TempStorage scratch;
  const votive::BlockAtomics<> atomics(scratch);
  const hostile::Add add;
  const T item{1, 2};
  votive::blockFill(out, T{0, 0});
  atomics.critical([&] { return out[0] = add(out[0], item); });
  atomics.criticalByKey(1, [&] { return out[1] = add(out[1], item); });
  atomics.criticalByKeys(2, 3, [&] { return out[2] = add(out[2], item); });
  atomics.update(out[3], item, add);
  atomics.fetchUpdate(out[4], item, add);
  atomics.updateByKey(out, 5, item, add);
  atomics.fetchUpdateByKey(out, 6, item, add);
  atomics.combine(out[7], item, add);
  atomics.combineByKey(out, 8, item, add);
}

TYPED_TEST(Hostile, InBlockAtomics) {
  const DeviceArray<TypeParam> out(9);
  votive::launch({1, kThreads}, useBlockAtomics<TypeParam>, out);
  this->expectEach(out, kThreads, 2 * kThreads);
}

template <class T, class Reference>
__device__ void addThrough(Reference reference) {
  T expected{-1, -1};
  reference.compareExchange(expected, expected);
  reference.fetchMax(T{-1, -1});
  reference.update([](T old) { return hostile::Add{}(old, T{1, 2}); });
}

template <class T>
__global__ void useAnywhereAtomics(votive::Span<T> out, votive::Span<votive::Mutex<>> locks) {
  const hostile::Add add;
  const T item{1, 2};
  locks[0].critical([&] { return out[0] = add(out[0], item); });
  votive::critical(locks[0], locks[1], [&] { return out[1] = add(out[1], item); });
  test::addThrough<T>(votive::LockedRef<T>(out[2], locks[2]));
  if constexpr (sizeof(T) <= 8) {
    test::addThrough<T>(votive::AtomicRef<T>(out[3]));
    votive::scoped::compareAndSwap<votive::Order::relaxed>(out.data() + 3, T{-1, -1}, item);
    votive::scoped::load<votive::Order::relaxed>(out.data() + 3);
  } else {
    test::addThrough<T>(votive::LockedRef<T>(out[3], locks[2]));
  }

  const votive::Accumulator<T, hostile::Add> table(out, add, T{0, 0}, locks);
  table.add(4, item);
  votive::Accumulator<T, votive::Sum>(out, {}).add(5, item);
  const auto warp = votive::warpCombineByKey(6, item, add);
  if (warp.leads) table.add(6, warp.total);

  using Cache = votive::BlockAccumulator<T, hostile::Add, 8>;
  __shared__ typename Cache::TempStorage storage;
  const Cache cache(storage, table);
  cache.add(7, item);
  cache.flush();
}

TYPED_TEST(Hostile, InAnywhereAtomics) {
  const DeviceArray<TypeParam> out(8);
  votive::launch({1, kThreads}, useAnywhereAtomics<TypeParam>, out,
                 DeviceArray<votive::Mutex<>>(3));
  this->expectEach(out, kThreads, 2 * kThreads);
}

template <class T, class Collection>
__device__ T passThrough(Collection& collection, T value) {
  collection.init();
  collection.push(value);
  collection.pop(value);
  collection.tryPush(value);
  collection.tryPop(value);
  return value;
}

template <class T>
__global__ void useCollections(votive::Span<T> out) {
  __shared__ votive::BlockStack<T, kThreads> stack;
  __shared__ votive::BlockQueue<T, kThreads> queue;
  __shared__ votive::BlockPriorityQueue<T, kThreads> best;
  __shared__ votive::JobPool<T, kThreads> pool;
  const votive::Array<votive::Pair<T, votive::AlignedPair<T, T>>, 1> nested({{1, 2}, {}});
  const T value =
      test::passThrough(stack, test::passThrough(queue, test::passThrough(best, nested[0].first)));

  pool.init();
  pool.spawn(value);
  pool.run([&](T job) { best.tryPush(job); });
  best.pushKeepingBest(T{0, 0});
  best.prune([](T job) { return job.count == 0; });
  best.copyTo(out);
}

TYPED_TEST(Hostile, InCollections) {
  const DeviceArray<TypeParam> out(kThreads);
  votive::launch({1, kThreads}, useCollections<TypeParam>, out);
  this->expectEach(out, 1, 2);
}

template <class T>
__global__ void takeJobs(votive::GridJobView<T> pool, votive::Span<T> out) {
  pool.run([&](T job) { votive::detail::overwrite(out[0], job); });
}

TYPED_TEST(Hostile, InAGridJobPool) {
  const DeviceArray<TypeParam> out(1);
  const votive::GridJobPool<TypeParam> pool(1);
  pool.spawn(TypeParam{1, 2});
  votive::launch({2, kThreads}, takeJobs<TypeParam>, pool.view(), out);
  this->expectEach(out, 1, 2);
}

template <class T>
__global__ void copyTile(votive::PitchedSpan<const T, 2> in, votive::PitchedSpan<T, 2> out,
                         T beyond) {
  using Tile = votive::TileLoader<T, 2, votive::Radius<1>, votive::TileShape<16, 4>>;
  __shared__ typename Tile::TempStorage storage;
  const Tile tile(storage);
  tile.load(in, {0, 0}, votive::border::constant(beyond));
  tile.store(out, {0, 0});
}

TYPED_TEST(Hostile, InTilesArraysAndViews) {
  using T = TypeParam;
  using Grid = votive::PitchedSpan<T, 2>;
  const T cells[4] = {{1, 2}, {1, 2}, {1, 2}, {1, 2}};
  const votive::ArrayView<T> view(4);
  const DeviceArray<T> in(cells);
  const DeviceArray<T> out(4);
  votive::stencil(Grid::over(in, {2, 2}), Grid::over(view.deviceWrite(), {2, 2}), votive::radius<1>,
                  votive::border::constant(cells[0]), hostile::Left{});
  votive::launch({1, kThreads}, copyTile<T>, Grid::over(view.deviceReadWrite(), {2, 2}),
                 Grid::over(out, {2, 2}), cells[0]);
  this->expectEach(out, 1, 2);
  EXPECT_EQ(view.hostRead()[3].sum, 2);
}

template <class T>
__global__ void addToTable(votive::ScatterView<T, hostile::Add> table) {
  table.add(0, T{1, 2});
}

TYPED_TEST(Hostile, InSumsByKey) {
  using T = TypeParam;
  const DeviceArray<int> keys(kThreads);
  const DeviceArray<T> out(1);
  const auto values = votive::generated(kThreads, hostile::Items<T>{});
  for (const bool deterministic : {false, true}) {
    votive::combineByKey(keys, values, out, hostile::Add{}, T{0, 0}, {nullptr, deterministic});
  }
  votive::combineByKey(keys, values, out, votive::Sum{});

  const votive::ScatterTable<T, hostile::Add> table(1, {}, T{0, 0});
  votive::launch({1, kThreads}, addToTable<T>, table.view());
  table.combineInto(out);
  this->expectEach(out, 4 * kThreads, 8 * kThreads);
}

/// Votive has an internal function of this name, which takes any arguments.
template <class A, class B>
int maxOf(A /*a*/, B /*b*/) {
  return -1;
}

TEST(OwnFunctions, MeetNoneOfTheInternalOnes) {
  EXPECT_EQ(maxOf(votive::Pair(1, 2), votive::Pair(1, 2)), -1);
  EXPECT_EQ(maxOf(votive::Point<1>(1), votive::Point<1>(1)), -1);
  const auto expectOwn = [](auto* pointer) { EXPECT_EQ(maxOf(pointer, pointer), -1); };
  expectOwn(static_cast<votive::BlockQueue<int, 8>*>(nullptr));
  expectOwn(static_cast<votive::AtomicRef<int>*>(nullptr));
}

}  // namespace

struct Larger {
  __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};

}  // namespace test

template class votive::Accumulator<int, test::Larger>;
