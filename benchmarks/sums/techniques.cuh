// The ways to add one number for each key: Votive's, and what a user would write in their place.
#pragma once

#include <memory>
#include <votive/algorithm.cuh>

#include "trial.cuh"
#include "turns.cuh"

namespace bench {

/// Calls `sink.add(key, value)` for every item. Each thread has four loads in flight.
template <class T, class Sink>
__device__ void addAll(const unsigned* keys, const T* values, const Sink& sink) {
  constexpr unsigned kEach = 4;
  for (unsigned first = blockIdx.x * kEach * blockDim.x; first < kItems;
       first += gridDim.x * kEach * blockDim.x) {
    unsigned key[kEach];
    T value[kEach];
    for (unsigned i = 0; i < kEach; ++i) {
      key[i] = __ldcs(keys + first + (i * blockDim.x) + threadIdx.x);
      value[i] = __ldcs(values + first + (i * blockDim.x) + threadIdx.x);
    }
    VOTIVE_UNROLL(kEach)
    for (unsigned i = 0; i < kEach; ++i) sink.add(key[i], value[i]);
  }
}

template <class T, class Sink>
__global__ void __launch_bounds__(kThreads)
    addItems(const unsigned* keys, const T* values, Sink sink) {
  addAll(keys, values, sink);
}

template <class T>
struct PlainSink {
  T* table;
  unsigned copies = 1;

  __device__ void add(unsigned key, T value) const {
    atomicAdd(table + (key * copies) + (threadIdx.x & (copies - 1)), value);
  }
};

/// A thread for each number, so that the numbers of a row go to neighbouring lanes.
template <class T, unsigned Width>
__global__ void addNumbers(const unsigned* keys, const T* values, unsigned count, T* table) {
  const unsigned i = (blockIdx.x * kThreads) + threadIdx.x;
  if (i < count)
    atomicAdd(table + (std::size_t{keys[i / Width]} * Width) + (i % Width), __ldcs(values + i));
}

template <class T, unsigned Width = 1>
struct AtomicAdd : SumTrial<T> {
  static constexpr const char* kName = "atomicAdd";

  explicit AtomicAdd(Load load) : SumTrial<T>(load) { this->allowRounding(); }

  void run() const {
    this->clear();
    const auto count = static_cast<unsigned>(this->values.size());
    addNumbers<T, Width><<<(count + kThreads - 1) / kThreads, kThreads>>>(
        this->keys.data(), this->values.data(), count, this->table.data());
  }
};

template <class T>
struct AtomicAddInLoop : AtomicAdd<T> {
  static constexpr const char* kName = "atomicAdd, grid-stride";
  using AtomicAdd<T>::AtomicAdd;

  void run() const {
    this->clear();
    votive::launch(fullGrid(), addItems<T, PlainSink<T>>, this->keys.data(), this->values.data(),
                   PlainSink<T>{this->table.data()});
  }
};

template <class T>
using Atomics = BestOf<AtomicAdd<T>, AtomicAddInLoop<T>>;

struct Accumulator : SumTrial<float> {
  static constexpr const char* kName = "Accumulator";
  using SumTrial::SumTrial;

  void run() const {
    clear();
    const votive::Accumulator sums(table, votive::Sum{});
    votive::launch(fullGrid(), addItems<float, votive::Accumulator<float, votive::Sum>>,
                   keys.data(), values.data(), sums);
  }
};

template <class Op>
Op operation() {
  if constexpr (std::is_same_v<Op, votive::FixedSum>) {
    return votive::FixedSum(0x1p-35);  // which holds every item as it is
  } else {
    return {};
  }
}

template <class Op>
constexpr const char* nameFor(const char* sum, const char* exact, const char* fixed) {
  return std::is_same_v<Op, votive::ExactSum>   ? exact
         : std::is_same_v<Op, votive::FixedSum> ? fixed
                                                : sum;
}

template <class T, class Op>
struct ScatterTable : SumTrial<T> {
  static constexpr const char* kName =
      nameFor<Op>("ScatterTable", "ScatterTable with ExactSum", "ScatterTable with FixedSum");
  using SumTrial<T>::SumTrial;

  votive::ScatterTable<T, Op> sums{this->load.keys, operation<Op>()};

  void run() {
    sums.clear();
    votive::launch(fullGrid(), addItems<T, votive::ScatterView<T, Op>>, this->keys.data(),
                   this->values.data(), sums.view());
    this->table = sums.totals();
  }
};

constexpr unsigned kCacheThreads = 1024;

template <class T, class Op>
__global__ void __launch_bounds__(kCacheThreads, 2)
    addThroughCache(const unsigned* keys, const T* values, votive::ScatterView<T, Op> table,
                    unsigned bytes) {
  const votive::BlockAccumulator<T, Op> cache(votive::dynamicShared<char>(), bytes, table);
  addAll(keys, values, cache);
  cache.flush();
}

template <class T, class Op>
struct Cached : ScatterTable<T, Op> {
  static constexpr const char* kName =
      nameFor<Op>("BlockAccumulator", "BlockAccumulator with ExactSum", "");
  using ScatterTable<T, Op>::ScatterTable;

  void run() {
    constexpr auto kBytes = static_cast<unsigned>(
        std::max<std::size_t>(32 << 10, votive::BlockAccumulator<T, Op>::bytesFor(4096)));
    this->sums.clear();
    votive::launch(fullGrid(kCacheThreads, kBytes), addThroughCache<T, Op>, this->keys.data(),
                   this->values.data(), this->sums.view(), kBytes);
    this->table = this->sums.totals();
  }
};

constexpr std::size_t kSmallSharedBytes = 99 << 10;

template <class T, class Op, bool Held = false>
struct CombineByKey : SumTrial<T> {
  static constexpr const char* kName =
      Held ? "combineByKey in 99 KiB"
           : nameFor<Op>("combineByKey", "combineByKey with ExactSum", "");
  using SumTrial<T>::SumTrial;

  void run() const {
    this->clear();
    votive::CombineOptions options;
    if (Held) options.sharedBytes = kSmallSharedBytes;
    votive::combineByKey(this->keys, this->values, this->table, Op{}, options);
  }
};

/// Only the first call is checked, since few items go to a table that is not cleared.
template <class Trial>
Technique repeating(Load load) {
  const auto make = [load] {
    const auto trial = std::make_shared<Trial>(load);
    trial->run();
    const std::size_t numbers = trial->values.size();
    return Repeated{[trial] { trial->run(); }, [right = trial->right()] { return right; },
                    std::clamp<std::size_t>(kItems / 4 / numbers, 8, 64), numbers};
  };
  return {Trial::kName, make};
}

/// For calls that take little longer than a launch.
template <class Subject, class Peer>
void compareFewItems(const std::string& work, Load load) {
  compareInTurns(work + ", " + load.name(), {repeating<Subject>(load), repeating<Peer>(load)},
                 1 / 1.3);
}

}  // namespace bench
