// All threads of a block push to and pop from one container.
#pragma once

#include <queue>
#include <stack>

#include "contest.cuh"
#include "locked.cuh"

namespace bench::containers {

// A thread's turns are two pushes, pairs of a push and a pop, and two pops. So the container stays
// about half full, and no call fails.
constexpr unsigned kTurns = 32;

enum class Pace {
  together,   ///< each pair starts with the push
  divergent,  ///< each thread tosses a coin for the order of each pair
  split,      ///< the same, and half of each warp sleeps once, which parts it from the other half
};

__host__ __device__ inline unsigned numberOf(unsigned block, unsigned turn, unsigned thread) {
  return (((block * kTurns) + turn) * kThreads) + thread;
}

template <Pace P>
__host__ __device__ bool pushes(unsigned block, unsigned turn, unsigned thread) {
  if (turn < 2 || turn >= kTurns - 2) return turn < 2;
  return turn % 2 == (P != Pace::together ? mix(~numberOf(block, turn / 2, thread)) % 2 : 0);
}

/// Priorities fall with time, as in a search or an event list, so new values land among the old.
__host__ __device__ inline unsigned valueOf(unsigned block, unsigned turn, unsigned thread) {
  return ((kTurns - turn) << 17) + (mix(numberOf(block, turn, thread)) >> 12);
}

/// With collective calls, it matters who pops a value, and when.
template <bool Collective>
__host__ __device__ unsigned digestOf(unsigned value, unsigned turn, unsigned thread) {
  return mix(Collective ? value ^ (numberOf(0, turn, thread) << 19) : value);
}

/// With `Rejoin`, a warp that a wait has split comes together again after each turn.
template <class Container, Pace P, bool Collective, bool Rejoin = false>
__global__ void __launch_bounds__(kThreads, kResidentBlocks) pushAndPop(unsigned* digests) {
  __shared__ Container container;
  container.init();
  unsigned digest = 0;
  VOTIVE_UNROLL(1)
  for (unsigned turn = 0; turn < kTurns; ++turn) {
    if (P == Pace::split && turn == 2 && threadIdx.x % 32 < 16) __nanosleep(20000);
    unsigned value = valueOf(blockIdx.x, turn, threadIdx.x);
    const bool push = pushes<P>(blockIdx.x, turn, threadIdx.x);
    bool done = false;
    if constexpr (Collective) {
      done = push ? container.push(value) : container.pop(value);
    } else {
      done = push ? container.tryPush(value) : container.tryPop(value);
    }
    if (done && !push) digest += digestOf<Collective>(value, turn, threadIdx.x);
    if constexpr (Rejoin) __syncwarp();
  }
  addToDigest(digests, digest);
}

template <class Std>
unsigned next(const Std& container) {
  return container.top();
}

inline unsigned next(const std::queue<unsigned>& container) { return container.front(); }

/// The threads in rank order. For calls that are not collective, any order has the same digest.
template <class Std, Pace P, bool Collective>
const Reference& serialReference() {
  static const Reference kReference = referenceOf([](unsigned block, unsigned& digest) {
    Std container;
    for (unsigned turn = 0; turn < kTurns; ++turn) {
      for (unsigned thread = 0; thread < kThreads; ++thread) {
        if (pushes<P>(block, turn, thread)) {
          container.push(valueOf(block, turn, thread));
        } else {
          digest += digestOf<Collective>(next(container), turn, thread);
          container.pop();
        }
      }
    }
    return kTurns * kThreads;
  });
  return kReference;
}

template <class Container, class Std>
struct CollectiveCalls {
  static constexpr const char* kName = "push, pop";

  static DigestTrial trial() {
    return {serialReference<Std, Pace::together, true>(),
            pushAndPop<Container, Pace::together, true>};
  }
};

template <class Container, Pace P, bool Rejoin = false>
struct SeparateCalls {
  static DigestTrial trial() {
    return {serialReference<std::stack<unsigned>, P, false>(),
            pushAndPop<Container, P, false, Rejoin>};
  }
};

template <class Container, Pace P = Pace::divergent>
struct DivergentCalls : SeparateCalls<Container, P> {
  static constexpr const char* kName = "tryPush, tryPop";
};

template <class Serial, class Guard, Pace P, bool Rejoin>
struct Behind : SeparateCalls<Locked<Serial, Guard>, P, Rejoin> {
  static inline const std::string kName =
      std::string(Guard::kName) + (Rejoin ? ", __syncwarp" : "");
};

template <class Serial, Pace P>
using Guards =
    BestOf<Behind<Serial, SpinGuard<false>, P, false>, Behind<Serial, SpinGuard<true>, P, true>,
           Behind<Serial, SemaphoreGuard, P, false>, Behind<Serial, SemaphoreGuard, P, true>>;

template <class Container, class Std, class Serial>
void addContainer(const std::string& name, double collectiveTarget, double divergentTarget) {
  compare<CollectiveCalls<Container, Std>>(name + "/together", Guards<Serial, Pace::together>{},
                                           collectiveTarget);
  compare<DivergentCalls<Container>>(name + "/divergent", Guards<Serial, Pace::divergent>{},
                                     divergentTarget);
}

inline void add() {
  addContainer<votive::BlockStack<unsigned, kCapacity>, std::stack<unsigned>, ArrayStack>("stack",
                                                                                          30, 8);
  addContainer<votive::BlockQueue<unsigned, kCapacity>, std::queue<unsigned>, RingQueue>("queue",
                                                                                         30, 8);
  using PriorityQueue = votive::BlockPriorityQueue<unsigned, kCapacity>;
  addContainer<PriorityQueue, std::priority_queue<unsigned>, BinaryHeap>("priority queue", 10, 1.5);
  compare<DivergentCalls<PriorityQueue, Pace::split>>("priority queue/split warps",
                                                      Guards<BinaryHeap, Pace::split>{});
}

}  // namespace bench::containers
