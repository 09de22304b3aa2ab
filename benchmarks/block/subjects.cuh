// Votive's calls as techniques (see peers.cuh), through the public API alone.
#pragma once

#include <votive/atomic.cuh>

#include "peers.cuh"
#include "scenario.cuh"

namespace bench {

enum class Call : unsigned char {
  critical,
  update,
  fetchUpdate,
  combine,
  combineSome,  ///< passes `active` even where it is always true
  criticalByKey,
  updateByKey,
  combineByKey,
};

constexpr const char* nameOf(Call call) {
  constexpr const char* kNames[] = {
      "critical",      "update",      "fetchUpdate", "combine", "combine with active",
      "criticalByKey", "updateByKey", "combineByKey"};
  return kNames[static_cast<int>(call)];
}

template <Call Which, votive::Election Vote = votive::Election::ballot>
struct Votive : NoPreparation {
  static constexpr const char* kName =
      Vote == votive::Election::ballot ? nameOf(Which) : "singleWinner";

  template <class S>
  using Atomics = votive::BlockAtomics<S::kThreads, Vote>;

  template <class S>
  struct Shared {
    typename Atomics<S>::TempStorage scratch;
  };

  template <class S>
  __device__ static void apply(Shared<S>& shared, typename S::State* table, Request request) {
    using State = typename S::State;
    const Atomics<S> atomics(shared.scratch);
    const unsigned key = request.key;
    const bool active = request.active;
    const State value = S::lift(request.x);
    const auto input = S::input(request.x);
    const auto merge = [](State a, State b) { return S::merge(a, b); };
    const auto step = [](State state, auto x) { return S::step(state, x); };
    const auto section = [&] { table[key] = merge(table[key], value); };

    if constexpr (Which == Call::critical) {
      atomics.critical(section, active);
    } else if constexpr (Which == Call::update && S::kAllActive) {
      atomics.update(table[0], input, step);
    } else if constexpr (Which == Call::update) {
      atomics.update(table[0], input, step, active);
    } else if constexpr (Which == Call::fetchUpdate) {
      // No sum is negative, but the compiler cannot know, so the result has to be fetched.
      if (atomics.fetchUpdate(table[0], input, step, active) < 0) __trap();
    } else if constexpr (Which == Call::combine && S::kAllActive) {
      atomics.combine(table[0], value, merge);
    } else if constexpr (Which == Call::combine || Which == Call::combineSome) {
      atomics.combine(table[0], value, merge, active);
    } else if constexpr (Which == Call::criticalByKey) {
      atomics.criticalByKey(key, section, active);
    } else if constexpr (Which == Call::updateByKey) {
      atomics.updateByKey(table, key, input, step, active);
    } else {
      atomics.combineByKey(table, key, value, merge, active);
    }
  }
};

/// One Mutex for each key.
struct BlockMutex {
  static constexpr const char* kName = "Mutex::critical";

  template <class S>
  struct Shared {
    votive::Mutex<votive::Scope::block> mutexes[S::kKeys];
  };

  template <class S>
  __device__ static void prepare(Shared<S>& shared) {
    for (unsigned key = threadIdx.x; key < S::kKeys; key += S::kThreads) shared.mutexes[key] = {};
  }

  template <class S>
  __device__ static void apply(Shared<S>& shared, typename S::State* table, Request request) {
    if (!request.active) return;
    const auto value = S::lift(request.x);
    auto& state = table[request.key];
    shared.mutexes[request.key].critical([&] { state = S::merge(state, value); });
  }
};

}  // namespace bench
