// Lets tests/mutants.py take out one barrier or fence without compiling anything again. Only a
// build with VOTIVE_SIM_MUTANTS reads these variables.
//
//   VOTIVE_SIM_REMOVE=file:line  a barrier there is skipped, and seems to count every thread
//   VOTIVE_SIM_RELAX=file:line   a barrier, fence or atomic there orders no memory
//   VOTIVE_SIM_LIST_SITES=1      each line that either could name is printed when first reached
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>
#include <votive/detail/sim/engine/thread.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

enum class Mutation { none, removed, relaxed };

#if defined(VOTIVE_SIM_MUTANTS)

// Not a local: the guard of one would order the thread that made it before all others, and hide
// races.
inline std::map<std::pair<int, const char*>, Mutation> knownSites;

inline Mutation mutationAt(SourceLine site) {
  const auto [entry, isNew] = knownSites.try_emplace({site.line, site.file}, Mutation::none);
  if (isNew) {
    const std::string name = std::string(site.file) + ":" + std::to_string(site.line);
    const auto namedBy = [&](const char* variable) {
      const char* value = std::getenv(variable);
      return value != nullptr && name == value;
    };
    if (namedBy("VOTIVE_SIM_REMOVE")) entry->second = Mutation::removed;
    if (namedBy("VOTIVE_SIM_RELAX")) entry->second = Mutation::relaxed;
    if (std::getenv("VOTIVE_SIM_LIST_SITES") != nullptr) {
      std::fprintf(stderr, "site %s\n", name.c_str());
    }
  }
  return entry->second;
}

#else

VOTIVE_DETAIL_HOT inline Mutation mutationAt(SourceLine /*site*/) { return Mutation::none; }

#endif

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
