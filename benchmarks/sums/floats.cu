// One float for each item, under Sum.
#include <cub/device/device_histogram.cuh>

#include "techniques.cuh"

namespace bench {
namespace {

using Combine = CombineByKey<float, votive::Sum>;
using Scatter = ScatterTable<float, votive::Sum>;

constexpr unsigned kHandSlots = 4096;

/// What an expert would write for a small table. Without `values`, it counts.
template <class T>
__global__ void __launch_bounds__(kCacheThreads)
    privatize(const uint4* keys, const float4* values, T* table, unsigned size, unsigned copies) {
  __shared__ T slots[kHandSlots];
  for (unsigned i = threadIdx.x; i < kHandSlots; i += kCacheThreads) slots[i] = 0;
  __syncthreads();
  const PlainSink<T> sink{slots, copies};
  for (unsigned i = (blockIdx.x * kCacheThreads) + threadIdx.x; i < kItems / 4;
       i += gridDim.x * kCacheThreads) {
    const uint4 key = keys[i];
    const float4 value = std::is_same_v<T, float> ? values[i] : float4{1, 1, 1, 1};
    sink.add(key.x, T(value.x));
    sink.add(key.y, T(value.y));
    sink.add(key.z, T(value.z));
    sink.add(key.w, T(value.w));
  }
  __syncthreads();
  for (unsigned key = threadIdx.x; key < size; key += kCacheThreads) {
    T sum = 0;
    for (unsigned copy = 0; copy < copies; ++copy)
      sum += slots[(key * copies) + ((copy + key) & (copies - 1))];
    atomicAdd(table + key, sum);
  }
}

template <class T>
struct ByHand : SumTrial<T> {
  static constexpr const char* kName = "shared memory by hand";
  using SumTrial<T>::SumTrial;

  void run() const {
    this->clear();
    votive::launch(fullGrid(kCacheThreads), privatize<T>,
                   reinterpret_cast<const uint4*>(this->keys.data()),
                   reinterpret_cast<const float4*>(this->values.data()), this->table.data(),
                   this->load.keys, std::min(32U, kHandSlots / this->load.keys));
  }
};

struct One {
  __device__ unsigned operator()(std::size_t /*item*/) const { return 1; }
};

struct Count : SumTrial<unsigned> {
  static constexpr const char* kName = "combineByKey";
  using SumTrial::SumTrial;

  void run() const {
    clear();
    votive::combineByKey(keys, votive::generated(kItems, One{}), table, votive::Sum{});
  }
};

struct CubHistogram : SumTrial<unsigned> {
  static constexpr const char* kName = "CUB DeviceHistogram";

  votive::DeviceArray<char> scratch = votive::DeviceArray<char>(count(nullptr, 0));

  using SumTrial::SumTrial;

  void run() const { count(scratch.data(), scratch.size()); }

  std::size_t count(void* work, std::size_t bytes) const {
    check(cub::DeviceHistogram::HistogramEven(work, bytes, keys.data(), table.data(),
                                              static_cast<int>(load.keys) + 1, 0U, load.keys,
                                              static_cast<int>(kItems)));
    return bytes;
  }
};

void addHeadlines() {
  constexpr double kScatter[] = {15, 1.8, 0.9, 3};
  constexpr double kCached[] = {80, 8, 0.85, 8};
  constexpr double kCombine[] = {90, 9, 1, 10};
  const Atomics<float> atomics;
  for (std::size_t i = 0; i < std::size(kHeadlines); ++i) {
    const Load load = kHeadlines[i];
    compare<Accumulator>("float", load, atomics, 0.95);
    compare<Scatter>("float", load, atomics, kScatter[i]);
    compare<Cached<float, votive::Sum>>("float", load, atomics, kCached[i]);
    compare<Combine>("float", load, atomics, kCombine[i]);
    compare<CombineByKey<float, votive::Sum, true>>("float", load, atomics, kCombine[i]);
    if (load.keys > kHandSlots) continue;
    compare<Combine>("float", load, BestOf<ByHand<float>>{}, 0.9);
    compare<Count>("count", {load.keys, load.law, 1, kItems, Spread::ones},
                   BestOf<ByHand<unsigned>, CubHistogram>{}, 0.9);
  }
}

void addSweep() {
  for (const unsigned keys : {1U, 3U, 129U, 1000U, 12289U, 16385U, 49000U, 50000U, 65537U, 300001U,
                              3000001U, 1U << 24, 1U << 26}) {
    for (const Law law :
         {Law::uniform, Law::sorted, Law::zipf, Law::equal, Law::twoHot, Law::lateHot}) {
      if (keys == 1 && law != Law::uniform) continue;
      compare<Accumulator>("sweep", {keys, law}, Atomics<float>{}, 0.9);
      compare<Scatter>("sweep", {keys, law}, Atomics<float>{}, 0.9);
      compare<Combine>("sweep", {keys, law}, Atomics<float>{}, 0.9);
    }
  }
}

void addSmallInputs() {
  for (const unsigned items : {1000U, 10000U, 40000U, 300000U, 1000000U, 2200000U, 10000000U}) {
    for (const unsigned keys : {64U, 4096U, 1U << 20}) {
      compareFewItems<Combine, AtomicAdd<float>>(std::to_string(items) + " items",
                                                 {keys, Law::uniform, 1, items});
    }
  }
}

}  // namespace

void addBenchmarks() {
  addHeadlines();
  addSweep();
  addSmallInputs();
  addWideBenchmarks();
  addRowBenchmarks();
  addExactBenchmarks();
  addOpaqueBenchmarks();
}

}  // namespace bench
