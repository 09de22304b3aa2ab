#pragma once

#include <votive/collections/job_status.cuh>
#include <votive/core/span.cuh>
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
/// The newest job goes first, which keeps few waiting. A warp takes a job for each of its lanes as
/// soon as all have returned from `work`. A job sees what was written before its spawn. It calls no
/// collective and no barrier, and waits for no other job.
template <class Job, std::size_t Capacity>
class JobPool : public detail::SharedObject {
 public:
  /// Collective. Comes before any other call, and leaves it empty. Jobs that do not fit go to
  /// `overflow`, in global memory. All blocks pass the same, and each uses an equal share of it.
  VOTIVE_DEVICE void init(Span<Job> overflow = {}) {
    initWith([&] {
      const std::size_t share = overflow.size() / detail::gridBlocks();
      overflow_ = overflow.data() + (share * detail::blockRank());
      capacity_ = static_cast<unsigned>(detail::minOf(Capacity + share, kMostJobs));
      size_ = 0;
      lock_ = {};
    });
  }

  /// The number of jobs that can wait, this block's overflow included.
  VOTIVE_DEVICE std::size_t capacity() const {
    expectInitialised();
    return capacity_;
  }

  /// The number of jobs that are waiting at this instant.
  VOTIVE_DEVICE std::size_t size() const {
    expectInitialised();
    return detail::peek(size_);
  }

  /// Adds a job, from any code: inside a job or before `run`. False if the pool and its overflow
  /// are full. The job is then still the caller's, to do on the spot or to report.
  [[nodiscard]] VOTIVE_DEVICE bool trySpawn(const Job& job) {
    expectInitialised();
    const unsigned capacity = capacity_;
    return detail::changeUnderLock(
        lock_, size_, [&](const detail::Requests<detail::CoalescedGroup>& group, unsigned& size) {
          return detail::growBy(group, size, capacity, [&](unsigned position) {
            if (position < Capacity) {
              jobs_.set(position, job);
            } else {
              detail::overwrite(overflow_[position - Capacity], job);
            }
          });
        });
  }

  /// As trySpawn, but a full pool stops the kernel with a message, in every build.
  VOTIVE_DEVICE void spawn(const Job& job) {
    if (trySpawn(job)) return;
    detail::failInAnyBuild("the JobPool is full: give init() more overflow, or use trySpawn",
                           {"Capacity", Capacity}, {"overflow", capacity_ - Capacity});
  }

  /// Collective. Calls `work(Job&)` for every job, on the thread that takes it, and returns
  /// when none is left and none is running. The whole block then sees what the jobs wrote.
  template <class Work>
  VOTIVE_DEVICE void run(Work&& work) {
    run(0, [](unsigned /*index*/) { return detail::zeroBytes<Job>(); }, work);
  }

  /// The same with `count` further jobs, `jobAt(0)` to `jobAt(count - 1)`, which take no room:
  /// each is made by a thread that finds no job waiting. `count` is the same for all threads.
  template <class JobAt, class Work>
  VOTIVE_DEVICE void run(std::size_t count, JobAt&& jobAt, Work&& work) {
    expectInitialised();
    if (count > kMostJobs) {
      detail::failInAnyBuild("JobPool::run takes from 0 to 2^31 jobs", {"count", count},
                             {"most", kMostJobs});
    }
    if (detail::threadRank() == 0) {
      nextIndex_ = 0;
      busyWarps_ = (detail::blockThreads() + detail::kWarpLanes - 1) / detail::kWarpLanes;
    }
    detail::collectiveBarrier();

    Job job = detail::zeroBytes<Job>();
    bool hasJob = false;
    bool indicesLeft = count != 0;
    while (true) {
      hasJob = hasJob || tryTake(job);
      if (!hasJob && indicesLeft) {
        const unsigned index =
            scoped::fetchAdd<Order::relaxed, Scope::block>(&nextIndex_, 1, detail::InEitherSpace{});
        hasJob = indicesLeft = index < count;
        if (hasJob) detail::overwrite(job, jobAt(index));
      }
      if (detail::anyLane(hasJob)) {
        hasJob = hasJob && detail::advanceJob(job, work);
        detail::syncWarp();  // shows each lane what the others spawned
      } else if (!awaitJobs()) {
        break;
      }
    }
    detail::collectiveBarrier();
  }

 private:
  static constexpr std::size_t kMostJobs = std::size_t{1} << 31;

  // The cycles between two looks of an idle warp, which takes its time from the busy ones.
  static constexpr unsigned kShortestPause = 512;
  static constexpr unsigned kLongestPause = 4096;

  VOTIVE_DEVICE bool tryTake(Job& job) {
    if (detail::poll(size_) == 0) return false;
    return detail::changeUnderLock(
        lock_, size_, [&](const detail::Requests<detail::CoalescedGroup>& group, unsigned& size) {
          return detail::shrinkBy(group, size, [&](unsigned position) {
            detail::overwrite(
                job, position < Capacity ? jobs_.get(position) : overflow_[position - Capacity]);
          });
        });
  }

  /// The whole warp calls, having found the pool empty since its last job. So no job is left once
  /// every warp is in here, and the jobs themselves need no counting. False when that is so.
  VOTIVE_DEVICE bool awaitJobs() {
    const bool leads = detail::laneIndex() == 0;
    if (leads) scoped::reduceAdd<Order::relaxed, Scope::block>(&busyWarps_, ~0U);
    for (unsigned pause = kShortestPause; !detail::anyLane(leads && detail::poll(size_) != 0);
         pause = detail::minOf(2 * pause, kLongestPause)) {
      if (detail::anyLane(leads && detail::poll(busyWarps_) == 0)) return false;
      detail::pauseFor(pause);
    }
    if (leads) scoped::reduceAdd<Order::relaxed, Scope::block>(&busyWarps_, 1);
    // Untestable: this keeps the warp from taking a job before it counts as busy. The others could
    // otherwise stop early, but this warp would still do all jobs, only more slowly.
    detail::syncWarp();
    return true;
  }

  detail::TicketLock lock_;
  unsigned size_;
  unsigned capacity_;
  unsigned nextIndex_;
  unsigned busyWarps_;
  Job* overflow_;
  detail::Slots<Job, Capacity> jobs_;
};

VOTIVE_END_NAMESPACE
