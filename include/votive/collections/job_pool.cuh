#pragma once

#include <votive/collections/job_status.cuh>
#include <votive/core/span.cuh>
#include <votive/detail/collections/job_pockets.cuh>
#include <votive/detail/collections/requests.cuh>
#include <votive/detail/collections/storage.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Spreads jobs that may spawn more over the threads of one block. A `Job` is any trivially
/// copyable value, and `Capacity` of them can wait in shared memory.
///
///     __shared__ votive::JobPool<Range, 1024> pool;
///     pool.init(overflow);
///     if (threadIdx.x == 0) pool.spawn(whole);
///     pool.run([&](Range range) { if (range.size() > 1) { pool.spawn(range.left()); ... } });
///
/// The newest jobs go first, which keeps few waiting. A warp takes a job for each of its lanes as
/// soon as all have returned from `work`. A job sees what was written before its spawn. It calls no
/// collective and no barrier, and waits for no other job. The order of jobs, and who runs which,
/// differ from run to run.
///
/// It takes about 310 bytes beside its jobs. In a block of several warps, if `Capacity` is at least
/// four for each thread, each thread gets a slot for its own next job. While no warp is idle, a
/// job's first child goes there without a lock.
template <class Job, std::size_t Capacity>
class JobPool : public detail::SharedObject {
 public:
  /// Collective. Comes before any other call, and leaves it empty. Jobs that do not fit go to
  /// `overflow`, in global memory. All blocks pass the same, and each uses an equal share of it.
  /// Pools that hold jobs at the same time need separate spans. The newest jobs lie there while it
  /// is in use, so give the usual load room in `Capacity`.
  VOTIVE_DEVICE void init(Span<Job> overflow = {}) {
    initWith([&] {
      const std::size_t share = overflow.size() / detail::gridBlocks();
      overflow_ = overflow.data() + (share * detail::blockRank());
      // A lone warp has nobody to share the lock with.
      const unsigned threads = detail::blockThreads();
      pocketCount_ =
          threads > detail::kWarpLanes && std::size_t{4} * threads <= Capacity ? threads : 0;
      stackCapacity_ =
          static_cast<unsigned>(detail::minOf(Capacity + share, kMostJobs)) - pocketCount_;
      size_ = 0;
      idleWarps_ = warps();
      wasFull_ = 0;
      pockets_ = {};
      lock_ = {};
    });
  }

  /// The number of jobs that can wait, this block's overflow included.
  VOTIVE_DEVICE std::size_t capacity() const {
    expectInitialised();
    return stackCapacity_ + pocketCount_;
  }

  /// The number of jobs that are waiting. While others spawn or take, it is an estimate.
  VOTIVE_DEVICE std::size_t size() const {
    expectInitialised();
    return detail::peek(size_) + (pocketCount_ != 0 ? pockets_.countClaimed() : 0);
  }

  /// Adds a job, from any code: inside a job or before `run`. False if the pool and its overflow
  /// are full. The job is then still the caller's, to do on the spot or to report.
  [[nodiscard]] VOTIVE_DEVICE bool trySpawn(const Job& job) {
    expectInitialised();
    const auto fill = [&](unsigned pocket) { jobs_.set(pocket, job); };
    if (prefersPockets() && pockets_.tryFill(detail::threadRank(), fill)) return true;
    if (tryPush(job)) return true;
    if (pocketCount_ == 0) return false;
    // The whole capacity is usable. But this pocket's thread may be idle, and need another pass.
    set(wasFull_, 1);
    return pockets_.tryFillAny(pocketCount_, fill);
  }

  /// As trySpawn, but a full pool stops the kernel with a message, in every build.
  VOTIVE_DEVICE void spawn(const Job& job) {
    if (trySpawn(job)) return;
    detail::failInAnyBuild("the JobPool is full: give init() more overflow, or use trySpawn",
                           {"Capacity", Capacity}, {"overflow", capacity() - Capacity});
  }

  /// Collective. Calls `work(Job&)` for every job, on the thread that takes it, and returns when
  /// none is left and none is running. The whole block then sees what the jobs wrote. It may be
  /// called again.
  template <class Work>
  VOTIVE_DEVICE void run(Work&& work) {
    run(0, [](unsigned /*index*/) { return detail::zeroBytes<Job>(); }, work);
  }

  /// The same with `count` further jobs, `jobAt(0)` to `jobAt(count - 1)`, which take no room:
  /// each is made by a thread that finds no job waiting. `count` is the same for all threads,
  /// and at most 2^31.
  template <class JobAt, class Work>
  VOTIVE_DEVICE void run(std::size_t count, JobAt&& jobAt, Work&& work) {
    expectInitialised();
    if (count > kMostJobs) {
      detail::failInAnyBuild("JobPool::run takes from 0 to 2^31 jobs", {"count", count},
                             {"most", kMostJobs});
    }
    if (detail::threadRank() == 0) nextIndex_ = 0;
    do {
      if (detail::threadRank() == 0) {
        set(idleWarps_, 0);
        set(wasFull_, 0);
      }
      detail::collectiveBarrier();
      if constexpr (detail::requireWork<Job, Work>())
        takeJobs(static_cast<unsigned>(count), jobAt, work);
    } while (detail::syncBlockAny(detail::peek(wasFull_) != 0));
  }

