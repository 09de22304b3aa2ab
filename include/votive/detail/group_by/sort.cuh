// Puts groups in the order of their integer keys: a stable sort by each 32 bits, the lowest first.
#pragma once

#include <votive/detail/combine_by_key/pair_sorter.cuh>
#include <votive/detail/scatter_table/totals.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// Lists number `word` of each key, beside the key's place. `order` has the places so far, if any.
template <class Key>
__global__ void __launch_bounds__(kTotalsThreads)
    listKeyWords(Span<const Key> keys, unsigned word, const unsigned* order, unsigned* words,
                 unsigned* places) {
  for (const auto [i, active] : votive::gridStride(keys.size())) {
    if (!active) return;
    const unsigned place = order != nullptr ? order[i] : static_cast<unsigned>(i);
    const auto value = detail::keyValue(keys[place]);
    using Value = stl::decay_t<decltype(value)>;
    const bool hasSign = Value(-1) < Value(1) && word + 1 == sizeof(Value) / 4;
    words[i] = static_cast<unsigned>(value >> (32 * word)) ^ (hasSign ? 1U << 31 : 0);
    places[i] = place;
  }
}

template <class T>
__global__ void __launch_bounds__(kTotalsThreads)
    permute(Span<const T> from, const unsigned* order, T* to) {
  for (const auto [i, active] : votive::gridStride(from.size())) {
    if (active) detail::overwrite(to[i], from[order[i]]);
  }
}

template <class Key, class T>
void sortGroups(const char* call, Span<const Key> keys, Span<const T> totals, Key* sortedKeys,
                T* sortedTotals, cudaStream_t stream) {
  const auto count = static_cast<unsigned>(keys.size());
  const LaunchConfig config = detail::threadsOver(count, stream);
  using Sorter = PairSorter<stl::enable_if_t<sizeof(Key) != 0, unsigned>>;  // only if it is called
  const Sorter sorter(call, count, 32, stream);
  const unsigned* order = nullptr;
  for (unsigned word = 0; word < detail::ceilDiv(sizeof(Key), 4); ++word) {
    votive::launch(config, listKeyWords<Key>, keys, word, order, sorter.input().keys,
                   sorter.input().values);
    order = sorter.sort(count).values;
  }
  votive::launch(config, permute<Key>, keys, order, sortedKeys);
  votive::launch(config, permute<T>, totals, order, sortedTotals);
  detail::waitForStream(call, stream);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
