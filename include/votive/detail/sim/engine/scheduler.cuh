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

/// Draws a warp, and then a lane, from those that are ready. Of a lock-step warp, only one lane is
/// at a time.
class Scheduler {
 public:
  Scheduler(std::vector<Thread>& threads, bool lockStep, Random& random, const Progress& progress)
      : threads_(threads.data()),
        threadCount_(static_cast<unsigned>(threads.size())),
        lockStep_(lockStep),
        random_(random),
        progress_(progress),
        dice_{random.bits()} {}

  VOTIVE_DETAIL_HOT bool lockStep() const { return __builtin_expect(lockStep_, 0) != 0; }
  VOTIVE_DETAIL_HOT unsigned warps() const { return (threadCount_ + warpSize - 1) / warpSize; }
  VOTIVE_DETAIL_HOT Warp warp(unsigned index) const {
    return Warp::of(threads_, threadCount_, index);
  }

  /// Lets `lanes` of `warp` go on, from one place.
  VOTIVE_DETAIL_STEP void resume(Warp warp, unsigned lanes) {
    if (lanes == 0) return;
    if (lockStep()) {
      for (unsigned left = lanes; left != 0; left &= left - 1) {
        warp.lowest(left).state = Thread::State::runnable;
      }
      lockStepWarps_[warp.index()].join(lanes);
      if (picked_ == nullptr || picked_->warp() != warp.index()) offerLane(warp);
      return;
    }
    Ready& ready = readyIn(warp.index());
    Dice dice = dice_;  // copies, which can stay in registers
    std::size_t count = ready.count;
    for (; lanes != 0; lanes &= lanes - 1) {
      Thread& thread = warp.lowest(lanes);
      thread.state = Thread::State::runnable;
      ready.insert(thread, count++, dice);
    }
    ready.count = count;
    dice_ = dice;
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

  /// Ends the running thread's step, which leaves it in the state `After`. Picks the next thread if
  /// `more` and there is one.
  template <Thread::State After>
  VOTIVE_DETAIL_HOT Thread* pick(bool more) {
    if (lockStep() && picked_ != nullptr) offerLane(warp(std::exchange(picked_, nullptr)->warp()));
    if (!more) return nullptr;

    // A warp's stacks fit the cache, and its lanes take the same branches. A block's do not.
    if (After != Thread::State::atWarpIntrinsic || warp_->count == 0 || --stay_ == 0) {
      if (After == Thread::State::atWarpIntrinsic) stay_ = drawStay();
      warp_ = drawWarp();
      if (warp_->count == 0) return nullptr;
    }
    picked_ = warp_->take();
    if (warp_->count == 0 && warp_ != laggard_) removeFromAhead(warp_);
    return picked_;
  }

  /// Even odds keep warps within a step or two of each other, which hides a missing barrier. So
  /// half of the time one warp runs only while no other can.
  VOTIVE_DETAIL_STEP void pickLaggard() {
    const std::size_t index = random_.below(std::size_t{2} * warps());
    laggard_ = ready_ + (index < warps() ? index : kMostWarps);
    aheadCount_ = 0;
    for (Ready* ready = ready_; ready != ready_ + warps(); ++ready) {
      if (ready != laggard_ && ready->count != 0) ahead_[aheadCount_++] = ready;
    }
  }

  void wakeSleepers() {
    while (nextAlarm() <= progress_.clock) {
      std::pop_heap(asleep_.begin(), asleep_.end(), wakesLater);
      Thread& thread = *asleep_.back();
      asleep_.pop_back();
      offer(thread);
    }
  }

  std::uint64_t nextAlarm() const { return asleep_.empty() ? kNever : asleep_.front()->alarm; }
  VOTIVE_DETAIL_HOT bool hasReady() const { return aheadCount_ != 0 || laggard_->count != 0; }
  bool stuck() const { return !hasReady() && asleep_.empty(); }

  bool readyOnlySpin() const {
    return std::all_of(ready_, ready_ + warps(),
                       [&](const Ready& ready) { return allSpin(ready.threads, ready.count); });
  }

  bool allOnlySpin() const { return readyOnlySpin() && allSpin(asleep_.data(), asleep_.size()); }

  static constexpr std::uint64_t kNever = ~std::uint64_t{0};

 private:
  /// Quicker than Random, and good enough for small bounds: Knuth's linear congruence.
  struct Dice {
    std::uint64_t state;

    VOTIVE_DETAIL_HOT std::size_t below(std::size_t bound) {
      state = (state * 6364136223846793005U) + 1;
      return (state >> 32) * bound >> 32;
    }
  };

  /// The threads of one warp that can run, shuffled as they come. So the next ones are known in
  /// time to fetch their stacks.
  struct Ready {
    std::size_t count = 0;
    Thread* threads[warpSize]{};

    /// Puts `thread` anywhere among the first `others`.
    VOTIVE_DETAIL_HOT void insert(Thread& thread, std::size_t others, Dice& dice) {
      Thread*& place = threads[dice.below(others + 1)];
      threads[others] = place;
      place = &thread;
    }

    VOTIVE_DETAIL_HOT Thread* take() {
      const std::size_t left = --count;
      if (left >= 2) {
        __builtin_prefetch(threads[left - 2]);
        __builtin_prefetch(&threads[left - 2]->call);
        threads[left - 1]->prefetch();
      }
      return threads[left];
    }
  };

  static bool wakesLater(const Thread* a, const Thread* b) {
    return std::pair(a->alarm, a->rank) > std::pair(b->alarm, b->rank);
  }

  /// The steps to spend in one warp, while they end at warp intrinsics. A short launch has few
  /// chances to show a race and no need of speed, so the stays grow with the launch.
  VOTIVE_DETAIL_HOT std::size_t drawStay() {
    return 1 + dice_.below(minOf(progress_.clock / 1024, 512));
  }

  /// Of two warps, each by its number of threads. So every thread has about the same odds.
  VOTIVE_DETAIL_HOT Ready* drawWarp() {
    if (aheadCount_ == 0) return laggard_;
    const std::size_t one = dice_.below(aheadCount_);
    const std::size_t other = dice_.below(aheadCount_ - 1);
    Ready* const two[] = {ahead_[one], ahead_[other == one ? aheadCount_ - 1 : other]};
    return two[dice_.below(two[0]->count + two[1]->count) < two[1]->count ? 1 : 0];
  }

  VOTIVE_DETAIL_HOT void removeFromAhead(const Ready* warp) {
    Ready** place = ahead_;
    while (*place != warp) ++place;
    *place = ahead_[--aheadCount_];
  }

  bool allSpin(Thread* const* threads, std::size_t count) const {
    return std::all_of(threads, threads + count,
                       [&](const Thread* thread) { return thread->spinEpoch == progress_.epoch; });
  }

  /// For a caller that adds to it.
  VOTIVE_DETAIL_HOT Ready& readyIn(unsigned warp) {
    Ready* const ready = ready_ + warp;
    if (ready->count == 0 && ready != laggard_) ahead_[aheadCount_++] = ready;
    return *ready;
  }

  VOTIVE_DETAIL_HOT void offer(Thread& thread) {
    if (thread.alarm > progress_.clock) return putToSleep(thread);
    Ready& ready = readyIn(thread.warp());
    ready.insert(thread, ready.count++, dice_);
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
  Dice dice_;
  std::size_t stay_ = 1;      // steps until another warp is drawn
  Thread* picked_ = nullptr;  // in lock-step, while its step lasts
  Ready* warp_ = ready_;      // of the latest pick
  Ready* laggard_ = ready_ + kMostWarps;

  // Plain arrays, because an unoptimised build would call a function for each access to any other.
  std::size_t aheadCount_ = 0;
  Ready* ahead_[kMostWarps]{};   // the other warps that have threads ready
  Ready ready_[kMostWarps + 1];  // the last stays empty, and lags when no warp does
  LockStepWarp lockStepWarps_[kMostWarps];
  std::vector<Thread*> asleep_;  // a heap
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
