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
  if (!rates_.try_emplace(benchmark).second) return false;
  planned_ += repetitions;
  return true;
}

void Scoreboard::record(const std::string& benchmark, double updatesPerSecond) {
  Rates& rates = rates_[benchmark];
  rates.best = std::max(rates.best, updatesPerSecond);
  rates.worst = rates.count == 0 ? updatesPerSecond : std::min(rates.worst, updatesPerSecond);
  ++rates.count;
  ++recorded_;
  const auto now = std::chrono::steady_clock::now();
  if (now - lastShown_ < std::chrono::seconds(2)) return;
  lastShown_ = now;
  std::fprintf(stderr, "[%d/%d] %s\n", recorded_, std::max(planned_, recorded_), benchmark.c_str());
}

std::vector<Outcome> Scoreboard::outcomes() const {
  std::vector<Outcome> outcomes;
  for (const Comparison& comparison : comparisons_) {
    const auto rates = [&](const std::string& technique) {
      return rates_.at(comparison.scenario + "/" + technique);
    };
    const auto [slowest, fastest] = std::minmax_element(
        comparison.peers.begin(), comparison.peers.end(),
        [&](const std::string& a, const std::string& b) { return rates(a).best < rates(b).best; });
    if (rates(comparison.subject).count == 0 || rates(*slowest).count == 0) continue;
    outcomes.push_back({comparison, rates(comparison.subject), *fastest, rates(*fastest)});
  }
  return outcomes;
}

}  // namespace bench
