// Times calls that the host bounds. Its speed drifts by more than their differences, so the usual
// repetitions would not do.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "measure.cuh"

namespace bench {

/// Makes a call `calls` times a run, so that even a short one outlasts the timer's events.
struct Repeated {
  std::function<void()> call;
  std::function<bool()> right;
  std::size_t calls;
  std::size_t updatesEach = 1;

  void run() const {
    for (std::size_t i = 0; i < calls; ++i) call();
  }

  double updates() const { return static_cast<double>(calls * updatesEach); }
};

struct Technique {
  std::string name;
  std::function<Repeated()> make;
};

/// The median rates of techniques that take turns, many times over.
inline void measureInTurns(benchmark::State& state, const std::string& scenario,
                           const std::vector<Technique>& techniques) {
  const Timer timer;
  std::vector<Repeated> trials;
  for (const Technique& technique : techniques) {
    timer.seconds(trials.emplace_back(technique.make()));
    if (trials.back().right()) continue;
    Scoreboard::instance().recordFailure();
    state.SkipWithError("the result is wrong");
    return;
  }

  std::vector<std::vector<double>> times(trials.size());
  double total = 0;
  for (std::size_t round = 0; round < 21 || total < 0.3; ++round) {
    for (std::size_t turn = 0; turn < trials.size(); ++turn) {
      const std::size_t which = (round + turn) % trials.size();
      total += times[which].emplace_back(timer.seconds(trials[which]));
    }
  }
  for (std::size_t which = 0; which < trials.size(); ++which) {
    std::sort(times[which].begin(), times[which].end());
    const double rate = trials[which].updates() / times[which][times[which].size() / 2];
    state.counters[techniques[which].name] = rate;
    Scoreboard::instance().record(scenario + "/" + techniques[which].name, rate);
  }
  while (state.KeepRunning()) state.SetIterationTime(total);
}

/// Sets the first technique beside each other.
inline void compareInTurns(const std::string& scenario, const std::vector<Technique>& techniques,
                           double target) {
  const Technique& subject = techniques.front();
  for (const Technique& technique : techniques) {
    Scoreboard::instance().enter(scenario + "/" + technique.name, 1);
    if (&technique == &subject) continue;
    Scoreboard::instance().add({scenario, subject.name, {technique.name}, target});
  }
  const auto run = [=](benchmark::State& state) { measureInTurns(state, scenario, techniques); };
  benchmark::RegisterBenchmark((scenario + "/" + subject.name).c_str(), run)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(1);
}

}  // namespace bench
