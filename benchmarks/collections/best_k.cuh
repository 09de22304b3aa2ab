// Each block finds the greatest 32 of its 65536 random keys in global memory, in order.
#pragma once

#include <cub/block/block_radix_sort.cuh>

#include "contest.cuh"

namespace bench::best_k {

constexpr unsigned kBest = 32;
constexpr unsigned kKeysPerBlock = 65536;

__host__ __device__ inline unsigned digestOf(unsigned key, unsigned place) {
  return mix(mix(key) + place);
}

struct Keys {
  votive::DeviceArray<unsigned> onDevice;
  Reference reference;

  Keys() {
    const votive::HostArray<unsigned> keys(std::size_t{fullGrid()} * kKeysPerBlock);
    for (unsigned i = 0; i < keys.size(); ++i) keys[i] = mix(i);
    onDevice = keys;
    reference = referenceOf([&](unsigned block, unsigned& digest) {
      unsigned* const first = &keys[block * kKeysPerBlock];
      std::partial_sort(first, first + kBest, first + kKeysPerBlock, std::greater<>());
      for (unsigned place = 0; place < kBest; ++place) digest += digestOf(first[place], place);
      return kKeysPerBlock;
    });
  }
};

inline DigestTrial trialOf(void (*kernel)(unsigned*, const unsigned*)) {
  static const Keys kKeys;
  return {kKeys.reference, kernel, kKeys.onDevice.data()};
}

/// Loads several keys ahead of the calls, as the sort does.
static __global__ void __launch_bounds__(kThreads, kResidentBlocks)
    keepBest(unsigned* digests, const unsigned* keys) {
  __shared__ votive::BlockPriorityQueue<unsigned, kBest> best;
  best.init();
  const auto* vectors = reinterpret_cast<const uint4*>(keys + (blockIdx.x * kKeysPerBlock));
  uint4 next = vectors[threadIdx.x];
  for (unsigned ahead = kThreads; ahead <= kKeysPerBlock / 4; ahead += kThreads) {
    const uint4 four = next;
    if (ahead < kKeysPerBlock / 4) next = vectors[ahead + threadIdx.x];
    best.pushKeepingBest(four.x);
    best.pushKeepingBest(four.y);
    best.pushKeepingBest(four.z);
    best.pushKeepingBest(four.w);
  }
  addToDigest(digests, threadIdx.x < kBest ? digestOf(best[threadIdx.x], threadIdx.x) : 0);
}

struct KeepingBest {
  static constexpr const char* kName = "pushKeepingBest";

  static DigestTrial trial() { return trialOf(keepBest); }
};

/// Sorts a tile, leaves its best in place, and refills the rest. Only `Resident` blocks share a
/// multiprocessor, so that the tile fits in registers.
template <unsigned KeysPerThread, int RadixBits, int Resident>
__global__ void __launch_bounds__(kThreads, Resident)
    sortTiles(unsigned* digests, const unsigned* keys) {
  using Sort = cub::BlockRadixSort<unsigned, kThreads, KeysPerThread, cub::NullType, RadixBits>;
  __shared__ typename Sort::TempStorage storage;
  keys += blockIdx.x * kKeysPerBlock;
  unsigned tile[KeysPerThread] = {};
  for (unsigned first = 0; first < kKeysPerBlock; first += (KeysPerThread * kThreads) - kBest) {
    VOTIVE_UNROLL(KeysPerThread)
    for (unsigned i = 0; i < KeysPerThread; ++i) {
      const unsigned place = (i * kThreads) + threadIdx.x;
      const unsigned index = first + place - kBest;
      if (place >= kBest) tile[i] = index < kKeysPerBlock ? keys[index] : 0;
    }
    Sort(storage).SortDescendingBlockedToStriped(tile);
    __syncthreads();
  }
  addToDigest(digests, threadIdx.x < kBest ? digestOf(tile[0], threadIdx.x) : 0);
}

template <unsigned KeysPerThread, int RadixBits, int Resident>
struct RadixSort {
  static inline const std::string kName = "BlockRadixSort, " + std::to_string(KeysPerThread) +
                                          " keys, " + std::to_string(RadixBits) + " bits";

  static DigestTrial trial() { return trialOf(sortTiles<KeysPerThread, RadixBits, Resident>); }
};

inline void add() {
  compare<KeepingBest>("best 32 of 65536",
                       BestOf<RadixSort<11, 4, 4>, RadixSort<15, 5, 3>, RadixSort<26, 6, 2>>{}, 3);
}

}  // namespace bench::best_k
