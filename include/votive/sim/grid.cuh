// Runs one launch: interleaves its resident blocks and notices when it cannot end.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>
#include <votive/sim/block.cuh>
#include <votive/sim/options.cuh>
#include <votive/sim/preemption.cuh>
#include <votive/sim/worker.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Only one block runs at any moment, while the launching thread watches it. That makes every
/// memory access sequentially consistent, and lets a seed replay a run.
class Grid {
 public:
  Grid(const Kernel& kernel, const sim::Options& options, FiberPool& fibers)
      : kernel_(kernel), options_(options), random_(options.seed), blocks_(volumeOf(kernel.grid)) {
    while (started_ < blocks_ && started_ < static_cast<std::uint64_t>(options.residentBlocks)) {
      residents_.push_back(std::make_unique<Resident>(kernel, random_, progress_, fibers));
      loadNext(residents_.back()->block);
    }
  }

  /// Throws a report if the kernel fails or cannot end.
  void run() {
    while (!residents_.empty()) {
      const std::size_t pick = random_.below(residents_.size());
      Block& block = residents_[pick]->block;
      runSlice(*residents_[pick]);

      if (!block.failure().empty()) stop(block.failure());
      if (block.deadlocked()) stop("deadlock: no thread can go on" + block.describeThreads());
      if (block.finished() && started_ < blocks_) {
        loadNext(block);
      } else if (block.finished()) {
        residents_.erase(residents_.begin() + static_cast<std::ptrdiff_t>(pick));
      }
      checkForSpins();
    }
  }

 private:
  struct Resident {
    Resident(const Kernel& kernel, Random& random, Progress& progress, FiberPool& fibers)
        : block(kernel, random, progress, fibers) {}

    Block block;
    Worker worker;
  };

  // Slices of every scale, from one step to 2^14: short ones interleave blocks finely, and long
  // ones spread the cost of changing operating-system threads.
  static constexpr unsigned kLongestSliceLog2 = 14;

  // Preemption depends on timing, which no seed replays, so it starts only after a stall this long.
  static constexpr double kStallSeconds = 0.25;

  void loadNext(Block& block) { block.load(coordinatesOf(started_++, kernel_.grid)); }

  void runSlice(Resident& resident) {
    const std::uint64_t steps = std::uint64_t{1} << random_.below(kLongestSliceLog2 + 1);
    const Progress before = progress_;
    const double start = resident.worker.secondsUsed();

    resident.worker.start([&block = resident.block, steps] { block.run(steps); });
    watch(resident, start);

    const double used = resident.worker.secondsUsed() - start;
    const bool finished = progress_.finishedThreads != before.finishedThreads;
    const bool opened = progress_.openedBarriers != before.openedBarriers;
    secondsSinceFinish_ = finished ? 0 : secondsSinceFinish_ + used;
    secondsSinceBarrier_ = finished || opened ? 0 : secondsSinceBarrier_ + used;
  }

  /// Waits for the slice to end, and cuts it short if it runs long.
  void watch(Resident& resident, double start) {
    using std::chrono::microseconds;
    std::uint64_t steps = resident.block.steps();
    double lastStep = start;
    while (!resident.worker.waitFor(preemption_ ? microseconds(100) : microseconds(10'000))) {
      const double now = resident.worker.secondsUsed();
      const std::uint64_t stepsNow = resident.block.steps();
      const bool stepped = stepsNow != steps;
      steps = stepsNow;
      if (stepped) lastStep = now;

      const bool stalled = !stepped && (preemption_ || now - lastStep > kStallSeconds);
      if (!stalled && now - start <= options_.timeLimit) continue;
      if (!preemption_) preemption_.emplace(kernel_.code);
      Preemption::interrupt(resident.worker.handle());

      if (now - lastStep > options_.timeLimit + (8 * kStallSeconds)) {
        std::fputs(
            "votive: endless spin: a simulated thread is stuck where it cannot be interrupted, "
            "outside the kernel's own program. Raise VOTIVE_SIM_TIME_LIMIT if it needs longer.\n",
            stderr);
        std::abort();
      }
    }
  }

  void checkForSpins() const {
    const auto onlySpins = [](const auto& resident) { return resident->block.onlySpins(); };
    if (progress_.repeats > options_.spinLimit &&
        std::all_of(residents_.begin(), residents_.end(), onlySpins)) {
      stopSpin("every thread that can run repeats an atomic that changes nothing",
               "VOTIVE_SIM_SPIN_LIMIT");
    }
    if (secondsSinceFinish_ > options_.timeLimit || secondsSinceBarrier_ > options_.timeLimit / 4) {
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
    throw std::runtime_error(
        report + "\nReplay with VOTIVE_SIM_SEED=" + std::to_string(options_.seed) + ".");
  }

  const Kernel& kernel_;
  sim::Options options_;
  Random random_;
  Progress progress_;
  std::uint64_t blocks_;
  std::uint64_t started_ = 0;
  double secondsSinceFinish_ = 0;
  double secondsSinceBarrier_ = 0;  // or since a thread finished, if that came later
  std::optional<Preemption> preemption_;
  std::vector<std::unique_ptr<Resident>> residents_;
};

/// Runs `kernel` to its end, or throws a report. Launches from several host threads take turns.
inline void run(const Kernel& kernel) {
  if (Block::active() != nullptr) throw std::logic_error("a kernel cannot launch another");
  const sim::Options options = sim::options();
  if (options.residentBlocks < 1 || options.stackBytes < (std::size_t{32} << 10)) {
    throw std::invalid_argument(
        "votive::sim::options() needs residentBlocks of at least 1 and stackBytes of at least "
        "32768");
  }

  // Never destroyed, so that the destructor of a global may still launch.
  static auto& turn = *new std::mutex;
  static auto& fibers = *new FiberPool;
  const std::lock_guard lock(turn);
  fibers.reclaim(options.stackBytes);
  Grid(kernel, options, fibers).run();
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
