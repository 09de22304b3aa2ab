#include "scoreboard.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace bench {

Scoreboard& Scoreboard::instance() {
  static Scoreboard scoreboard;
  return scoreboard;
}

void Scoreboard::add(Comparison comparison) { comparisons_.push_back(std::move(comparison)); }

bool Scoreboard::enter(const std::string& benchmark, int repetitions) {
  if (!rates_.emplace(benchmark, 0).second) return false;
  planned_ += repetitions;
  return true;
}

void Scoreboard::record(const std::string& benchmark, double updatesPerSecond) {
  rates_[benchmark] = std::max(rates_[benchmark], updatesPerSecond);
  ++recorded_;
  const auto now = std::chrono::steady_clock::now();
  if (now - lastShown_ < std::chrono::seconds(2)) return;
  lastShown_ = now;
  std::fprintf(stderr, "[%d/%d] %s\n", recorded_, std::max(planned_, recorded_), benchmark.c_str());
}

std::vector<Outcome> Scoreboard::outcomes() const {
  std::vector<Outcome> outcomes;
  for (const Comparison& comparison : comparisons_) {
    const auto rate = [&](const std::string& technique) {
      return rateOf(comparison.scenario + "/" + technique);
    };
    const auto [slowest, fastest] = std::minmax_element(
        comparison.peers.begin(), comparison.peers.end(),
        [&](const std::string& a, const std::string& b) { return rate(a) < rate(b); });
    if (rate(comparison.subject) == 0 || rate(*slowest) == 0) continue;
    outcomes.push_back({comparison, rate(comparison.subject), *fastest, rate(*fastest)});
  }
  return outcomes;
}

}  // namespace bench
