// Moves a batch of items so that those with keys in one range, a bin, lie together in any order.
#pragma once

#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/combine_by_key/counters.cuh>
#include <votive/detail/combine_by_key/params.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr unsigned kMostBins = 1024;

/// A key's place in its bin.
using BinKey = unsigned short;

template <class T>
struct Bins {
  unsigned count;
  unsigned bits;  ///< a bin has 2^bits keys

  // For each bin.
  unsigned* sizes;   ///< zero between batches
  unsigned* ends;    ///< of the items that it has been given so far
  unsigned* starts;  ///< and after the last, the number of all items

  // For each item that is in the table.
  BinKey* keys;
  T* values;
};

/// The items that a block of histogramBins takes at a time.
inline constexpr unsigned kHistogramTile = 8 * kMostBins;

/// For blocks of kMostBins threads.
template <class Keys, class T>
__global__ void __launch_bounds__(kMostBins)
    histogramBins(Keys keys, unsigned count, KeyRange range, Bins<T> bins) {
  constexpr unsigned kInFlight = kHistogramTile / kMostBins;
  __shared__ unsigned sizes[kMostBins];
  sizes[threadIdx.x] = 0;
  syncBlock();
  for (unsigned item = (blockIdx.x * kHistogramTile) + threadIdx.x; item < count;
       item += gridDim.x * kHistogramTile) {
    stl::decay_t<decltype(keys[0])> loaded[kInFlight];
    VOTIVE_UNROLL(kInFlight)
    for (unsigned i = 0; i < kInFlight; ++i)
      loaded[i] = keys[minOf(item + (i * kMostBins), count - 1)];
    VOTIVE_UNROLL(kInFlight)
    for (unsigned i = 0; i < kInFlight; ++i) {
      if (item + (i * kMostBins) < count && range.has(loaded[i]))
        detail::fetchAddCounter<Scope::block>(sizes[detail::indexOf(loaded[i]) >> bins.bits], 1);
    }
  }
  syncBlock();
  if (const unsigned size = sizes[threadIdx.x])
    detail::fetchAddCounter<Scope::device>(bins.sizes[threadIdx.x], size);
}

/// For one block with a thread for each bin. Leaves the bins empty, and one after another.
template <class T>
__global__ void __launch_bounds__(kMostBins) scanBins(Bins<T> bins) {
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
template <class T>
struct BinningTile {
  static constexpr unsigned kMostThreads = 512;
  static constexpr unsigned kEach = minOf(128 / sizeof(T), 8);

  struct Groups {
    unsigned starts[kMostBins];  ///< of each bin's group here; at first, its size
    unsigned shifts[kMostBins];  ///< from an item's place here to that in its bin
    unsigned size;
  };

  // The values follow the groups, and the keys follow those.
  static constexpr std::size_t kValuesOffset = roundUp(sizeof(Groups), kVectorBytes);

  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(unsigned threads,
                                                           std::size_t eachKey = sizeof(unsigned)) {
    return kValuesOffset + (kEach * threads * (sizeof(T) + eachKey));
  }
};

/// A block for each tile. Of the kernels here, only this one deals with keys outside the table.
template <class Keys, class Values, class T, class Op>
__global__ void __launch_bounds__(BinningTile<T>::kMostThreads, 2)
    scatterToBins(ReduceByKeyParams<Keys, Values, T, Op> job, Bins<T> bins) {
  using Tile = BinningTile<T>;
  constexpr unsigned kNoKey = ~0U;
  const unsigned threads = blockDim.x;
  auto& tile = *dynamicShared<typename Tile::Groups>();
  auto* const tileValues = votive::dynamicShared<Bits<sizeof(T)>>(Tile::kValuesOffset);
  auto* const tileKeys = votive::dynamicShared<unsigned>(Tile::bytesFor(threads, 0));
  const auto count = static_cast<unsigned>(job.count);
  const unsigned first = (blockIdx.x * Tile::kEach * threads) + threadIdx.x;

  stl::decay_t<decltype(job.keys[0])> loaded[Tile::kEach];
  Bits<sizeof(T)> values[Tile::kEach];
  VOTIVE_UNROLL(Tile::kEach)
  for (unsigned i = 0; i < Tile::kEach; ++i)
    loaded[i] = job.keys[minOf(first + (i * threads), count - 1)];
  VOTIVE_UNROLL(Tile::kEach)
  for (unsigned i = 0; i < Tile::kEach; ++i)
    values[i] = job.valueAt(minOf(first + (i * threads), count - 1));

  for (unsigned bin = threadIdx.x; bin < bins.count; bin += threads) tile.starts[bin] = 0;
  if (threadIdx.x == 0) tile.size = 0;
  syncBlock();

  unsigned keys[Tile::kEach];
  unsigned ranks[Tile::kEach] = {};
  VOTIVE_UNROLL(Tile::kEach)
  for (unsigned i = 0; i < Tile::kEach; ++i) {
    const bool taken = first + (i * threads) < count && job.range.admits(loaded[i]);
    keys[i] = taken ? static_cast<unsigned>(detail::indexOf(loaded[i])) : kNoKey;
    if (taken)
      ranks[i] = detail::fetchAddCounter<Scope::block>(tile.starts[keys[i] >> bins.bits], 1);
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
    if (keys[i] == kNoKey) continue;
    const unsigned place = tile.starts[keys[i] >> bins.bits] + ranks[i];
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
    const unsigned key = tileKeys[word / kWords];
    const unsigned place = (word / kWords) + tile.shifts[key >> bins.bits];
    to[(place * kWords) + (word % kWords)] = from[word];
    if (word % kWords == 0)
      bins.keys[place] = static_cast<BinKey>(key & detail::lowBits(bins.bits));
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
