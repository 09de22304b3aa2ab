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
        dice_(random.bits()) {}

  VOTIVE_DETAIL_HOT bool lockStep() const { return lockStep_; }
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
    for (; lanes != 0; lanes &= lanes - 1) {
      Thread& thread = warp.lowest(lanes);
      thread.state = Thread::State::runnable;
      ready.add(&thread);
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

  /// Ends the running thread's step, which leaves it in the state `After`. Picks the next thread if
  /// `more` and there is one.
  template <Thread::State After>
  VOTIVE_DETAIL_HOT Thread* pick(bool more) {
    if (lockStep() && picked_ != nullptr) offerLane(warp(std::exchange(picked_, nullptr)->warp()));
    if (!more) return nullptr;

    // A warp's stacks fit the cache, and its lanes take the same branches. A block's do not.
    constexpr bool kStays = After == Thread::State::atWarpIntrinsic;
    if (drawn_ == nullptr) draw(kStays);
    if (drawn_ == nullptr) return nullptr;
    Thread* const picked = warp_->take(drawn_);
    if (warp_->count == 0 && warp_ != laggard_) ahead_.remove(warp_);

    // That thread will probably wait too, and release no other unless it is its warp's last. Then
    // the next draw can be made now, in time to fetch that thread's stack.
    drawn_ = nullptr;
    if (kStays ? warp_->count != 0 : After != Thread::State::runnable) {
      draw(kStays);
      if (drawn_ != nullptr) (*drawn_)->prefetch();
    }
    return picked_ = picked;
  }

  /// Even odds keep warps within a step or two of each other, which hides a missing barrier. So
  /// half of the time one warp runs only while no other can.
  VOTIVE_DETAIL_STEP void pickLaggard() {
    const std::size_t index = random_.below(std::size_t{2} * warps());
    laggard_ = ready_ + (index < warps() ? index : kMostWarps);
    drawn_ = nullptr;
    ahead_.count = 0;
    for (Ready* ready = ready_; ready != ready_ + warps(); ++ready) {
      if (ready != laggard_ && ready->count != 0) ahead_.add(ready);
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
  VOTIVE_DETAIL_HOT bool hasReady() const { return ahead_.count != 0 || laggard_->count != 0; }
  bool stuck() const { return !hasReady() && asleep_.empty(); }

  bool readyOnlySpin() const {
    return std::all_of(ready_, ready_ + warps(),
                       [&](const Ready& ready) { return allSpin(ready.items, ready.count); });
  }

  bool allOnlySpin() const { return readyOnlySpin() && allSpin(asleep_.data(), asleep_.size()); }

  static constexpr std::uint64_t kNever = ~std::uint64_t{0};

 private:
  static constexpr unsigned kMeanStay =
      256;  // steps in one warp, while they end at warp intrinsics

  /// A number below `bound`, from the low 16 of some random `bits`.
  VOTIVE_DETAIL_HOT static std::size_t scaled(std::uint64_t bits, std::size_t bound) {
    return (bits & 0xffff) * bound >> 16;
  }

  /// Pointers in no order. A plain array, because an unoptimised build would call a function for
  /// each access to any other.
  template <class T>
  struct Bag {
    std::size_t count = 0;
    T* items[warpSize]{};

    VOTIVE_DETAIL_HOT void add(T* item) { items[count++] = item; }
    VOTIVE_DETAIL_HOT T** anyPlace(std::uint64_t bits) { return items + scaled(bits, count); }

    VOTIVE_DETAIL_HOT T* take(T** place) {
      T* const item = *place;
      *place = items[--count];
      return item;
    }

    VOTIVE_DETAIL_HOT void remove(T* item) {
      T** place = items;
      while (*place != item) ++place;
      take(place);
    }
  };

  /// The threads of one warp that can run.
  using Ready = Bag<Thread>;

  static bool wakesLater(const Thread* a, const Thread* b) {
    return std::pair(a->alarm, a->rank) > std::pair(b->alarm, b->rank);
  }

  /// Quicker than Random. The lowest bits are poor.
  VOTIVE_DETAIL_HOT std::uint64_t roll() { return dice_ = (dice_ * 6364136223846793005U) + 1; }

  /// Of two warps, each by its number of threads. So every thread has about the same odds.
  VOTIVE_DETAIL_HOT Ready* drawWarp() {
    if (ahead_.count == 0) return laggard_;
    const std::uint64_t bits = roll();
    Ready* const two[] = {*ahead_.anyPlace(bits >> 48), *ahead_.anyPlace(bits >> 32)};
    return two[scaled(bits >> 16, two[0]->count + two[1]->count) < two[1]->count ? 1 : 0];
  }

  /// Sets `drawn_`, if any thread is ready. With `stay`, the warp mostly remains the same.
  VOTIVE_DETAIL_HOT void draw(bool stay) {
    const std::uint64_t bits = roll();
    if (!stay || warp_->count == 0 || (bits >> 32) % kMeanStay == 0) {
      warp_ = drawWarp();
      if (warp_->count == 0) return;
    }
    drawn_ = warp_->anyPlace(bits >> 48);
  }

  bool allSpin(Thread* const* threads, std::size_t count) const {
    return std::all_of(threads, threads + count,
                       [&](const Thread* thread) { return thread->spinEpoch == progress_.epoch; });
  }

  /// For a caller that adds to it.
  VOTIVE_DETAIL_HOT Ready& readyIn(unsigned warp) {
    Ready* const ready = ready_ + warp;
    if (ready->count == 0 && ready != laggard_) ahead_.add(ready);
    drawn_ = nullptr;
    return *ready;
  }

  VOTIVE_DETAIL_HOT void offer(Thread& thread) {
    if (thread.alarm > progress_.clock) return putToSleep(thread);
    readyIn(thread.warp()).add(&thread);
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
  std::uint64_t dice_;
  Thread* picked_ = nullptr;  // in lock-step, while its step lasts
  Thread** drawn_ = nullptr;  // the place of the next thread, if that is known
  Ready* warp_ = ready_;      // of the latest draw
  Ready* laggard_ = ready_ + kMostWarps;

  Bag<Ready> ahead_;             // the other warps that have threads ready
  Ready ready_[kMostWarps + 1];  // the last stays empty, and lags when no warp does
  LockStepWarp lockStepWarps_[kMostWarps];
  std::vector<Thread*> asleep_;  // a heap
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
