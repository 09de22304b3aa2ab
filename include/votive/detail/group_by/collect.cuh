// Compaction: turns a hash table into dense arrays of keys and totals.
#pragma once

#include <votive/algorithm/groups.cuh>
#include <votive/detail/combine_by_key/counters.cuh>
#include <votive/detail/dispatch/operands.cuh>
#include <votive/detail/hash/hash_table.cuh>
#include <votive/detail/scatter_table/totals.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct GroupCensus {
  unsigned long long refused;
  unsigned groups;
  unsigned outOfRange;  ///< whether a FixedSum is
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// The slots that a lane looks at, so that few atomics go to the one counter.
inline constexpr unsigned kListedEach = 8;

template <class Key>
__global__ void __launch_bounds__(kTotalsThreads)
    listTakenSlots(GroupIndex<Key> table, unsigned* list, GroupCensus* census) {
  const Lane self(laneIndex());
  const std::size_t first = ((gridRank() - self.lane()) * kListedEach) + self.lane();
  if (first == 0) census->refused = table.status->refused;

  bool taken[kListedEach];
  VOTIVE_UNROLL(kListedEach)
  for (unsigned i = 0; i < kListedEach; ++i) {
    const std::size_t slot = first + (i * kWarpLanes);
    taken[i] = slot < table.keys.count() && table.keys.isTaken(static_cast<unsigned>(slot));
  }
  unsigned ranks[kListedEach];
  unsigned count = 0;
  VOTIVE_UNROLL(kListedEach)
  for (unsigned i = 0; i < kListedEach; ++i) {
    const LaneMask lanes = ballot(taken[i]);
    ranks[i] = count + countBits(lanes & self.earlierLanes());
    count += countBits(lanes);
  }
  if (count == 0) return;
  const unsigned start = detail::shuffleWord(
      self.lane() == 0 ? detail::fetchAddCounter<Scope::device>(census->groups, count) : 0, 0);
  VOTIVE_UNROLL(kListedEach)
  for (unsigned i = 0; i < kListedEach; ++i) {
    if (taken[i]) list[start + ranks[i]] = static_cast<unsigned>(first) + (i * kWarpLanes);
  }
}

template <class Key, class T, class Op>
__global__ void __launch_bounds__(kTotalsThreads)
    gatherGroups(HashTable<Key, T, Op> table, Span<const unsigned> list, unsigned readers,
                 Key* keys, T* totals, GroupCensus* census) {
  [[maybe_unused]] const NotWaiting reading{};
  detail::forEachKey(list.size(), readers, [&](std::size_t group, Readers lanes, bool writes) {
    const unsigned slot = list[group];
    const Key key = table.keys().keyAt(slot);
    T total = table.totals.identity();
    if (!table.totals.combineInto(total, slot, lanes))
      scoped::store<Order::relaxed>(&census->outOfRange, 1, scoped::inGlobal);
    if (!writes) return;
    detail::overwrite(keys[group], key);
    detail::overwrite(totals[group], total);
  });
}

/// The slots of a table that hold a key. Each call waits for the stream.
template <class Key, class T, class Op>
class TakenSlots {
 public:
  TakenSlots(const char* call, const HashTable<Key, T, Op>& table, StreamRef stream)
      : call_(call),
        table_(table),
        stream_(std::move(stream)),
        list_(call, table.keys().count(), stream_.get()),
        onDevice_(call, 1, stream_.get()) {
    detail::zeroOnStream(call, onDevice_.data(), sizeof(GroupCensus), stream_.get());
    votive::launch({detail::ceilDiv(table.keys().count(), kListedEach * kTotalsThreads),
                    kTotalsThreads, 0, stream_.get()},
                   listTakenSlots<Key>, table.groups, list_.data(), onDevice_.data());
    census_ = readCensus();
  }

  unsigned long long refused() const { return census_.refused; }

  Groups<Key, T> gather() const {
    const std::size_t count = census_.groups;
    Groups<Key, T> groups{DeviceArray<Key>(count, noInit, stream_),
                          DeviceArray<T>(count, noInit, stream_)};
    const unsigned readers = detail::readersFor(table_.totals.map());
    votive::launch(detail::threadsOver(count * readers, stream_.get()), gatherGroups<Key, T, Op>,
                   table_, Span<const unsigned>(list_.data(), count), readers, groups.keys.data(),
                   groups.totals.data(), onDevice_.data());
    if constexpr (needsState<T, Op>()) {
      if (readCensus().outOfRange != 0) detail::throwOutOfFixedRange(call_);
    } else {
      detail::waitForStream(call_, stream_.get());
    }
    return groups;
  }

 private:
  GroupCensus readCensus() const {
    return detail::readOnStream(call_, onDevice_.data(), stream_.get());
  }

  const char* call_;
  HashTable<Key, T, Op> table_;
  StreamRef stream_;
  Scratch<unsigned> list_;
  Scratch<GroupCensus> onDevice_;
  GroupCensus census_{};
};

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
