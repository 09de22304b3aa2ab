// What the tests of BlockAtomics share: elections, operations, and scratch full of garbage.
#pragma once

#include <string>

#include "support/device_test.cuh"

namespace test {

struct Ballot {
  using Atomics = votive::BlockAtomics<>;
  static constexpr const char* kName = "Ballot";
};

struct SingleWinner {
  using Atomics = votive::BlockAtomics<1024, votive::Election::singleWinner>;
  static constexpr const char* kName = "SingleWinner";
};

using Elections = ::testing::Types<Ballot, SingleWinner>;

/// Names each instance of a typed test after its type's kName.
struct ByName {
  template <class T>
  // NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
  static std::string GetName(int /*index*/) {
    return T::kName;
  }
};

__host__ __device__ inline unsigned scramble(unsigned x) {
  x = (x ^ (x >> 15)) * 0x2c1b3c6dU;
  x = (x ^ (x >> 12)) * 0x297a2d39U;
  return x ^ (x >> 15);
}

/// The block's `Atomics`, on a scratch that holds garbage. Every thread calls.
template <class Atomics>
__device__ Atomics makeAtomics() {
  __shared__ typename Atomics::TempStorage scratch;
  auto* bytes = reinterpret_cast<unsigned char*>(&scratch);
  for (unsigned i = rank(); i < sizeof(scratch); i += threads()) {
    bytes[i] = static_cast<unsigned char>(scramble(i + 1));
  }
  __syncthreads();
  return Atomics(scratch);
}

struct Plus {
  template <class T>
  __host__ __device__ T operator()(T a, T b) const {
    return static_cast<T>(a + b);
  }
};

/// `target += amount`, with a point between the load and the store at which the simulator switches
/// threads. Without one, no section could be caught overlapping another.
template <class T>
__device__ T slowAdd(T& target, T amount) {
  const T before = target;
  __threadfence_block();
  target = before + amount;
  return before;
}

}  // namespace test
