// Times trials under Google Benchmark, and puts their rates on the scoreboard.
//
// A trial has `run()`, which queues the work once; `right()`, which checks the result of a fresh
// trial's first run; and `updates()`, the number in one run.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <votive/runtime.cuh>

#include "scoreboard.h"

namespace bench {

template <class... Techniques>
struct BestOf {};

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw votive::Error("benchmark", cudaGetErrorString(status));
}

class Timer {
 public:
  Timer() {
    check(cudaEventCreate(&start_));
    check(cudaEventCreate(&stop_));
  }

  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  ~Timer() {
    cudaEventDestroy(start_);
    cudaEventDestroy(stop_);
  }

  /// For one run, out of a batch.
  template <class Trial>
  double seconds(Trial& trial, int batch = 1) const {
    check(cudaEventRecord(start_));
    for (int i = 0; i < batch; ++i) trial.run();
    check(cudaEventRecord(stop_));
    check(cudaEventSynchronize(stop_));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_, stop_));
    return 1e-3 * milliseconds / batch;
  }

 private:
  cudaEvent_t start_{};
  cudaEvent_t stop_{};
};

/// The median of three batches of about a millisecond, which hide the cost of launching. Beside a
/// slow run that cost is lost anyway, so the one that is checked serves. Nothing if it is wrong.
template <class Trial>
std::optional<double> secondsOf(Trial& trial) {
  constexpr double kSlowSeconds = 20e-3;
  const Timer timer;
  const double first = timer.seconds(trial);
  if (!trial.right()) return std::nullopt;
  if (first >= kSlowSeconds) return first;
  const int batch = std::clamp(static_cast<int>(1e-3 / timer.seconds(trial)), 1, 64);
  std::array<double, 3> times{};
  for (double& time : times) time = timer.seconds(trial, batch);
  std::sort(times.begin(), times.end());
  return times[1];
}

/// A trial that has taken a quarter of a second is not repeated.
template <class Trial>
void measure(benchmark::State& state, const std::string& name, Trial trial) {
  Scoreboard& scoreboard = Scoreboard::instance();
  const double known = scoreboard.rateOf(name) != 0 ? trial.updates() / scoreboard.rateOf(name) : 0;
  const bool skips = known >= 0.25;
  const std::optional<double> seconds = skips ? known : secondsOf(trial);
  if (!seconds) {
    scoreboard.recordFailure();
    state.SkipWithError("the result is wrong");
    return;
  }
  while (state.KeepRunning()) state.SetIterationTime(*seconds);
  state.counters["updates/s"] = trial.updates() / *seconds;
  if (skips) {
    scoreboard.skip();
  } else {
    scoreboard.record(name, trial.updates() / *seconds);
  }
}

/// Registers the trial that `make()` returns, unless `name` is there already.
template <class Make>
void enterTrial(const std::string& name, const Make& make) {
  if (!Scoreboard::instance().enter(name)) return;
  const auto run = [name, make](benchmark::State& state) { measure(state, name, make()); };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMicrosecond);
}

}  // namespace bench
