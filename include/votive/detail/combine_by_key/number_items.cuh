// Prepares the sort of the items' numbers by key.
#pragma once

#include <votive/detail/accumulate/key_range.cuh>
#include <votive/detail/combine_by_key/pair_sorter.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr unsigned kSortedThreads = 256;

/// In place of an item's number, where its key is not in this pass's part of the table.
inline constexpr unsigned kNoItem = ~0U;

struct SortedPass {
  std::size_t firstItem;
  std::size_t firstElement;
  std::size_t elements;
};

template <class Keys>
__global__ void numberItems(Keys keys, unsigned count, KeyRange range, SortedPass pass,
                            PairSorter<unsigned>::Pairs pairs) {
  const unsigned item = (blockIdx.x * kSortedThreads) + threadIdx.x;
  if (item >= count) return;
  const auto key = keys[pass.firstItem + item];
  const std::size_t element = detail::indexOf(key) - pass.firstElement;
  const bool taken =
      (pass.firstElement == 0 ? range.admits(key) : range.has(key)) && element < pass.elements;
  pairs.keys[item] = taken ? static_cast<unsigned>(element) : 0;
  pairs.values[item] = taken ? item : kNoItem;
}

inline int keyBitsOf(std::size_t keys) {
  int bits = 0;
  while (std::size_t{1} << bits < keys) ++bits;
  return bits;
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
