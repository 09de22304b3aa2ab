#include "results.h"

#include <cstdio>
#include <fstream>
#include <iomanip>
#include <stdexcept>

namespace bench {

void Results::print() const {
  std::printf("\nBillion updates/s on %s with CUDA %s.\n\n", gpu.c_str(), toolkit.c_str());
  std::puts("| Scenario | Call | Votive | Best peer | Its rate | Ratio | Target |");
  std::puts("|---|---|--:|---|--:|--:|--:|");
  for (const auto& [comparison, rate, bestPeer, peerRate] : outcomes) {
    const double ratio = rate / peerRate;
    std::printf("| %s | %s | %.4g | %s | %.4g | %.2f |", comparison.scenario.c_str(),
                comparison.subject.c_str(), rate / 1e9, bestPeer.c_str(), peerRate / 1e9, ratio);
    if (comparison.target) {
      std::printf(" %g%s", *comparison.target, ratio >= *comparison.target ? "" : " MISSED");
    }
    std::puts(" |");
  }
}

void Results::writeJson(const std::string& path) const {
  std::ofstream file(path);
  file << "{\"gpu\": " << std::quoted(gpu) << ", \"toolkit\": " << std::quoted(toolkit)
       << ", \"comparisons\": [";
  const char* separator = "\n";
  for (const auto& [comparison, rate, bestPeer, peerRate] : outcomes) {
    file << separator << "  {\"scenario\": " << std::quoted(comparison.scenario)
         << ", \"subject\": " << std::quoted(comparison.subject) << ", \"rate\": " << rate
         << ", \"peer\": " << std::quoted(bestPeer) << ", \"peerRate\": " << peerRate;
    if (comparison.target) file << ", \"target\": " << *comparison.target;
    file << "}";
    separator = ",\n";
  }
  file << "\n]}\n";
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path);
}

}  // namespace bench
