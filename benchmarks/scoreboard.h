// Collects the rates that the benchmarks measure, and sets each of Votive's beside its best peer.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// Benchmarks are named <scenario>/<technique>.
struct Comparison {
  std::string scenario;
  std::string subject;
  std::vector<std::string> peers;
  std::optional<double> target;  ///< the least ratio of the subject's rate to its best peer's
};

/// The rates of one benchmark's repetitions.
struct Rates {
  double best = 0;
  double worst = 0;
  int count = 0;

  /// The share of the best rate that the worst lacks. Nothing unless it was repeated.
  std::optional<double> spread() const {
    return count > 1 ? std::optional(1 - (worst / best)) : std::nullopt;
  }
};

/// A comparison whose subject and peers have all been run.
struct Outcome {
  Comparison comparison;
  Rates rates;
  std::string bestPeer;
  Rates peerRates;
};

class Scoreboard {
 public:
  /// The launches that came before can move the speed of the fastest kernels by a fifth, so a
  /// benchmark is repeated at different points of the run.
  static constexpr int kRepetitions = 5;

  static Scoreboard& instance();

  void add(Comparison comparison);

  /// Whether this is the first time that `benchmark` is entered.
  bool enter(const std::string& benchmark, int repetitions = kRepetitions);

  /// Notes one repetition, and now and then shows how many are done.
  void record(const std::string& benchmark, double updatesPerSecond);

  /// In place of a repetition that is left out.
  void skip() { --planned_; }

  /// The best so far. Zero until one is recorded.
  double rateOf(const std::string& benchmark) const { return rates_.at(benchmark).best; }

  void recordFailure() { failed_ = true; }
  bool failed() const { return failed_; }

  std::vector<Outcome> outcomes() const;

 private:
  std::vector<Comparison> comparisons_;
  std::map<std::string, Rates> rates_;
  bool failed_ = false;
  int planned_ = 0;
  int recorded_ = 0;
  std::chrono::steady_clock::time_point lastShown_;
};

/// Each program defines this.
void addBenchmarks();

}  // namespace bench
