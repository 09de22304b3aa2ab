// Whether the simulator is built to find data races.
#pragma once

#include <votive/config.cuh>

#if defined(__has_feature)
#define VOTIVE_DETAIL_HAS_FEATURE(feature) __has_feature(feature)
#else
#define VOTIVE_DETAIL_HAS_FEATURE(feature) 0
#endif

/// 1 in a ThreadSanitizer build, and 0 in any other.
#if defined(__SANITIZE_THREAD__) || VOTIVE_DETAIL_HAS_FEATURE(thread_sanitizer)
#define VOTIVE_SIM_FINDS_RACES 1
#else
#define VOTIVE_SIM_FINDS_RACES 0
#endif

VOTIVE_BEGIN_NAMESPACE
namespace sim {

/// Whether this build reports data races.
inline constexpr bool kFindsRaces = VOTIVE_SIM_FINDS_RACES != 0;

}  // namespace sim
VOTIVE_END_NAMESPACE
