// Grouping without Votive. Both techniques get their memory beforehand.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include "trial.cuh"

namespace bench {

template <class Work>
struct Preallocated : GroupTrial<Work> {
  votive::DeviceArray<unsigned> groups = votive::DeviceArray<unsigned>(1);

  explicit Preallocated(SparseLoad given) : GroupTrial<Work>(given) {
    this->result.keys.newArray(given.dense.keys);
    this->result.totals.newArray(given.dense.keys);
  }

  bool right() const { return GroupTrial<Work>::right(groups.getToHost(0)); }
};

template <class Work>
struct MergeOf {
  template <class State>
  __host__ __device__ State operator()(State a, State b) const {
    return Work::merge(a, b);
  }
};

template <class Work>
struct SortAndReduce : Preallocated<Work> {
  static constexpr const char* kName = "CUB sort and reduce";

  votive::DeviceArray<Id> sortedKeys{this->keys.size(), votive::noInit};
  votive::DeviceArray<typename Work::State> sortedValues{this->keys.size(), votive::noInit};
  votive::DeviceArray<char> scratch;

  explicit SortAndReduce(SparseLoad given) : Preallocated<Work>(given) {
    scratch.newArray(work(), votive::noInit);
  }

  void run() const { work(); }

  /// Without scratch, only returns how much it needs.
  std::size_t work() const {
    const auto count = static_cast<int>(this->keys.size());
    std::size_t sortBytes = scratch.size();
    std::size_t reduceBytes = scratch.size();
    check(cub::DeviceRadixSort::SortPairs(scratch.data(), sortBytes, this->keys.data(),
                                          sortedKeys.data(), this->values.data(),
                                          sortedValues.data(), count));
    check(cub::DeviceReduce::ReduceByKey(scratch.data(), reduceBytes, sortedKeys.data(),
                                         this->result.keys.data(), sortedValues.data(),
                                         this->result.totals.data(), this->groups.data(),
                                         MergeOf<Work>{}, count));
    return std::max(sortBytes, reduceBytes);
  }
};

__device__ inline void addAtomically(Id& total, Id value) { atomicAdd(&total, value); }

__device__ inline void addAtomically(Mean::State& total, Mean::State value) {
  atomicAdd(&total.sum, value.sum);
  atomicAdd(&total.count, value.count);
}

/// Open addressing, where key 0 means empty.
template <class State>
struct PlainTable {
  struct Slot {
    Id key;
    State total;
  };

  Slot* slots;
  unsigned mask;

  /// False if other keys have all the slots that it `tries`.
  __device__ bool add(Id key, State value, unsigned tries = ~0U) const {
    unsigned at = mix(static_cast<unsigned>(key) + mix(static_cast<unsigned>(key >> 32)));
    for (; tries != 0; --tries, ++at) {
      Slot& slot = slots[at & mask];
      Id seen = *static_cast<volatile Id*>(&slot.key);
      if (seen == 0) seen = atomicCAS(&slot.key, 0, key);
      if (seen != 0 && seen != key) continue;
      addAtomically(slot.total, value);
      return true;
    }
    return false;
  }
};

template <unsigned Cached, class State>
__global__ void __launch_bounds__(1024)
    addToPlainTable(votive::Span<const Id> keys, const State* values, PlainTable<State> table) {
  __shared__ typename PlainTable<State>::Slot near[Cached + 1];
  for (unsigned i = threadIdx.x; i < Cached + 1; i += blockDim.x) near[i] = {};
  __syncthreads();
  for (const auto [i, active] : votive::gridStride(keys.size())) {
    if (!active) continue;
    const Id key = __ldcs(&keys[i]);
    const State value = values[i];
    if (Cached == 0 || !PlainTable<State>{near, Cached - 1}.add(key, value, 2))
      table.add(key, value);
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < Cached + 1; i += blockDim.x) {
    if (near[i].key != 0) table.add(near[i].key, near[i].total);
  }
}

template <class State>
__global__ void compactPlainTable(PlainTable<State> table, Id* keys, State* totals,
                                  unsigned* groups) {
  const auto slot = table.slots[(blockIdx.x * kThreads) + threadIdx.x];
  if (slot.key == 0) return;
  const unsigned group = atomicAdd(groups, 1);
  keys[group] = slot.key;
  totals[group] = slot.total;
}

/// It is told the number of groups, and may have `Cached` slots in shared memory.
template <class Work, unsigned Cached>
struct HandWritten : Preallocated<Work> {
  using Table = PlainTable<typename Work::State>;

  static constexpr const char* kName = Cached != 0 ? "hash table, shared first" : "hash table";

  votive::DeviceArray<typename Table::Slot> slots;

  explicit HandWritten(SparseLoad given) : Preallocated<Work>(given) {
    std::size_t count = kThreads;
    while (count < std::size_t{2} * given.dense.keys) count *= 2;
    slots.newArray(count);
  }

  void run() const {
    const Table table{slots.data(), static_cast<unsigned>(slots.size() - 1)};
    check(cudaMemsetAsync(slots.data(), 0, slots.size() * sizeof(typename Table::Slot)));
    check(cudaMemsetAsync(this->groups.data(), 0, sizeof(unsigned)));
    votive::launch(fullGrid(1024), addToPlainTable<Cached, typename Work::State>, this->keys,
                   this->values.data(), table);
    votive::launch({slots.size() / kThreads, kThreads}, compactPlainTable<typename Work::State>,
                   table, this->result.keys.data(), this->result.totals.data(),
                   this->groups.data());
  }
};

}  // namespace bench
