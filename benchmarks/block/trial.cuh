// Runs one technique in one scenario, and checks every block's result against the CPU.
#pragma once

#include <algorithm>
#include <map>
#include <vector>
#include <votive/memory.cuh>
#include <votive/runtime.cuh>

#include "measure.cuh"
#include "scenario.cuh"

namespace bench {

/// Threads that fill a multiprocessor. The launch bounds hold every technique to the 32 registers
/// that this leaves a thread, so that all of its blocks are resident together.
#if __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr unsigned kFullOccupancy = 2048;
#else
constexpr unsigned kFullOccupancy = 1024;  // the others hold fewer, and run the blocks in waves
#endif

template <class S, class Technique>
__global__ void __launch_bounds__(S::kThreads, kFullOccupancy / S::kThreads)
    contend(unsigned* digests) {
  __shared__ typename S::State table[S::kKeys];
  __shared__ typename Technique::template Shared<S> shared;
  __shared__ unsigned digest;
  for (unsigned key = threadIdx.x; key < S::kKeys; key += S::kThreads) table[key] = {};
  if (threadIdx.x == 0) digest = 0;
  Technique::template prepare<S>(shared);
  __syncthreads();

  unsigned number = (blockIdx.x * S::kRequestsPerBlock) + threadIdx.x;
  VOTIVE_UNROLL(1)
  for (unsigned round = 0; round < kRounds; ++round, number += S::kThreads) {
    Technique::template apply<S>(shared, table, S::request(number));
  }
  __syncthreads();

  for (unsigned key = threadIdx.x; key < S::kKeys; key += S::kThreads) {
    atomicAdd(&digest, S::digestOf(key, table[key]));
  }
  __syncthreads();
  if (threadIdx.x == 0) digests[blockIdx.x] = digest;
}

struct Reference {
  std::vector<unsigned> digests;
  double updates = 0;
};

template <class S>
const Reference& referenceFor(unsigned blocks) {
  static std::map<unsigned, Reference> known;
  Reference& reference = known[blocks];
  for (auto block = static_cast<unsigned>(reference.digests.size()); block < blocks; ++block) {
    std::vector<typename S::State> table(S::kKeys);
    for (unsigned i = 0; i < S::kRequestsPerBlock; ++i) {
      const Request request = S::request((block * S::kRequestsPerBlock) + i);
      if (!request.active) continue;
      table[request.key] = S::merge(table[request.key], S::lift(request.x));
      ++reference.updates;
    }
    unsigned digest = 0;
    for (unsigned key = 0; key < S::kKeys; ++key) digest += S::digestOf(key, table[key]);
    reference.digests.push_back(digest);
  }
  return reference;
}

class Trial {
 public:
  template <class S, class Technique>
  static Trial of(unsigned blocksPerMultiprocessor) {
    const std::size_t multiprocessors = votive::detail::multiprocessors("benchmark");
    const unsigned blocks = blocksPerMultiprocessor * static_cast<unsigned>(multiprocessors);
    return {contend<S, Technique>, S::kThreads, referenceFor<S>(blocks)};
  }

  double updates() const { return reference_.updates; }

  void run() const { votive::launch({digests_.size(), threads_}, kernel_, digests_.data()); }

  bool right() const {
    const votive::HostArray<unsigned> digests = digests_;
    return std::equal(digests.begin(), digests.end(), reference_.digests.begin());
  }

 private:
  Trial(void (*kernel)(unsigned*), unsigned threads, const Reference& reference)
      : kernel_(kernel),
        threads_(threads),
        reference_(reference),
        digests_(reference.digests.size()) {}

  void (*kernel_)(unsigned*);
  unsigned threads_;
  const Reference& reference_;
  votive::DeviceArray<unsigned> digests_;
};

}  // namespace bench
