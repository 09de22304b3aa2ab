// One block's part in the run of a GridJobPool: work donation, in rounds of one job for each
// thread.
//
// Why a run ends, in any grid: a block waits only while it has no job, and only for a census in
// which jobs wait or blocks are busy. If jobs wait, it takes some. A busy block is one that took
// some, so it is resident, and it waits for nothing but slots (see job_store.cuh). A block that has
// not started is in no count, so nobody waits for it.
//
// Why it does not end early: a block becomes busy in the atomic that claims its jobs, and stays so
// until it has none. What it gives away is counted before that, in the same word.
#pragma once

#include <votive/collections/job_status.cuh>
#include <votive/detail/collections/job_deque.cuh>
#include <votive/detail/collections/job_store.cuh>
#include <votive/detail/collections/requests.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The greatest power of two that fits in 16 KiB.
VOTIVE_HOST_DEVICE constexpr std::size_t sharedJobsFor(std::size_t jobBytes) {
  std::size_t count = 4096;
  while (count > 1 && count * jobBytes > 16384) count /= 2;
  return count;
}

template <class Job, std::size_t SharedJobs>
class JobWorker {
 public:
  using Deque = JobDeque<Job, SharedJobs>;

  VOTIVE_DEVICE explicit JobWorker(const JobStore<Job>& store) : store_(store) {}

  VOTIVE_DEVICE static Deque& deque() { return shared().deque; }

  /// Collective.
  template <class Work>
  VOTIVE_DEVICE void run(Work& work) {
    if (leads()) {
      deque().reset();
      shared().news = {};
    }
    Job job = detail::zeroBytes<Job>();
    bool hasJob = false;
    // The first barrier of a round ends the pushes of the round before.
    while (deal(freeThreads<stl::is_void_v<decltype(work(job))>>(hasJob), job, hasJob)) {
      const Census news = leads() ? look() : Census{};  // arrives while the job runs
      hasJob = hasJob && detail::advanceJob(job, work);
      if (leads()) shared().news = news;
    }
    if (leads()) deque().close();
    block_.sync();
  }

 private:
  static constexpr auto kSharedJobs = static_cast<unsigned>(SharedJobs);

  // Giving stalls a block for about a round, so it seldom looks for takers. A simulated run is
  // short, and must still reach other blocks to show the races between them.
  static constexpr unsigned kCyclesBetweenLooks = kSimulated ? 16 : 16384;
  static constexpr unsigned kRoundsAheadOfBacklog = 4;

  // The first jobs may come from a block that starts a little later than this one.
  static constexpr unsigned kPatientBlocks = 2048;
  static constexpr unsigned kPatientLooks = 4;

  struct Shared {
    RequestScan::Counts counts;
    Census news;  ///< all zeros unless the leader looked during the last round
    JobClaim room;
    JobClaim jobs;
    Deque deque;
  };

  VOTIVE_DEVICE static Shared& shared() {
    __shared__ Shared state;
    return state;
  }

  VOTIVE_DEVICE bool leads() const { return block_.rank() == 0; }
  VOTIVE_DEVICE bool oldestFirst() const { return store_.order() == JobOrder::oldestFirst; }

  /// What an idle block takes while jobs are scarce, and the least that a busy one asks for. It
  /// leaves threads for the jobs' children, and jobs for other blocks.
  VOTIVE_DEVICE unsigned ration() const { return (block_.threads() + 3) / 4; }

  /// Passes one barrier.
  template <bool All>
  VOTIVE_DEVICE Requests<BlockGroup> freeThreads(bool hasJob) const {
    if constexpr (All) {
      block_.sync();
      return {block_, block_.threads(), block_.rank()};
    } else {
      return detail::numberRequests(shared().counts, !hasJob);
    }
  }

  VOTIVE_DEVICE Census look() {
    const unsigned now = cycleCount();
    if (now - lastLook_ < kCyclesBetweenLooks) return {};
    lastLook_ = now;
    [[maybe_unused]] const NotWaiting looksOnce{};
    return store_.census();
  }

