// How long nvcc takes over one block's sum, written with Votive and with CUB. An "update" is a
// compilation.
#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdlib>
#include <string>

#include "scoreboard.h"

namespace bench {
namespace {

constexpr const char* kScenario = "a block's sum";

void enterCompilation(const std::string& technique, const std::string& file,
                      const std::string& flags = "") {
  constexpr int kRepetitions = 3;
  const std::string name = kScenario + ("/" + technique);
  const std::string command =
      "\"" NVCC "\" -ccbin \"" HOST_COMPILER "\" -std=c++17 -O2 -arch=sm_90 -c -I\"" SOURCE
      "/include\" -o \"" OUTPUT "/compiled.o\" \"" SOURCE "/benchmarks/compile/" +
      file + "\" " + flags;
  const auto run = [name, command](benchmark::State& state) {
    const auto start = std::chrono::steady_clock::now();
    // NOLINTNEXTLINE(bugprone-command-processor): made of the build's own paths
    if (std::system(command.c_str()) != 0) {
      Scoreboard::instance().recordFailure();
      state.SkipWithError("it does not compile");
      return;
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    while (state.KeepRunning()) state.SetIterationTime(time.count());
    Scoreboard::instance().record(name, 1 / time.count());
  };
  Scoreboard::instance().enter(name, kRepetitions);
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(kRepetitions)
      ->Unit(benchmark::kSecond);
}

}  // namespace

void addBenchmarks() {
  const std::string cub = "cub/block/block_reduce.cuh";
  enterCompilation("votive/atomic.cuh", "with_votive.cu");
  enterCompilation("votive/votive.cuh", "with_votive.cu", "-DEVERYTHING");
  enterCompilation(cub, "with_cub.cu");
  Scoreboard::instance().add({kScenario, "votive/atomic.cuh", {cub}, 1});
  Scoreboard::instance().add({kScenario, "votive/votive.cuh", {cub}, {}});
}

}  // namespace bench
