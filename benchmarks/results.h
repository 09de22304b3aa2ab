// A program's outcomes, for people and for report.py.
#pragma once

#include <string>
#include <vector>

#include "scoreboard.h"

namespace bench {

struct Results {
  std::string gpu;
  std::string toolkit;
  std::vector<Outcome> outcomes;

  /// As a Markdown table.
  void print() const;

  /// Throws std::runtime_error if it cannot.
  void writeJson(const std::string& path) const;
};

}  // namespace bench
