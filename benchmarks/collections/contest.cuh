// Runs a kernel on a full GPU, checks one digest for each block against the CPU's, and enters it
// beside its peers.
//
// A technique has a kName, and a `trial()` that sets up one of its runs.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include <votive/collections.cuh>
#include <votive/memory.cuh>

#include "block/trial.cuh"
#include "measure.cuh"
#include "workloads.cuh"

namespace bench {

constexpr unsigned kThreads = 256;
constexpr unsigned kResidentBlocks = kFullOccupancy / kThreads;

inline unsigned fullGrid() {
  return 8 * static_cast<unsigned>(votive::detail::multiprocessors("benchmark"));
}

/// `play(block, digest)` adds to the block's digest, and returns its number of operations.
template <class Play>
Reference referenceOf(Play play) {
  Reference reference{std::vector<unsigned>(fullGrid())};
  for (unsigned block = 0; block < reference.digests.size(); ++block) {
    reference.updates += static_cast<double>(play(block, reference.digests[block]));
  }
  return reference;
}

/// Every thread calls. The digests start as zeros.
__device__ inline void addToDigest(unsigned* digests, unsigned part) {
  for (int distance = 16; distance != 0; distance /= 2)
    part += __shfl_xor_sync(~0U, part, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&digests[blockIdx.x], part);
}

class DigestTrial {
 public:
  template <class... Parameters, class... Arguments>
  DigestTrial(const Reference& reference, void (*kernel)(unsigned*, Parameters...),
              const Arguments&... arguments)
      : reference_(reference), digests_(reference.digests.size()) {
    launch_ = [kernel, digests = digests_, arguments...] {
      votive::launch({digests.size(), kThreads}, kernel, digests.data(), arguments...);
    };
  }

  double updates() const { return reference_.updates; }
  void run() const { launch_(); }

  bool right() const {
    const votive::HostArray<unsigned> digests = digests_;
    return std::vector<unsigned>(digests.begin(), digests.end()) == reference_.digests;
  }

 private:
  const Reference& reference_;
  votive::DeviceArray<unsigned> digests_;
  std::function<void()> launch_;
};

template <class Subject, class... Peers>
void compare(const std::string& scenario, BestOf<Peers...> /*peers*/,
             std::optional<double> target = {}) {
  enterTrial(scenario + "/" + Subject::kName, Subject::trial);
  (enterTrial(scenario + "/" + Peers::kName, Peers::trial), ...);
  Scoreboard::instance().add({scenario, Subject::kName, {Peers::kName...}, target});
}

}  // namespace bench
