#include "results.h"

#include <cstdio>
#include <fstream>
#include <iomanip>
#include <stdexcept>

namespace bench {

void Results::print() const {
  std::printf("\nBillion updates/s on %s with CUDA %s.\n\n", gpu.c_str(), toolkit.c_str());
  std::puts("| Scenario | Call | Votive | Best peer | Its rate | Ratio | At worst | Target |");
  std::puts("|---|---|--:|---|--:|--:|--:|--:|");
  for (const auto& [comparison, rates, bestPeer, peerRates] : outcomes) {
    const double ratio = rates.best / peerRates.best;
    std::printf("| %s | %s | %.4g | %s | %.4g | %.2f | %.2f |", comparison.scenario.c_str(),
                comparison.subject.c_str(), rates.best / 1e9, bestPeer.c_str(),
                peerRates.best / 1e9, ratio, rates.worst / peerRates.best);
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
  for (const auto& [comparison, rates, bestPeer, peerRates] : outcomes) {
    file << separator << "  {\"scenario\": " << std::quoted(comparison.scenario)
         << ", \"subject\": " << std::quoted(comparison.subject) << ", \"rate\": " << rates.best
         << ", \"peer\": " << std::quoted(bestPeer) << ", \"peerRate\": " << peerRates.best;
    if (const auto spread = rates.spread()) file << ", \"spread\": " << *spread;
    if (const auto spread = peerRates.spread()) file << ", \"peerSpread\": " << *spread;
    if (comparison.target) file << ", \"target\": " << *comparison.target;
    file << "}";
    separator = ",\n";
  }
  file << "\n]}\n";
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path);
}

}  // namespace bench
