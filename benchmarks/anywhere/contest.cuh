// What the keyed trials of this program share.
#pragma once

#include <array>

#include "items.cuh"
#include "keyed_contest.cuh"

namespace bench {

constexpr std::array<unsigned, 4> kKeyCounts{1, 64, 4096, 1U << 20};

/// Calls `add(column, keys, law)` for each size of table and each law.
template <class Add>
void forEachColumn(Add add) {
  for (const Law law : {Law::uniform, Law::zipf}) {
    for (std::size_t column = law == Law::zipf ? 1 : 0; column < kKeyCounts.size(); ++column) {
      add(column, kKeyCounts[column], law);
    }
  }
}

// An atomic for each field, so the element does not change as one.

constexpr const char* kFieldAtomics = "hardware atomics";

__device__ inline void mergeFields(Mean::State& state, Mean::State value) {
  atomicAdd(&state.sum, value.sum);
  atomicAdd(&state.count, value.count);
}

/// No sample is negative, so the floats order as integers do.
__device__ inline void mergeFields(Stats::State& state, Stats::State value) {
  atomicAdd(&state.sum, value.sum);
  atomicAdd(&state.squares, value.squares);
  atomicMin(reinterpret_cast<int*>(&state.low), __float_as_int(value.low));
  atomicMax(reinterpret_cast<int*>(&state.high), __float_as_int(value.high));
  atomicAdd(&state.count, value.count);
}

void addHostCallBenchmarks();

}  // namespace bench
