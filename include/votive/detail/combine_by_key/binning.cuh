// Moves a batch of items so that those of one bin lie together, in any order.
//
// A rule says which keys it `has`, and `admits` them or deals with them. A key is `staged` in
// shared memory, where the rule finds the `binOf` it, and is `stored` in its bin in a form that may
// be shorter.
#pragma once

#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/combine_by_key/counters.cuh>
#include <votive/detail/combine_by_key/inputs.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/dispatch/scratch.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr unsigned kMostBins = 1024;

template <class Key, class T>
struct Bins {
  unsigned count;

  // For each bin.
  unsigned* sizes;   ///< zero between batches
  unsigned* ends;    ///< of the items that it has been given so far
  unsigned* starts;  ///< and after the last, the number of all items

  // For each item that the rule has.
  Key* keys;
  T* values;
};

/// The items that a block of histogramBins takes at a time.
inline constexpr unsigned kHistogramTile = 8 * kMostBins;

/// For blocks of kMostBins threads.
template <class Keys, class Rule>
__global__ void __launch_bounds__(kMostBins)
    histogramBins(Keys keys, unsigned count, Rule rule, unsigned* binSizes) {
  constexpr unsigned kInFlight = kHistogramTile / kMostBins;
  __shared__ unsigned sizes[kMostBins];
  sizes[threadIdx.x] = 0;
  syncBlock();
  for (unsigned item = (blockIdx.x * kHistogramTile) + threadIdx.x; item < count;
       item += gridDim.x * kHistogramTile) {
    using Key = stl::decay_t<decltype(keys[0])>;
    Bits<sizeof(Key)> loaded[kInFlight];
    VOTIVE_UNROLL(kInFlight)
    for (unsigned i = 0; i < kInFlight; ++i)
      loaded[i] = detail::bitsAt<Key>(keys, minOf(item + (i * kMostBins), count - 1));
    VOTIVE_UNROLL(kInFlight)
    for (unsigned i = 0; i < kInFlight; ++i) {
      const auto key = detail::bitCast<Key>(loaded[i]);
      if (item + (i * kMostBins) < count && rule.has(key))
        detail::fetchAddCounter<Scope::block>(sizes[rule.binOf(rule.staged(key))], 1);
    }
  }
  syncBlock();
  if (const unsigned size = sizes[threadIdx.x])
    detail::fetchAddCounter<Scope::device>(binSizes[threadIdx.x], size);
}

/// For one block with a thread for each bin. Leaves the bins empty, and one after another.
template <class Key, class T>
__global__ void __launch_bounds__(kMostBins) scanBins(Bins<Key, T> bins) {
  __shared__ unsigned sizes[kMostBins];
  const unsigned bin = threadIdx.x;
  sizes[bin] = bins.sizes[bin];
  bins.sizes[bin] = 0;
  syncBlock();
  unsigned start = 0;
  for (unsigned earlier = 0; earlier < bin; ++earlier) start += sizes[earlier];
  bins.starts[bin] = bins.ends[bin] = start;
  if (bin == bins.count - 1) bins.starts[bins.count] = start + sizes[bin];
}

/// A block's items, grouped by bin in shared memory so that each group goes out in whole sectors.
template <class Key, class T>
struct BinningTile {
  static constexpr unsigned kMostThreads = 512;
  static constexpr unsigned kEach = minOf(128 / (sizeof(T) + maxOf(sizeof(Key), 4) - 4), 8);

  struct Groups {
    unsigned starts[kMostBins];  ///< of each bin's group here; at first, its size
    unsigned shifts[kMostBins];  ///< from an item's place here to that in its bin
    unsigned size;
  };

  // The values follow the groups, and the keys follow those.
  static constexpr std::size_t kValuesOffset = roundUp(sizeof(Groups), kVectorBytes);

  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(unsigned threads,
                                                           std::size_t eachKey = sizeof(Key)) {
    return kValuesOffset + (kEach * threads * (sizeof(T) + eachKey));
  }
};

