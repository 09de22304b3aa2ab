// Orders for BlockPriorityQueue. std::less and std::greater are not device code.
#pragma once

#include <votive/detail/collections/ranking.cuh>

VOTIVE_BEGIN_NAMESPACE

/// By `<`, so that the greatest pops first. A NaN pops last, also as a field of a Pair, an
/// AlignedPair or an Array. It cannot see a NaN inside any other type.
struct Less {
  template <class T>
  VOTIVE_DEVICE bool operator()(const T& a, const T& b) const {
    return detail::isWorse<false>(a, b);
  }
};

/// The reverse of `<`, so that the least pops first. A NaN pops last, also as a field of a Pair, an
/// AlignedPair or an Array.
struct Greater {
  template <class T>
  VOTIVE_DEVICE bool operator()(const T& a, const T& b) const {
    return detail::isWorse<true>(a, b);
  }
};

VOTIVE_END_NAMESPACE
