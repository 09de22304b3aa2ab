// What the tests of Mutex, AtomicRef, LockedRef and the accumulators share.
#pragma once

#include "support/atomics.cuh"

namespace test {

using votive::Scope;
using votive::Span;

using Word = unsigned long long;
using Nearest = votive::AlignedPair<float, int>;

/// The rank in a one-dimensional grid.
__device__ inline unsigned gridRank() { return (blockIdx.x * threads()) + rank(); }

/// The leading bytes of `from`, padded with zeros.
template <class To, class From>
__host__ __device__ To as(const From& from) {
  return votive::detail::bitCast<To>(from);
}

template <class T>
__device__ T& objectAt(void* address) {
  return *static_cast<T*>(address);
}

/// The choice may differ between the compiler's passes, so it belongs inside a kernel.
template <class T, Scope S>
__device__ auto lockFreeIfPossible(T& object, [[maybe_unused]] votive::Mutex<S>& mutex) {
  if constexpr (votive::isLockFree<T>) {
    return votive::AtomicRef<T, S>(object);
  } else {
    return votive::LockedRef<T, S>(object, mutex);
  }
}

}  // namespace test
