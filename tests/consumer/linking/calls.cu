// The functors have external names, so that every copy of this file instantiates the same
// templates.
#include <votive/algorithm/combine_by_key.cuh>
#include <votive/algorithm/stencil.cuh>

#include "calls.cuh"

struct Plus {
  __device__ int operator()(int a, int b) const { return a + b; }
};

struct Right {
  template <class Window>
  __device__ int operator()(Window at) const {
    return at(1, 0);
  }
};

namespace {

using Array = Calls::Array;

__global__ void fillByOneWarp(votive::Span<int> out, int value) {
  for (std::size_t i = threadIdx.x; i < out.size(); i += blockDim.x) out[i] = value;
}

/// Beyond 48 KiB of shared memory, a launch asks the runtime about its kernel.
void fillSlowly(const Array& out, int value) {
  votive::launch({1, 32, votive::DeviceInfo().sharedBytesPerBlock}, fillByOneWarp, out, value);
}

void shift(const Array& in, const Array& out) {
  using Grid = votive::PitchedSpan<int, 2>;
  votive::stencil(Grid::over(in, {Calls::kSide, Calls::kSide}),
                  Grid::over(out, {Calls::kSide, Calls::kSide}), votive::radius<1>,
                  votive::border::wrap, Right{});
}

void addByValue(const Array& in, votive::Span<int> table, bool deterministic) {
  votive::combineByKey(in, in, table, Plus{}, 0, {nullptr, deterministic});
}

int readBack(int value) {
  const Array array(Calls::kSide * Calls::kSide);
  fillSlowly(array, value);
  return array.getToHost(array.size() - 1);
}

constexpr Calls kCalls{fillSlowly, shift, addByValue, readBack};

}  // namespace

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
const Calls* perThreadCalls() { return &kCalls; }
#else
const Calls* legacyCalls() { return &kCalls; }
#endif
