#include <benchmark/benchmark.h>

#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>
#include <votive/runtime.cuh>

#include "results.h"
#include "scoreboard.h"

int main(int argc, char** argv) try {
  // Flags on the command line come later, and win.
  std::vector<std::string> words{
      argv[0], "--benchmark_repetitions=" + std::to_string(bench::Scoreboard::kRepetitions),
      "--benchmark_enable_random_interleaving=true", "--benchmark_display_aggregates_only=true"};
  const std::string jsonFlag = "--json=";
  std::string jsonPath;
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    if (word.rfind(jsonFlag, 0) == 0) {
      jsonPath = word.substr(jsonFlag.size());
    } else {
      words.push_back(word);
    }
  }
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  int count = static_cast<int>(arguments.size());

  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  bench::Results results{
      votive::deviceName(),
      std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10),
      {}};
  benchmark::AddCustomContext("GPU", results.gpu);
  benchmark::AddCustomContext("CUDA", results.toolkit);

  bench::addBenchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();

  const bench::Scoreboard& scoreboard = bench::Scoreboard::instance();
  results.outcomes = scoreboard.outcomes();
  results.print();
  if (scoreboard.failed()) throw std::runtime_error("some results were wrong");
  if (!jsonPath.empty()) results.writeJson(jsonPath);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
  return 1;
}
