// One resident block: its threads, and what they wait for.
#pragma once

#include <csignal>
#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>
#include <votive/detail/sim/engine/dynamic_shared.cuh>
#include <votive/detail/sim/engine/fiber.cuh>
#include <votive/detail/sim/engine/mutants.cuh>
#include <votive/detail/sim/engine/races.cuh>
#include <votive/detail/sim/engine/report.cuh>
#include <votive/detail/sim/engine/scheduler.cuh>
#include <votive/detail/sim/engine/static_shared.cuh>
#include <votive/sim/options.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// What the blocks of a launch have in common.
struct Launch {
  const Kernel& kernel;
  sim::Options options;
  Random random{options.seed};
  Progress progress{};
  ScopeTokens tokens{};
  std::uint64_t gridArrivals = 0;  ///< of blocks, at all grid barriers so far
};

class Block {
 public:
  Block(Launch& launch, FiberPool& fibers)
      : launch_(launch),
        threads_(volumeOf(launch.kernel.block)),
        shared_(launch.kernel.sharedBytes),
        scheduler_(threads_, launch.options.lockStep, launch.random, launch.progress),
        races_(threads_, launch.tokens) {
    for (Thread& thread : threads_) thread.fiber = &fibers.lend(&fiberMain);
  }

  /// The block whose thread is calling, or null in host code.
  VOTIVE_DETAIL_HOT static Block*& active() {
    static thread_local Block* block = nullptr;
    return block;
  }

  VOTIVE_DETAIL_HOT static Block& current() {
    if (active() == nullptr) throwOutsideKernel();
    return *active();
  }

  // --- For the grid's scheduler ---

  /// Becomes the block at `index`, with no thread started.
  void load(uint3 index) {
    index_ = index;
    for (unsigned rank = 0; rank < threads_.size(); ++rank) {
      threads_[rank] = {threads_[rank].fiber, coordinatesOf(rank, launch_.kernel.block), rank};
    }
    unfinished_ = threads_.size();
    for (unsigned warp = 0; warp < scheduler_.warps(); ++warp) {
      lanes_[warp] = {0, scheduler_.warp(warp).lanes()};
    }
    resumeAll();
    started_ = false;
  }

  /// Runs until `steps` scheduling points have passed, no thread can run, or one fails. Call it
  /// Unwatched, and always from one operating-system thread: its `thread_local`s are shared memory.
  void run(std::uint64_t steps) {
    if (running_ == nullptr) StaticShared::prepare();
    if (!std::exchange(started_, true)) {
      shared_.spoil(launch_.random);
      races_.start(index_, launch_.options.seed);
    }
    active() = this;
    gridDim = launch_.kernel.grid;
    blockDim = launch_.kernel.block;
    blockIdx = index_;
    lastStep_ = steps_ + steps;
    scheduler_.pickLaggard();
    home_.switchTo(pickNext());
    active() = nullptr;
  }

  Scheduler& scheduler() { return scheduler_; }
  bool finished() const { return unfinished_ == 0; }
  bool deadlocked() const { return !finished() && scheduler_.stuck(); }
  const std::string& failure() const { return failure_; }

  std::string describeThreads() const {
    return describeBlock(index_, threads_, [&](const Thread& thread) {
      return (scheduler_.unstarved(thread) & thread.bit()) == 0;
    });
  }

  /// Names the running thread, before the program ends because of it.
  void printLastWords(const char* cause) const {
    if (running_ != nullptr) printFatalReport(index_, *running_, cause, launch_.options.seed);
  }

  /// Scheduling points passed so far. The only call that is safe while the block runs.
  std::uint64_t steps() const { return __atomic_load_n(&steps_, __ATOMIC_RELAXED); }

  // --- For the running thread ---

  /// Marks the simulator's own code, which is neither preempted nor watched for races. All calls
  /// below but `preempt` and `fail` need one.
  class Uninterrupted {
   public:
    VOTIVE_DETAIL_STEP explicit Uninterrupted(Block& block = current())
        : block_(block), before_(block.setInKernel(false)) {}
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
    VOTIVE_DETAIL_STEP ~Uninterrupted() { block_.setInKernel(before_); }

    VOTIVE_DETAIL_HOT Block* operator->() const { return &block_; }

   private:
    Block& block_;
    bool before_;
  };

  Launch& launch() { return launch_; }
  Races& races() { return races_; }
  VOTIVE_DETAIL_HOT Thread& thread() { return *running_; }
  VOTIVE_DETAIL_HOT Warp warp() { return scheduler_.warp(running_->warp()); }
  void* dynamicShared() { return shared_.data(); }