 private:
  static constexpr std::size_t kMostJobs = std::size_t{1} << 31;

  // The cycles between two looks of an idle warp, which takes its time from the busy ones.
  static constexpr unsigned kShortestPause = 512;
  static constexpr unsigned kLongestPause = 4096;

  VOTIVE_DEVICE static unsigned warps() { return detail::BlockGroup().warps(); }

  VOTIVE_DEVICE static void set(unsigned& word, unsigned value) {
    scoped::store<Order::relaxed, Scope::block>(&word, value, detail::InEitherSpace{});
  }

  /// Every thread calls. Returns when no job is left, but for those in idle threads' pockets.
  template <class JobAt, class Work>
  VOTIVE_DEVICE void takeJobs(unsigned count, JobAt& jobAt, Work& work) {
    const bool hasPocket = pocketCount_ != 0;
    Job job = detail::zeroBytes<Job>();
    unsigned hasJob = 0;  // a bool would live in a byte, and be unpacked at each use
    unsigned index = detail::peek(nextIndex_);
    while (true) {
      if (hasPocket) {
        pockets_.tryEmpty(detail::threadRank(), [&] {
          const Job next = jobs_.get(detail::threadRank());
          if constexpr (!detail::stl::is_void_v<decltype(work(job))>) {
            if (hasJob != 0) return tryPush(next);  // its parent is unfinished
          }
          detail::overwrite(job, next);
          hasJob = 1;
          return true;
        });
      }
      const bool waiting = detail::peek(size_) != 0;
      if (pop(job, waiting && hasJob == 0)) hasJob = 1;
      if (hasJob == 0 && index < count) {
        index =
            scoped::fetchAdd<Order::relaxed, Scope::block>(&nextIndex_, 1, detail::InEitherSpace{});
        if (index < count) {
          detail::overwrite(job, jobAt(index));
          hasJob = 1;
        }
      }
      if (detail::anyLane(hasJob != 0)) {
        if (hasJob != 0 && !detail::advanceJob(job, work)) hasJob = 0;
        detail::syncWarp();  // shows each lane what the others spawned
      } else if (!awaitJobs()) {
        return;
      }
    }
  }

  /// A job in a pocket waits for its own thread, so it goes there only while no warp is idle. Near
  /// the limit, all spawns search in one order, so that none misses the last room.
  VOTIVE_DEVICE bool prefersPockets() const {
    return pocketCount_ != 0 && (detail::peek(idleWarps_) | detail::peek(wasFull_)) == 0;
  }

  VOTIVE_DEVICE bool tryPush(const Job& job) {
    const unsigned capacity = stackCapacity_;
    const unsigned bottom = pocketCount_;
    return detail::changeUnderLock(
        lock_, size_, [&](const detail::Requests<detail::CoalescedGroup>& group, unsigned& size) {
          return detail::growBy(group, size, capacity, [&](unsigned position) {
            const unsigned slot = bottom + position;
            if (slot < Capacity) {
              jobs_.set(slot, job);
            } else {
              detail::overwrite(overflow_[slot - Capacity], job);
            }
          });
        });
  }

  /// The whole warp calls.
  VOTIVE_DEVICE bool pop(Job& job, bool active) {
    return detail::changeAsWarp(
        lock_, size_, active,
        [&](const detail::Requests<detail::CoalescedGroup>& group, unsigned& size) {
          return detail::shrinkBy(group, size, [&](unsigned position) {
            const unsigned slot = pocketCount_ + position;
            detail::overwrite(job, slot < Capacity ? jobs_.get(slot) : overflow_[slot - Capacity]);
          });
        });
  }

  /// The whole warp calls, having found the pool empty since its last job. So no job is left once
  /// every warp is in here, and the jobs themselves need no counting. False when that is so.
  VOTIVE_DEVICE bool awaitJobs() {
    const bool leads = detail::laneIndex() == 0;
    if (leads) scoped::reduceAdd<Order::relaxed, Scope::block>(&idleWarps_, 1);
    for (unsigned pause = kShortestPause; !detail::anyLane(leads && detail::poll(size_) != 0);
         pause = detail::minOf(2 * pause, kLongestPause)) {
      if (detail::anyLane(leads && detail::poll(idleWarps_) == warps())) return false;
      detail::pauseFor(pause);
    }
    if (leads) scoped::reduceAdd<Order::relaxed, Scope::block>(&idleWarps_, ~0U);
    // Untestable: this keeps the warp from taking a job before it counts as busy. The others could
    // otherwise stop early, but this warp would still do all jobs, only more slowly.
    detail::syncWarp();
    return true;
  }

  detail::TicketLock lock_;
  unsigned size_;  // of the stack
  unsigned stackCapacity_;
  unsigned pocketCount_;  // the first slots are pockets, and the stack lies above them
  unsigned wasFull_;
  unsigned nextIndex_;
  unsigned idleWarps_;
  detail::JobPockets pockets_;
  Job* overflow_;
  detail::Slots<Job, Capacity> jobs_;
};

VOTIVE_END_NAMESPACE
