// Enters techniques into Google Benchmark, and their comparisons onto the scoreboard.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "peers.cuh"
#include "scoreboard.h"
#include "trial.cuh"

namespace bench {

template <class... Techniques>
struct BestOf {};

using Locks = BestOf<SpinLock<false>, SpinLock<true>, Semaphore>;

inline void measure(benchmark::State& state, const std::string& name, Trial trial) {
  std::vector<double> seconds;
  while (state.KeepRunning()) {
    seconds.push_back(trial.time());
    state.SetIterationTime(seconds.back());
  }
  if (!trial.right()) {
    Scoreboard::instance().recordFailure();
    state.SkipWithError("the result differs from the CPU's");
    return;
  }
  std::sort(seconds.begin(), seconds.end());
  const double rate = trial.updates() / seconds[seconds.size() / 2];
  state.counters["updates/s"] = rate;
  Scoreboard::instance().record(name, rate);
}

/// How the GPU is loaded.
struct Setting {
  std::string name;
  unsigned blocksPerMultiprocessor;
  bool hasTargets = false;
};

/// The techniques that meet in scenario `S`.
template <class S>
class Contest {
 public:
  Contest(Setting setting, const std::string& work)
      : setting_(std::move(setting)), name_(setting_.name + "/" + work) {}

  template <class Subject, class... Peers>
  void compare(BestOf<Peers...> /*peers*/, std::optional<double> target = {}) {
    enter<Subject>();
    (enter<Peers>(), ...);
    Scoreboard::instance().add(
        {name_, Subject::kName, {Peers::kName...}, setting_.hasTargets ? target : std::nullopt});
  }

 private:
  template <class Technique>
  void enter() {
    if (!entered_.insert(Technique::kName).second) return;
    const std::string name = name_ + "/" + Technique::kName;
    const auto run = [name, blocks = setting_.blocksPerMultiprocessor](benchmark::State& state) {
      measure(state, name, Trial::of<S, Technique>(blocks));
    };
    benchmark::RegisterBenchmark(name.c_str(), run)
        ->UseManualTime()
        ->Iterations(3)
        ->Unit(benchmark::kMicrosecond);
  }

  Setting setting_;
  std::string name_;
  std::set<std::string> entered_;
};

}  // namespace bench
