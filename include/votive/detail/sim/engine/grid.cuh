// Runs one launch: interleaves its resident blocks and notices when it cannot end.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>
#include <votive/detail/sim/engine/block.cuh>
#include <votive/detail/sim/engine/crashes.cuh>
#include <votive/detail/sim/engine/preemption.cuh>
#include <votive/detail/sim/engine/worker.cuh>
#include <votive/detail/util/arithmetic.cuh>
#include <votive/sim/options.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Only one block runs at any moment. That makes every memory access sequentially consistent, and
/// lets a seed replay a run. Each block's worker wakes the next, while the launching thread
/// watches.
class Grid {
 public:
  Grid(const Kernel& kernel, const sim::Options& options, FiberPool& fibers)
      : launch_{kernel, options}, blocks_(volumeOf(kernel.grid)) {
    while (started_ < blocks_ && started_ < static_cast<std::uint64_t>(options.residentBlocks)) {
      residents_.push_back(&places_.emplace_back(*this, fibers));
      loadNext(residents_.back()->block);
    }
  }

  /// Throws a report if the kernel fails or cannot end.
  void run() {
    const Unwatched unwatched;
    running_ = pickResident();
    running_.load()->worker.wake();
    watch();
    if (report_) std::rethrow_exception(report_);
  }

 private:
  struct Resident {
    Resident(Grid& grid, FiberPool& fibers)
        : worker([this, &grid] { grid.takeTurn(*this); }), block(grid.launch_, fibers) {}

    std::atomic<double> sliceStart{0};  // on the worker's clock
    Worker worker;
    Block block;  // last, so that its threads' accesses are in order before shared memory goes
  };

  // Slices of every scale, from one step to 2^14: short ones interleave blocks finely, and long
  // ones spread the cost of changing operating-system threads.
  static constexpr unsigned kLongestSliceLog2 = 14;

  // Preemption depends on timing, which no seed replays, so it starts only after a stall this long.
  static constexpr double kStallSeconds = 0.25;

  void loadNext(Block& block) { block.load(coordinatesOf(started_++, launch_.kernel.grid)); }

  bool everyResident(bool (Scheduler::*test)() const) const {
    return std::all_of(residents_.begin(), residents_.end(),
                       [=](Resident* resident) { return (resident->block.scheduler().*test)(); });
  }

  /// One that has a thread ready. While none has work to do, time leaps to the next alarm.
  Resident* pickResident() {
    std::uint64_t alarm = Scheduler::kNever;
    for (Resident* resident : residents_) {
      alarm = std::min(alarm, resident->block.scheduler().nextAlarm());
    }
    if (alarm != Scheduler::kNever && everyResident(&Scheduler::readyOnlySpin)) {
      launch_.progress.clock = std::max(launch_.progress.clock, alarm);
    }
    for (Resident* resident : residents_) resident->block.scheduler().wakeSleepers();
    while (true) {
      Resident* const resident = residents_[launch_.random.below(residents_.size())];
      if (resident->block.scheduler().hasReady()) return resident;
    }
  }

  /// On the resident's worker: runs slices until another block is picked or the launch ends.
  void takeTurn(Resident& resident) {
    const Unwatched unwatched;
    Resident* next = &resident;
    try {
      while (next == &resident) {
        runSlice(resident);
        settle(resident);
        next = residents_.empty() ? nullptr : pickResident();
      }
    } catch (...) {
      report_ = std::current_exception();
      next = nullptr;
    }
    if (next == nullptr) return ended_.ring();
    running_ = next;
    next->worker.wake();
  }

  void runSlice(Resident& resident) {
    const std::uint64_t steps = std::uint64_t{1} << launch_.random.below(kLongestSliceLog2 + 1);
    const Progress before = launch_.progress;
    resident.block.run(steps);

    const double now = resident.worker.secondsUsed();
    const double used = now - resident.sliceStart.exchange(now);
    const bool finished = launch_.progress.finishedThreads != before.finishedThreads;
    const bool opened = launch_.progress.openedBarriers != before.openedBarriers;
    secondsSinceFinish_ = finished ? 0 : secondsSinceFinish_ + used;
    secondsSinceBarrier_ = finished || opened ? 0 : secondsSinceBarrier_ + used;
  }

  void settle(Resident& resident) {
    Block& block = resident.block;
    if (!block.failure().empty()) stop(block.failure());
    if (block.deadlocked()) stop("deadlock: no thread can go on" + block.describeThreads());
    if (block.finished() && started_ < blocks_) {
      loadNext(block);
    } else if (block.finished()) {
      residents_.erase(std::find(residents_.begin(), residents_.end(), &resident));
    }
    checkForSpins();
  }