/// A block for each tile. Of the kernels here, only this one deals with keys that the rule lacks.
template <class Keys, class Values, class Rule, class T>
__global__ void __launch_bounds__((BinningTile<typename Rule::Staged, T>::kMostThreads), 2)
    scatterToBins(Keys allKeys, Values allValues, unsigned count, Rule rule,
                  Bins<typename Rule::Stored, T> bins) {
  using Staged = typename Rule::Staged;
  using Tile = BinningTile<Staged, T>;
  constexpr unsigned kNotTaken = ~0U;
  const unsigned threads = blockDim.x;
  auto& tile = *dynamicShared<typename Tile::Groups>();
  auto* const tileValues = votive::dynamicShared<Bits<sizeof(T)>>(Tile::kValuesOffset);
  auto* const tileKeys = votive::dynamicShared<Staged>(Tile::bytesFor(threads, 0));
  const unsigned first = (blockIdx.x * Tile::kEach * threads) + threadIdx.x;

  using Key = stl::decay_t<decltype(allKeys[0])>;
  Bits<sizeof(Key)> loaded[Tile::kEach];
  Bits<sizeof(T)> values[Tile::kEach];
  VOTIVE_UNROLL(Tile::kEach)
  for (unsigned i = 0; i < Tile::kEach; ++i)
    loaded[i] = detail::bitsAt<Key>(allKeys, minOf(first + (i * threads), count - 1));
  VOTIVE_UNROLL(Tile::kEach)
  for (unsigned i = 0; i < Tile::kEach; ++i)
    values[i] = detail::bitsAt<T>(allValues, minOf(first + (i * threads), count - 1));

  for (unsigned bin = threadIdx.x; bin < bins.count; bin += threads) tile.starts[bin] = 0;
  if (threadIdx.x == 0) tile.size = 0;
  syncBlock();

  Staged keys[Tile::kEach];
  unsigned ranks[Tile::kEach];
  VOTIVE_UNROLL(Tile::kEach)
  for (unsigned i = 0; i < Tile::kEach; ++i) {
    const auto key = detail::bitCast<Key>(loaded[i]);
    keys[i] = rule.staged(key);
    ranks[i] = first + (i * threads) < count && rule.admits(key)
                   ? detail::fetchAddCounter<Scope::block>(tile.starts[rule.binOf(keys[i])], 1)
                   : kNotTaken;
  }
  syncBlock();

  for (unsigned bin = threadIdx.x; bin < bins.count; bin += threads) {
    const unsigned size = tile.starts[bin];
    if (size == 0) continue;
    const unsigned inBin = detail::fetchAddCounter<Scope::device>(bins.ends[bin], size);
    tile.starts[bin] = detail::fetchAddCounter<Scope::block>(tile.size, size);
    tile.shifts[bin] = inBin - tile.starts[bin];
  }
  syncBlock();

  VOTIVE_UNROLL(Tile::kEach)
  for (unsigned i = 0; i < Tile::kEach; ++i) {
    if (ranks[i] == kNotTaken) continue;
    const unsigned place = tile.starts[rule.binOf(keys[i])] + ranks[i];
    tileKeys[place] = keys[i];
    tileValues[place] = values[i];
  }
  syncBlock();

  // A warp's store is of neighbouring words, even where a value has several.
  using Word = Bits<alignof(Bits<sizeof(T)>)>;
  constexpr unsigned kWords = sizeof(T) / sizeof(Word);
  const auto* const from = reinterpret_cast<const Word*>(tileValues);
  auto* const to = reinterpret_cast<Word*>(bins.values);
  const unsigned words = tile.size * kWords;
  VOTIVE_UNROLL(4)
  for (unsigned word = threadIdx.x; word < words; word += threads) {
    const Staged key = tileKeys[word / kWords];
    const unsigned place = (word / kWords) + tile.shifts[rule.binOf(key)];
    to[(place * kWords) + (word % kWords)] = from[word];
    if (word % kWords == 0) bins.keys[place] = rule.stored(key);
  }
}

/// The memory for one batch at a time.
template <class Key, class T>
class BinScratch {
 public:
  /// Of equal batches that take at most `batchBytes` each.
  static std::size_t batchSize(std::size_t items, std::size_t batchBytes) {
    const std::size_t batches = ceilDiv(items, batchBytes / (sizeof(Key) + sizeof(T)));
    return roundUp(ceilDiv(items, batches), kWarpLanes);
  }

  BinScratch(const char* call, std::size_t items, cudaStream_t stream)
      : counters_(call, (3 * kMostBins) + 1, stream),
        keys_(call, items, stream),
        values_(call, items, stream) {
    detail::zeroOnStream(call, counters_.data(), kMostBins * sizeof(unsigned), stream);
  }

  Bins<Key, T> bins(unsigned count) const {
    unsigned* const sizes = counters_.data();
    return {count, sizes, sizes + kMostBins, sizes + (2 * kMostBins), keys_.data(), values_.data()};
  }

 private:
  Scratch<unsigned> counters_;
  Scratch<Key> keys_;
  Scratch<T> values_;
};

template <class Keys, class Values, class Rule, class T>
void moveToBins(const char* call, const Keys& keys, const Values& values, std::size_t items,
                const Rule& rule, const Bins<typename Rule::Stored, T>& bins,
                std::size_t sharedBytes, cudaStream_t stream) {
  using Tile = BinningTile<typename Rule::Staged, T>;
  const auto count = static_cast<unsigned>(items);
  votive::launch(
      {minOf(ceilDiv(count, kHistogramTile), 2 * multiprocessors(call)), kMostBins, 0, stream},
      histogramBins<Keys, Rule>, keys, count, rule, bins.sizes);
  votive::launch({1, bins.count, 0, stream}, scanBins<typename Rule::Stored, T>, bins);
  unsigned threads = Tile::kMostThreads;
  while (Tile::bytesFor(threads) > sharedBytes) threads /= 2;
  votive::launch(
      {detail::ceilDiv(count, Tile::kEach * threads), threads, Tile::bytesFor(threads), stream},
      scatterToBins<Keys, Values, Rule, T>, keys, values, count, rule, bins);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