  /// Counts the warps at all barriers so far of the running thread's tile of `warps` warps.
  std::uint64_t& tileArrivals(unsigned warps) {
    return tileArrivals_[(kMostWarps + running_->warp()) / warps];
  }

  /// Lets any thread run next, this one included.
  VOTIVE_DETAIL_STEP void yield(const Call& call) {
    running_->reach(call);
    scheduler_.proceed(*running_);
    leave();
  }

  /// Stops the running thread between two scheduling points, if it is in the kernel's own code.
  void preempt() {
    if (inKernel_ == 0) return;
    const Uninterrupted guard(*this);
    lastStep_ = steps_;
    scheduler_.resume(warp(), running_->bit());
    leave();
  }

  struct Tally {
    unsigned threads;
    unsigned votes;
  };

  /// Waits for every unfinished thread of the block, and counts their votes.
  VOTIVE_DETAIL_HOT Tally barrier(const Call& call, bool vote) {
    if (mutationAt(call.site) == Mutation::removed) {
      const auto all = static_cast<unsigned>(threads_.size());
      return {all, all};
    }
    running_->reach(call);
    awaitBlock(vote);
    return lastTally_;
  }

  /// Waits for the unfinished lanes in the request's mask. Returns this thread, with its answer.
  VOTIVE_DETAIL_HOT const Thread& meet(const Call& call, const WarpRequest& request) {
    Thread& self = *running_;
    self.reach(call);
    self.request.mask = request.mask;
    self.request.source = request.source;
    self.request.value = request.value;
    self.request.answer = request.answer;
    awaitLanes(self);
    return self;
  }

  /// Ends the launch with a report. As on a GPU, no thread's locals are destroyed.
  [[noreturn]] void fail(const std::string& cause) {
    setInKernel(false);
    fail(*running_, cause);
  }

 private:
  /// Those of one warp that are in each of two states.
  struct Lanes {
    unsigned meeting;
    unsigned unfinished;
  };

  [[noreturn]] void fail(const Thread& culprit, const std::string& cause) {
    failure_ = "block " + describe(index_) + ", thread " + describe(culprit.index) + ": " + cause;
    running_->fiber->switchTo(home_);
    std::terminate();
  }

  [[noreturn, gnu::cold]] static void throwOutsideKernel() {
    throw std::logic_error("votive: device code was called from the host; use votive::launch");
  }

  [[noreturn, gnu::cold]] void failAtOtherBarrier(const Call& call) {
    fail("reached " + describe(call) + " while others of its block wait at " +
         describe(barrierCall_) + "; all threads of a block must reach the same barrier");
  }

  [[noreturn, gnu::cold]] void failOutsideMask(const Call& call, unsigned mask) {
    fail("called " + describe(call) + " with the mask " + describeMask(mask) +
         ", which leaves out its own lane");
  }

  static void fiberMain() {
    active()->running_->fiber->arrive();
    while (true) runThread();
  }

  // Not inlined: each call may come on another operating-system thread, with other thread_locals.
  __attribute__((noinline)) static void runThread() {
    Block& block = *active();
    block.running_->fiber->busy = true;
    block.runKernel();
    block.finishThread();
  }

  void runKernel() {
    std::string thrown;
    try {
      setInKernel(true);
      launch_.kernel.body();
      setInKernel(false);
    } catch (const std::exception& error) {
      thrown = std::string("threw an exception: ") + error.what();
    } catch (...) {
      thrown = "threw an exception";
    }
    if (!thrown.empty()) fail(thrown);
  }

  void finishThread() {
    suspend(*running_, Thread::State::finished);
    lanes_[running_->warp()].unfinished &= ~running_->bit();
    --unfinished_;
    ++launch_.progress.finishedThreads;
    launch_.progress.advance();
    if (arrived_.threads != 0 && arrived_.threads == unfinished_) openBarrier();
    const unsigned& meeting = lanes_[running_->warp()].meeting;
    for (unsigned left = meeting; left != 0; left &= (left - 1) & meeting) {
      closeMeeting(warp().lowest(left));
    }
    running_->fiber->busy = false;
    leave<Thread::State::finished>();
  }

