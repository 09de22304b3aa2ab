#pragma once

#include <cstddef>
#include <cstdint>
#include <votive/config.cuh>
#include <votive/detail/sim/engine/environment.cuh>

/// The compute capability that the simulator poses as, times 100. Give it one value in a program.
/// It decides Votive's code paths and the default scheduler. CUDA's intrinsics all stay available.
#if defined(VOTIVE_SIM_ARCH)
#define VOTIVE_DETAIL_SIM_ARCH VOTIVE_SIM_ARCH
#else
#define VOTIVE_DETAIL_SIM_ARCH 900
#endif

static_assert(VOTIVE_DETAIL_SIM_ARCH >= 500,
              "VOTIVE_SIM_ARCH counts as __CUDA_ARCH__ does: 500 for sm_50, 1200 for sm_120.");

VOTIVE_BEGIN_NAMESPACE
namespace sim {

/// What the simulator does about something that is often, but not always, a mistake.
enum class Response {
  ignore,
  warn,  ///< prints on standard error, once for each line of source
  fail,  ///< ends the launch with a report
  zero,  ///< says nothing, and gives 0 in place of garbage
};

/// How the simulator runs a launch. One on a stream takes the options of the moment when it runs.
struct Options {
  /// Decides every interleaving: the same seed gives the same run.
  std::uint64_t seed = 1;

  /// Blocks that run side by side. The others start as these finish.
  int residentBlocks = 4;

  /// A launch fails once its threads have repeated this many atomics that changed nothing, and no
  /// thread is left that does anything else. Scoped loads count too. Of Votive's other calls, only
  /// those that can serve as a wait count: `tryPop`, locks, job pools, and a reference's `load`,
  /// `exchange`, `compareExchange` and `fetchAdd`. A spin on any other meets the time limit.
  std::uint64_t spinLimit = 4'000'000;

  /// A launch fails after this many seconds of processor time in which no thread finished, or a
  /// quarter as many in which no barrier opened either. A thread that spins inside another shared
  /// library cannot be interrupted, so the program then prints the report and aborts.
  double timeLimit = 60;

  /// The stack of each simulated thread.
  std::size_t stackBytes = std::size_t{256} << 10;

  /// Runs each warp as chips before sm_70 do at their worst: lanes that spin starve the others.
  /// The lanes of a `_sync` mask must then come from one line, and `__activemask()` gives all lanes
  /// on its side of a branch. Otherwise it gives any subset of the lanes at its line.
  bool lockStep = VOTIVE_DETAIL_SIM_ARCH < 700;

  /// As on a GPU, barriers and warp masks go on without threads that have ended. Without this, a
  /// thread that ends and so misses one is reported.
  bool allowEarlyExits = true;

  /// For a shuffle from a lane that takes no part, which gives garbage. Many correct kernels read
  /// such a lane and ignore the value. Votive's own shuffles never draw a response. CUDA leaves the
  /// value undefined, but an H200 gives 0, and NVIDIA's `reduction` sample needs that `zero`.
  Response absentLanes = Response::warn;
};

/// The options of the launches to come; change them between launches. They start from the
/// environment's VOTIVE_SIM_SEED, VOTIVE_SIM_LOCK_STEP, VOTIVE_SIM_SPIN_LIMIT,
/// VOTIVE_SIM_TIME_LIMIT and VOTIVE_SIM_ABSENT_LANES. The last takes the name of a Response, and
/// the others take whole numbers.
///
///     votive::sim::options().seed = 7;
inline Options& options() {
  static Options current = [] {
    Options initial;
    detail::readEnvironment("VOTIVE_SIM_SEED", initial.seed);
    detail::readEnvironment("VOTIVE_SIM_SPIN_LIMIT", initial.spinLimit);
    detail::readEnvironment("VOTIVE_SIM_TIME_LIMIT", initial.timeLimit);
    detail::readEnvironment("VOTIVE_SIM_LOCK_STEP", initial.lockStep);
    detail::readEnvironment("VOTIVE_SIM_ABSENT_LANES", initial.absentLanes,
                            {"ignore", "warn", "fail", "zero"});
    return initial;
  }();
  return current;
}

}  // namespace sim
VOTIVE_END_NAMESPACE
