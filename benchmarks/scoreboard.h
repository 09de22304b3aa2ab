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

/// A comparison whose subject and peers have all been run.
struct Outcome {
  Comparison comparison;
  double rate;
  std::string bestPeer;
  double peerRate;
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

  /// Keeps the best of a benchmark's repetitions, and now and then shows how many are done.
  void record(const std::string& benchmark, double updatesPerSecond);

  /// Zero until one is recorded.
  double rateOf(const std::string& benchmark) const { return rates_.at(benchmark); }

  void recordFailure() { failed_ = true; }
  bool failed() const { return failed_; }

  std::vector<Outcome> outcomes() const;

 private:
  std::vector<Comparison> comparisons_;
  std::map<std::string, double> rates_;
  bool failed_ = false;
  int planned_ = 0;
  int recorded_ = 0;
  std::chrono::steady_clock::time_point lastShown_;
};

/// Each program defines this.
void addBenchmarks();

}  // namespace bench