  /// Returns the setting before.
  VOTIVE_DETAIL_UNWATCHED VOTIVE_DETAIL_STEP bool setInKernel(bool inKernel) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    const bool before = inKernel_ != 0;
    inKernel_ = inKernel ? 1 : 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (sim::kFindsRaces && inKernel != before) watchMemory(inKernel);
    return before;
  }

  VOTIVE_DETAIL_HOT void suspend(Thread& self, Thread::State state) {
    self.state = state;
    self.polled = false;
    scheduler_.suspend(self);
  }

  void resumeAll() {
    for (unsigned index = 0; index < scheduler_.warps(); ++index) {
      scheduler_.resume(scheduler_.warp(index), lanes_[index].unfinished);
    }
  }

  void noteAbsence(const Thread& absent, const Call& call) {
    if (launch_.options.allowEarlyExits) return;
    fail(absent, "ended without reaching " + describe(call) + ", where others count on it");
  }

  VOTIVE_DETAIL_STEP __attribute__((noinline)) void openBarrier() {
    if (unfinished_ != threads_.size()) {
      noteAbsence(*std::find_if(threads_.begin(), threads_.end(), std::mem_fn(&Thread::finished)),
                  barrierCall_);
    }
    ++launch_.progress.openedBarriers;
    scheduler_.pickLaggard();
    lastTally_ = std::exchange(arrived_, {});
    if (mutationAt(barrierCall_.site) == Mutation::none) races_.passBarrier();
    resumeAll();
  }

  VOTIVE_DETAIL_STEP __attribute__((noinline)) void awaitBlock(bool vote) {
    const Call& call = running_->call;
    if (arrived_.threads == 0) barrierCall_ = call;
    if (!(call == barrierCall_)) failAtOtherBarrier(call);
    suspend(*running_, Thread::State::atBarrier);
    ++arrived_.threads;
    arrived_.votes += vote ? 1 : 0;
    if (arrived_.threads == unfinished_) openBarrier();
    leave<Thread::State::atBarrier>();
  }

  VOTIVE_DETAIL_STEP __attribute__((noinline)) void awaitLanes(Thread& self) {
    const unsigned mask = self.request.mask;
    if ((mask & self.bit()) == 0) failOutsideMask(self.call, mask);
    suspend(self, Thread::State::atWarpIntrinsic);
    Lanes& known = lanes_[self.warp()];
    known.meeting |= self.bit();
    if ((mask & known.unfinished & ~known.meeting) == 0) closeMeeting(self);
    leave<Thread::State::atWarpIntrinsic>();
  }

  /// Releases the lanes that `waiter` waits with, if none of them is missing.
  VOTIVE_DETAIL_STEP __attribute__((noinline)) void closeMeeting(const Thread& waiter) {
    const WarpRequest& request = waiter.request;
    const Warp mates = warp();
    const unsigned named = request.mask & mates.lanes();
    Lanes& known = lanes_[waiter.warp()];
    const unsigned lanes = named & known.unfinished;
    if ((lanes & ~known.meeting) != 0) return;
    const bool lockStep = scheduler_.lockStep();
    for (unsigned left = lanes; left != 0; left &= left - 1) {
      Thread& mate = mates.lowest(left);
      const bool same = lockStep ? mate.call == waiter.call : mate.call.sameIntrinsic(waiter.call);
      if (!same || mate.request.mask != request.mask) return;
      mate.met = lanes;
    }
    known.meeting &= ~lanes;
    if (lanes != named) noteAbsence(mates.lowest(named & ~lanes), waiter.call);

    request.answer(mates, lanes);
    scheduler_.resume(mates, lanes);
  }

  template <Thread::State After = Thread::State::runnable>
  VOTIVE_DETAIL_HOT Context& pickNext() {
    Thread* const next = scheduler_.pick<After>(steps_ != lastStep_);
    if (next == nullptr) return home_;
    ++launch_.progress.clock;
    __atomic_store_n(&steps_, steps_ + 1, __ATOMIC_RELAXED);
    running_ = next;
    threadIdx = next->index;
    return *next->fiber;
  }

  /// Hands the processor on, and returns when this thread is picked again.
  template <Thread::State After = Thread::State::runnable>
  VOTIVE_DETAIL_HOT void leave() {
    Context& self = *running_->fiber;
    running_->frame = static_cast<const char*>(__builtin_frame_address(0));
    Context& next = pickNext<After>();
    if (&next != &self) self.switchTo(next);
  }

  Launch& launch_;
  uint3 index_{};
  std::vector<Thread> threads_;
  Lanes lanes_[kMostWarps]{};
  DynamicShared shared_;
  Scheduler scheduler_;
  Races races_;
  std::string failure_;

  Context home_;
  Thread* running_ = nullptr;
  bool started_ = false;
  std::size_t unfinished_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t lastStep_ = 0;  // of this slice
  volatile std::sig_atomic_t inKernel_ = 0;

  std::uint64_t tileArrivals_[kMostWarps]{};  // the tiles of all sizes, as a binary tree
  Call barrierCall_;
  Tally arrived_{};
  Tally lastTally_{};  // safe to share: the next barrier cannot open until every thread has read it
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