  /// Gives jobs to the free threads, and ends with a barrier. False when the run is over.
  VOTIVE_DEVICE bool deal(const Requests<BlockGroup>& takers, Job& job, bool& hasJob) {
    const Census news = shared().news;
    unsigned size = deque().size(window_);
    if (const unsigned surplus = size - toKeep(size, news)) size -= give(surplus, size);

    const unsigned dealt = minOf(size, takers.count());
    const unsigned first = drop(oldestFirst(), dealt, size);
    if (takers.place() < dealt) {
      detail::overwrite(job, deque().at(first + takers.place()));
      hasJob = true;
    }
    if (leads()) deque().open(window_, store_.memory());

    const unsigned wanted = takers.count() - dealt;
    const bool idle = wanted == block_.threads();
    const bool asks = idle || (hasBacklog(news) && wanted >= ration());
    if (asks && leads()) shared().jobs = idle ? await() : store_.claimJobs(wanted);
    block_.sync();  // the deque has been read, and may take pushes again
    rounds_ = minOf(rounds_, kRoundsAheadOfBacklog) + 1;
    if (!asks) return true;

    const JobClaim claim = shared().jobs;
    const unsigned place = takers.place() - dealt;
    store_.take(claim, place, job);
    hasJob = hasJob || place < claim.count;
    rounds_ = 1;
    return !idle || claim.count != 0;
  }

  VOTIVE_DEVICE JobClaim await() const {
    const bool patient = rounds_ == 0 && blockRank() < kPatientBlocks;
    return store_.awaitJobs(ration(), rounds_ != 0, patient ? kPatientLooks : 0);
  }

  /// Jobs wait in the store, and no idle block will take them.
  VOTIVE_DEVICE static bool hasBacklog(Census news) {
    return news.jobs() != 0 && news.idleBlocks() == 0;
  }

  /// How many of the deque's jobs should stay in this block.
  VOTIVE_DEVICE unsigned toKeep(unsigned size, Census news) const {
    const unsigned threads = block_.threads();
    const unsigned roomy = size > threads + (kSharedJobs / 2) ? threads + (kSharedJobs / 4) : size;
    if (news.word == 0) return roomy;

    // A block that went on with its own jobs would leave those of a long queue to grow old.
    const bool longQueue = hasBacklog(news) && news.jobs() >= news.blocks() * threads;
    if (oldestFirst() && longQueue && rounds_ > kRoundsAheadOfBacklog) return 0;

    const unsigned idleThreads = news.idleBlocks() * threads;
    if (idleThreads <= news.jobs() || size <= threads / 2) return roomy;
    const unsigned spare = size - minOf(size / 2, threads);
    return minOf(roomy, size - minOf(spare, idleThreads - news.jobs()));
  }

  VOTIVE_DEVICE unsigned drop(bool oldest, unsigned count, unsigned size) {
    return oldest ? window_.dropOldest(count) : window_.dropNewest(count, size);
  }

  /// Moves up to `count` jobs to the store, those that would run last, and returns how many.
  VOTIVE_DEVICE unsigned give(unsigned count, unsigned size) {
    if (leads()) shared().room = store_.claimRoom(count);
    block_.sync();
    const JobClaim claim = shared().room;
    const unsigned first = drop(!oldestFirst(), claim.count, size);
    VOTIVE_UNROLL(1)
    for (unsigned moved = 0; moved < claim.count; moved += block_.threads()) {
      const unsigned place = moved + block_.rank();
      store_.put(claim, place, deque().at(first + place), kAllLanes);
    }
    // Untestable: a put may wait for a take, so this block claims none before its puts are done.
    // It takes three blocks at one slot, in just the wrong order.
    block_.sync();
    return claim.count;
  }

  JobStore<Job> store_;
  BlockGroup block_;
  DequeWindow window_{};
  unsigned rounds_ = 0;  // since it last asked the store for jobs
  unsigned lastLook_ = 0;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
