// combineByKey for many items and a table that does not fit in shared memory. The items are binned
// so that a bin's part of the table does fit, and each block then takes an equal share of them.
#pragma once

#include <memory>
#include <votive/detail/combine_by_key/binning.cuh>
#include <votive/detail/combine_by_key/privatized_table.cuh>
#include <votive/detail/dispatch/scratch.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

struct BinnedLimits {
  std::size_t batchBytes = std::size_t{448} << 20;  ///< so that the pool keeps all scratch
  std::size_t binBytes = 128 << 10;                 ///< of the table
  std::size_t sharedBytes = ~std::size_t{0};        ///< of a block, if the device has as much
};

/// A key's place in its bin.
using BinKey = unsigned short;

/// A bin has 2^bits adjacent keys.
struct BinsByRange : KeyRange {
  using Staged = unsigned;
  using Stored = BinKey;

  unsigned bits;

  template <class Key>
  VOTIVE_DEVICE static Staged staged(Key key) {
    return static_cast<unsigned>(detail::indexOf(key));
  }
  VOTIVE_DEVICE unsigned binOf(Staged key) const { return key >> bits; }
  VOTIVE_DEVICE Stored stored(Staged key) const { return static_cast<BinKey>(key & lowBits(bits)); }
};

/// The binned items that one block combines. A bin may start in an earlier share and end in a
/// later.
struct Share {
  unsigned begin;
  unsigned end;
  unsigned firstBin;

  template <class T>
  VOTIVE_DEVICE static unsigned sizeIn(const Bins<BinKey, T>& bins, unsigned shares) {
    return (bins.starts[bins.count] + shares - 1) / shares;
  }

  template <class T>
  VOTIVE_DEVICE static Share of(const Bins<BinKey, T>& bins, unsigned share, unsigned shares) {
    const unsigned begin = share * sizeIn(bins, shares);
    unsigned bin = 0;
    for (unsigned step = kMostBins / 2; step != 0; step /= 2) {
      if (bin + step < bins.count && bins.starts[bin + step] <= begin) bin += step;
    }
    return {begin, detail::minOf(begin + sizeIn(bins, shares), bins.starts[bins.count]), bin};
  }
};

/// A bin's elements belong to the block whose share it starts in. So a block commits every bin but
/// one that it continues, whose totals it leaves in its own table of `continued`.
template <class T, class Op>
__global__ void __launch_bounds__(kTableThreads, 1)
    combineBins(ReduceByKeyParams<const BinKey*, const T*, T, Op> job, Bins<BinKey, T> bins,
                PrivatizedShape<T> shape, Bits<sizeof(T)>* continued) {
  [[maybe_unused]] const NotWaiting adding{};
  PrivatizedTable<const BinKey*, const T*, T, Op> table(shape);
  const std::size_t elements = job.range.size;
  const Share share = Share::of(bins, blockIdx.x, gridDim.x);
  for (unsigned bin = share.firstBin, begin = share.begin; begin < share.end; ++bin) {
    const unsigned end = detail::minOf(bins.starts[bin + 1], share.end);
    if (end == begin) continue;
    job.keys = bins.keys + begin;
    job.values = bins.values + begin;
    job.count = end - begin;
    job.range.size = detail::minOf(elements - (bin * shape.keys), shape.keys);
    table.fill(job, 0, 1);

    const bool starts = bins.starts[bin] == begin;
    for (unsigned key = threadIdx.x; key < job.range.size; key += kTableThreads) {
      const auto total = table.total(job, key);
      if (starts) {
        job.commit((bin * shape.keys) + key, total);
      } else {
        continued[(blockIdx.x * shape.keys) + key] = total;
      }
    }
    syncBlock();
    begin = end;
  }
}

inline constexpr unsigned kCommitThreads = 512;

