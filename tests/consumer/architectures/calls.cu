// Compiled once for each architecture. The operations lie outside the unnamed namespace, so both
// files instantiate the very same templates of Votive's, and they record whose code ran.
#include <votive/algorithm/combine_by_key.cuh>
#include <votive/algorithm/stencil.cuh>
#include <votive/atomic/accumulator.cuh>
#include <votive/atomic/block_atomics.cuh>

#include "job.cuh"

namespace test {

struct Merge {
  __device__ Total operator()(Total a, Total b) const {
    if (a.count == 0) return b;
    if (b.count == 0) return a;
    return {a.sum + b.sum, a.count + b.count, VOTIVE_DETAIL_ARCH};
  }
};

struct Neighbours {
  template <class Window>
  __device__ unsigned operator()(Window at) const {
    return at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) + VOTIVE_DETAIL_ARCH;
  }
};

namespace {

constexpr unsigned kThreads = 128;

// The number of items is a multiple of kThreads.
__global__ void updateInBlock(Items items, votive::Span<Total> table) {
  __shared__ votive::BlockAtomics<kThreads>::TempStorage scratch;
  const votive::BlockAtomics<kThreads> atomics(scratch);
  for (std::size_t i = threadIdx.x; i < items.keys.size(); i += kThreads) {
    atomics.updateByKey(table, items.keys[i], items.values[i], Merge{});
  }
}

__global__ void accumulate(Items items, votive::Accumulator<Total, Merge> table) {
  const unsigned i = (blockIdx.x * kThreads) + threadIdx.x;
  table.add(items.keys[i], items.values[i]);
}

#if defined(__CUDA_ARCH_LIST__)
constexpr unsigned kArchitecture = __CUDA_ARCH_LIST__;
#else
constexpr unsigned kArchitecture = VOTIVE_DETAIL_ARCH;
#endif

constexpr Calls kCalls{
    kArchitecture,
    [](Items items, votive::Span<Total> table) {
      votive::launch({1, kThreads}, updateInBlock, items, table);
    },
    [](Items items, votive::Span<Total> table, votive::Span<votive::Mutex<>> locks) {
      votive::launch({items.keys.size() / kThreads, kThreads}, accumulate, items,
                     votive::Accumulator<Total, Merge>(table, Merge{}, Total{}, locks));
    },
    [](Items items, votive::Span<Total> table) {
      votive::combineByKey(items.keys, items.values, table, Merge{}, Total{});
    },
    [](votive::PitchedSpan<const unsigned, 2> in, votive::PitchedSpan<unsigned, 2> out) {
      votive::stencil(in, out, votive::radius<1>, votive::border::wrap, Neighbours{});
    }};

}  // namespace

template <>
Calls callsOf<(kArchitecture < 900 ? File::older : File::newer)>() {
  return kCalls;
}

}  // namespace test
