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

/// Whether this build reports data races. A race does not make `launch` throw.
///
/// It can miss a race between two launches, or on eight bytes that more than four threads touch.
/// An unrelated fence can hide one too: an acquire comes after all earlier fences of its scope, and
/// after all releases at a multiple of 256 bytes from its address.
///
/// A report names the latest block in each resident place, which may be later than the one that
/// made the access. A loop on a `volatile` aborts the program at the time limit.
/// `TSAN_OPTIONS=atexit_sleep_ms=0` saves a second at exit.
inline constexpr bool kFindsRaces = VOTIVE_SIM_FINDS_RACES != 0;

}  // namespace sim
VOTIVE_END_NAMESPACE