/// The grid has a row for each share. The first that continues a bin commits for all that do.
template <class T, class Op>
__global__ void __launch_bounds__(kCommitThreads)
    commitContinued(ReduceByKeyParams<const BinKey*, const T*, T, Op> job, Bins<BinKey, T> bins,
                    unsigned bits, const Bits<sizeof(T)>* continued) {
  const Share share = Share::of(bins, blockIdx.y, gridDim.y);
  if (share.begin >= share.end) return;
  const unsigned size = Share::sizeIn(bins, gridDim.y);
  const unsigned key = (blockIdx.x * blockDim.x) + threadIdx.x;
  const unsigned element = (share.firstBin << bits) + key;
  if (bins.starts[share.firstBin] / size + 1 != blockIdx.y || element >= job.range.size) return;

  const unsigned last = (bins.starts[share.firstBin + 1] - 1) / size;
  auto total = job.identity;
  VOTIVE_UNROLL(4)
  for (unsigned other = blockIdx.y; other <= last; ++other) {
    total = job.merged(total, continued[(other << bits) + key]);
  }
  job.commit(element, total);
}

template <class Keys, class Values, class T, class Op>
void binAndCombine(const ReduceByKeyParams<Keys, Values, T, Op>& batch, const Bins<BinKey, T>& bins,
                   unsigned bits, Bits<sizeof(T)>* continued, std::size_t sharedBytes,
                   cudaStream_t stream) {
  detail::moveToBins(kCombineByKey, batch.keys, batch.values, batch.count,
                     BinsByRange{batch.range, bits}, bins, sharedBytes, stream);

  const std::size_t shares = multiprocessors(kCombineByKey);
  const ReduceByKeyParams<const BinKey*, const T*, T, Op> binned{
      batch.identity, nullptr, nullptr, 0, batch.table, batch.range, batch.op};
  const auto shape = PrivatizedShape<T>::plan(1U << bits, batch.count / shares, sharedBytes);
  votive::launch({shares, kTableThreads, shape.bytes(), stream}, combineBins<T, Op>, binned, bins,
                 shape, continued);
  const unsigned threads = detail::minOf(shape.keys, kCommitThreads);
  votive::launch({{shape.keys / threads, shares}, threads, 0, stream}, commitContinued<T, Op>,
                 binned, bins, bits, continued);
}

/// Returns false, having done nothing, if the elements or the table are too large, or if the device
/// has no memory to spare for scratch. Each item passes through memory three times.
template <class Keys, class Values, class T, class Op>
bool tryCombineBinned(const ReduceByKeyParams<Keys, Values, T, Op>& job, cudaStream_t stream,
                      BinnedLimits limits = {}) {
  if constexpr (sizeof(T) > 64) {
    return false;
  } else {
    unsigned bits = 0;
    const std::size_t sharedBytes = minOf(limits.sharedBytes, mostSharedBytes(kCombineByKey));
    while ((std::size_t{2} << bits) * maxOf(sizeof(T), 16) <= limits.binBytes &&
           PrivatizedShape<T>::fits(std::size_t{2} << bits, sharedBytes))
      ++bits;
    const std::size_t count = detail::ceilDiv(job.range.size, std::size_t{1} << bits);
    if (count > kMostBins) return false;

    const std::size_t capacity = BinScratch<BinKey, T>::batchSize(job.count, limits.batchBytes);
    using Continued = Scratch<Bits<sizeof(T)>>;
    std::unique_ptr<BinScratch<BinKey, T>> scratch;
    std::unique_ptr<Continued> continued;
    try {
      scratch = std::make_unique<BinScratch<BinKey, T>>(kCombineByKey, capacity, stream);
      continued = std::make_unique<Continued>(kCombineByKey, multiprocessors(kCombineByKey) << bits,
                                              stream);
    } catch (const Error&) {
      return false;
    }

    const auto bins = scratch->bins(static_cast<unsigned>(count));
    for (std::size_t first = 0; first < job.count; first += capacity) {
      ReduceByKeyParams<Keys, Values, T, Op> batch = job;
      batch.keys += first;
      batch.values += first;
      batch.count = detail::minOf(job.count - first, capacity);
      detail::binAndCombine(batch, bins, bits, continued->data(), sharedBytes, stream);
    }
    return true;
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
