// Enters keyed trials, and their comparisons onto the scoreboard.
#pragma once

#include <optional>
#include <string>

#include "measure.cuh"

namespace bench {

/// Each program defines its own, with a name().
struct Load;

/// Each technique is made from a load, and has a kName and a run().
template <class Subject, class AnyLoad = Load, class... Peers>
void compare(const std::string& work, AnyLoad load, BestOf<Peers...> /*peers*/,
             std::optional<double> target = {}) {
  const std::string scenario = work + ", " + load.name();
  enterTrial(scenario + "/" + Subject::kName, [load] { return Subject(load); });
  (enterTrial(scenario + "/" + Peers::kName, [load] { return Peers(load); }), ...);
  Scoreboard::instance().add({scenario, Subject::kName, {Peers::kName...}, target});
}

}  // namespace bench
