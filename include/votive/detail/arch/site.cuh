// What only the simulator needs to be told. On a GPU it is all nothing.
#pragma once

#include <votive/detail/arch/target.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// As a last parameter, `CallSite site = {}` is the caller's line. The macro hands it to an
/// intrinsic, after any other arguments.
#if defined(VOTIVE_SIMULATOR)
using CallSite = simulator::SourceLine;
#define VOTIVE_DETAIL_AT(site) site
#define VOTIVE_DETAIL_AND_AT(site) , site
#else
struct CallSite {};
#define VOTIVE_DETAIL_AT(site)
#define VOTIVE_DETAIL_AND_AT(site)
#endif

/// While one lives, this thread's atomics may overlap the plain accesses of others.
struct RacesOnPurpose {
#if defined(VOTIVE_SIMULATOR)
  RacesOnPurpose() { simulator::Block::Uninterrupted()->thread().racesOnPurpose = true; }
  ~RacesOnPurpose() {
    simulator::Block::Uninterrupted(*simulator::Block::active())->thread().racesOnPurpose = false;
  }
#endif
};

/// While one lives, this thread's atomics are work even if they change nothing. The simulator would
/// otherwise take a long loop of them for an endless spin.
struct NotWaiting {
#if defined(VOTIVE_SIMULATOR)
  NotWaiting() { ++simulator::Block::Uninterrupted()->thread().notWaiting; }
  ~NotWaiting() {
    --simulator::Block::Uninterrupted(*simulator::Block::active())->thread().notWaiting;
  }
#endif
};

}  // namespace detail
VOTIVE_END_NAMESPACE