  /// Waits for the launch to end, and cuts short a slice that runs long.
  void watch() {
    using std::chrono::microseconds;
    const Resident* seen = nullptr;
    std::uint64_t steps = 0;
    double lastStep = 0;
    while (!ended_.waitFor(preemption_ ? microseconds(50) : microseconds(10'000))) {
      Resident& resident = *running_;
      const double now = resident.worker.secondsUsed();
      const double start = resident.sliceStart;
      const bool stepped = &resident != seen || resident.block.steps() != steps;
      seen = &resident;
      steps = resident.block.steps();
      if (stepped) lastStep = now;

      const bool stalled = !stepped && (preemption_ || now - lastStep > kStallSeconds);
      if (!stalled && now - start <= launch_.options.timeLimit) continue;
      if (!preemption_) preemption_.emplace(launch_.kernel.code);
      Preemption::interrupt(resident.worker.handle());

      if (now - lastStep > launch_.options.timeLimit + (8 * kStallSeconds)) {
        resident.block.printLastWords(
            "endless spin where it cannot be interrupted, outside the kernel's own program or "
            "under ThreadSanitizer (raise VOTIVE_SIM_TIME_LIMIT if it needs longer)");
        std::abort();
      }
    }
  }

  void checkForSpins() const {
    if (launch_.progress.repeats > launch_.options.spinLimit &&
        everyResident(&Scheduler::allOnlySpin)) {
      stopSpin("every thread that can run repeats an atomic that changes nothing",
               "VOTIVE_SIM_SPIN_LIMIT");
    }
    if (secondsSinceFinish_ > launch_.options.timeLimit ||
        secondsSinceBarrier_ > launch_.options.timeLimit / 4) {
      stopSpin("no thread has finished within the time limit", "VOTIVE_SIM_TIME_LIMIT");
    }
  }

  [[noreturn]] void stopSpin(const std::string& sign, const std::string& limit) const {
    std::string report = "endless spin: " + sign;
    for (const auto& resident : residents_) report += resident->block.describeThreads();
    if (started_ < blocks_) {
      report += "\n  blocks that cannot start until one of these ends: " +
                std::to_string(blocks_ - started_);
    }
    stop(report + "\nIf the kernel only needs longer, raise " + limit + ".");
  }

  [[noreturn]] void stop(const std::string& report) const {
    throw std::runtime_error(report + describeReplay(launch_.options.seed));
  }

  Launch launch_;
  std::uint64_t blocks_;
  std::uint64_t started_ = 0;
  double secondsSinceFinish_ = 0;
  double secondsSinceBarrier_ = 0;  // or since a thread finished, if that came later
  std::optional<Preemption> preemption_;
  std::exception_ptr report_;
  Bell ended_;
  std::atomic<Resident*> running_{nullptr};
  std::list<Resident> places_;
  std::vector<Resident*> residents_;  // the places that hold a block
};

inline sim::Options checkedOptions() {
  const sim::Options options = sim::options();
  if (options.residentBlocks < 1 || options.stackBytes < (std::size_t{32} << 10) ||
      options.stackBytes > kAddressableBytes || !(options.timeLimit > 0)) {
    throw std::invalid_argument(
        "votive::sim::options() needs residentBlocks of at least 1, stackBytes from 32768 to 2^56 "
        "and a timeLimit above 0");
  }
  return options;
}

/// Runs `kernel` to its end, or throws a report. Launches from several host threads take turns.
inline void run(const Kernel& kernel) {
  if (Block::active() != nullptr) throw std::logic_error("a kernel cannot launch another");
  const sim::Options options = checkedOptions();

  constexpr std::uint64_t kMostWatchedThreads = 7168;  // it aborts at 8128, the host's included
  const auto residents =
      std::min(volumeOf(kernel.grid), static_cast<std::uint64_t>(options.residentBlocks));
  if (sim::kFindsRaces && residents * volumeOf(kernel.block) > kMostWatchedThreads) {
    throw std::invalid_argument(
        "ThreadSanitizer can follow 7168 resident threads; lower residentBlocks in "
        "votive::sim::options()");
  }

  // Never destroyed, so that the destructor of a global may still launch.
  static auto& turn = *new std::mutex;
  static auto& fibers = *new FiberPool;
  const std::lock_guard lock(turn);
  fibers.reclaim(options.stackBytes);
  const CrashWatch crashWatch;
  Grid(kernel, options, fibers).run();
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
