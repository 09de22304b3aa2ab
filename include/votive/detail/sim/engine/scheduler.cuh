// Which thread of a block runs next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>
#include <votive/detail/sim/engine/lock_step.cuh>
#include <votive/detail/sim/engine/random.cuh>
#include <votive/detail/sim/engine/thread.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Draws from the threads that are ready. Of a lock-step warp, only one lane is at a time.
class Scheduler {
 public:
  Scheduler(std::vector<Thread>& threads, bool lockStep, Random& random, const Progress& progress)
      : threads_(threads.data()),
        threadCount_(static_cast<unsigned>(threads.size())),
        lockStep_(lockStep),
        random_(random),
        progress_(progress) {}

  VOTIVE_DETAIL_HOT bool lockStep() const { return lockStep_; }
  VOTIVE_DETAIL_HOT unsigned warps() const { return (threadCount_ + warpSize - 1) / warpSize; }
  VOTIVE_DETAIL_HOT Warp warp(unsigned index) const {
    return Warp::of(threads_, threadCount_, index);
  }

  /// Lets `lanes` of `warp` go on, from one place.
  VOTIVE_DETAIL_STEP void resume(Warp warp, unsigned lanes) {
    if (lanes == 0) return;
    if (lockStep()) {
      lockStepWarps_[warp.index()].join(lanes);
      if (picked_ == nullptr || picked_->warp() != warp.index()) offerLane(warp);
    } else {
      for (; lanes != 0; lanes &= lanes - 1) offer(warp.lowest(lanes));
    }
  }

  /// The running thread has taken a step, and can take another.
  VOTIVE_DETAIL_HOT void proceed(Thread& thread) {
    if (!lockStep()) offer(thread);
  }

  /// The running thread waits for others, or has ended.
  VOTIVE_DETAIL_HOT void suspend(const Thread& thread) {
    if (lockStep()) lockStepWarps_[thread.warp()].drop(thread);
  }

  /// The lanes that may run beside `thread`, as far as the scheduler is concerned.
  unsigned unstarved(const Thread& thread) const {
    return lockStep() ? lockStepWarps_[thread.warp()].active() : ~0U;
  }

  /// Ends the running thread's step, and picks the next if `more` and there is one.
  VOTIVE_DETAIL_HOT Thread* pick(bool more) {
    if (lockStep() && picked_ != nullptr) offerLane(warp(picked_->warp()));
    picked_ = nullptr;
    if (!more || !hasReady()) return nullptr;

    std::size_t pick = random_.below(readyCount_);
    if (lags(pick) && readyInWarp_[laggard_] != readyCount_) {
      for (int redraw = 0; redraw < kRedraws && lags(pick); ++redraw) {
        pick = random_.below(readyCount_);
      }
    }
    picked_ = &threads_[ready_[pick]];
    ready_[pick] = ready_[--readyCount_];
    --readyInWarp_[picked_->warp()];
    return picked_;
  }

  /// Even odds keep warps within a step or two of each other, which hides a missing barrier. So
  /// half of the time one warp is held back.
  void pickLaggard() { laggard_ = random_.below(std::size_t{2} * warps()); }

  void wakeSleepers() {
    while (nextAlarm() <= progress_.clock) {
      std::pop_heap(asleep_.begin(), asleep_.end(), wakesLater);
      Thread& thread = *asleep_.back();
      asleep_.pop_back();
      offer(thread);
    }
  }

  std::uint64_t nextAlarm() const { return asleep_.empty() ? kNever : asleep_.front()->alarm; }
  VOTIVE_DETAIL_HOT bool hasReady() const { return readyCount_ != 0; }
  bool stuck() const { return !hasReady() && asleep_.empty(); }

  bool readyOnlySpin() const {
    return std::all_of(ready_, ready_ + readyCount_,
                       [&](unsigned rank) { return spins(threads_[rank]); });
  }

  bool allOnlySpin() const {
    return readyOnlySpin() && std::all_of(asleep_.begin(), asleep_.end(),
                                          [&](const Thread* thread) { return spins(*thread); });
  }

  static constexpr std::uint64_t kNever = ~std::uint64_t{0};

 private:
  static constexpr int kRedraws = 32;  // before a thread of the lagging warp runs after all

  static bool wakesLater(const Thread* a, const Thread* b) {
    return std::pair(a->alarm, a->rank) > std::pair(b->alarm, b->rank);
  }

  bool spins(const Thread& thread) const { return thread.spinEpoch == progress_.epoch; }
  VOTIVE_DETAIL_HOT bool lags(std::size_t place) const {
    return ready_[place] / warpSize == laggard_;
  }

  VOTIVE_DETAIL_HOT void offer(Thread& thread) {
    if (thread.alarm > progress_.clock) return putToSleep(thread);
    ready_[readyCount_++] = thread.rank;
    ++readyInWarp_[thread.warp()];
  }

  void putToSleep(Thread& thread) {
    asleep_.push_back(&thread);
    std::push_heap(asleep_.begin(), asleep_.end(), wakesLater);
  }

  void offerLane(Warp warp) {
    if (Thread* lane = lockStepWarps_[warp.index()].next(warp, random_)) offer(*lane);
  }

  Thread* threads_;
  unsigned threadCount_;
  bool lockStep_;
  Random& random_;
  const Progress& progress_;

  // Plain arrays, because an unoptimised build would call a function for each access to any other.
  unsigned ready_[kMostThreads]{};  // ranks
  unsigned readyCount_ = 0;
  unsigned readyInWarp_[kMostWarps]{};
  LockStepWarp lockStepWarps_[kMostWarps];
  std::vector<Thread*> asleep_;  // a heap
  Thread* picked_ = nullptr;
  std::size_t laggard_ = 0;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
