// groupBy for a table that L2 cannot hold. The items are binned by their hash first, so that the
// blocks which run together stay in one part of the table.
#pragma once

#include <memory>
#include <votive/detail/combine_by_key/binning.cuh>
#include <votive/detail/group_by/add_items.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A bin has the keys whose first slots lie in one part of the table.
template <class Key>
struct BinsByHash {
  using Staged = Bits<sizeof(Key)>;
  using Stored = Staged;

  GroupIndex<Key> table;
  unsigned count;

  template <class Given>
  VOTIVE_DEVICE static bool has(const Given& /*key*/) {
    return true;
  }
  template <class Given>
  VOTIVE_DEVICE static bool admits(const Given& /*key*/) {
    return true;
  }
  template <class Given>
  VOTIVE_DEVICE static Staged staged(const Given& key) {
    return detail::bitCast<Staged>(detail::widenedTo<Key>(key));
  }

  VOTIVE_DEVICE unsigned binOf(Staged key) const {
    return detail::slotOf(table.hashed(detail::bitCast<Key>(key)).high(), count);
  }
  VOTIVE_DEVICE static Stored stored(Staged key) { return key; }
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr unsigned kSampleThreads = 1024;
inline constexpr unsigned kSampledItems = 8 * kSampleThreads;

/// For one block. Counts the items of a sample whose key it has seen before.
template <class Key, class Items>
__global__ void __launch_bounds__(kSampleThreads) countRepeats(Items items, unsigned* repeats) {
  __shared__ unsigned seen[kSampledItems];
  for (unsigned i = threadIdx.x; i < kSampledItems; i += kSampleThreads) seen[i] = 0;
  syncBlock();
  const std::size_t stride = items.count / (kSampledItems / kWarpLanes);
  unsigned count = 0;
  VOTIVE_UNROLL(8)
  for (unsigned first = 0; first < kSampledItems; first += kSampleThreads) {
    const unsigned i = first + threadIdx.x;
    const std::size_t item = (i / kWarpLanes * stride) + (i % kWarpLanes);
    const HashedKey<Key> key(items.keyAt(detail::minOf(item, items.count - 1)), 1);
    count +=
        detail::fetchExchange(seen[key.low() % kSampledItems], key.high()) == key.high() ? 1 : 0;
  }
  if (count != 0) detail::fetchAddCounter<Scope::device>(*repeats, count);
}

/// Waits for the stream.
template <class Key, class Items>
unsigned sampleRepeats(const char* call, const Items& items, cudaStream_t stream) {
  const Scratch<unsigned> repeats(call, 1, stream);
  detail::zeroOnStream(call, repeats.data(), sizeof(unsigned), stream);
  votive::launch({1, kSampleThreads, 0, stream}, countRepeats<Key, Items>, items, repeats.data());
  return detail::readOnStream(call, repeats.data(), stream);
}

/// Returns false, having done nothing, if the device has no memory to spare for a batch.
template <class Key, class T, class Op, class Items>
bool tryGroupBinned(const char* call, const Items& items, const TrialTable<Key, T, Op>& table,
                    unsigned binCount, std::size_t batchBytes, cudaStream_t stream) {
  using Memory = BinScratch<typename BinsByHash<Key>::Stored, T>;
  const std::size_t capacity = Memory::batchSize(items.count, batchBytes);
  std::unique_ptr<Memory> scratch;
  try {
    scratch = std::make_unique<Memory>(call, capacity, stream);
  } catch (const Error&) {
    return false;
  }
  const auto bins = scratch->bins(binCount);
  for (std::size_t first = 0; first < items.count; first += capacity) {
    const Items batch = items.part(first, capacity);
    detail::moveToBins(call, batch.keys, batch.values, batch.count,
                       BinsByHash<Key>{table.table.groups, binCount}, bins, mostSharedBytes(call),
                       stream);
    const GroupItems<Key, T, const Key*, const T*> binned{reinterpret_cast<const Key*>(bins.keys),
                                                          bins.values, batch.count};
    detail::launchGroupDirectly(binned, table, stream);
  }
  return true;
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
