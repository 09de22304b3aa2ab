// The jobs of a GridJobPool that lie in global memory, and the census that ends its run.
//
// It is the fetch-and-add queue of Gottlieb, Lubachevsky and Rudolph, from which takers may also
// take at the tail. One thread claims a batch: it draws on a semaphore, and then on a position.
// Neither step waits or retries. Each thread of its group then moves one job through one slot.
//
// Why a slot's wait ends: the semaphores keep the tail from 0 to `capacity` beyond the head, once
// the claims under way have their positions. So the claims on one slot alternate between a put and
// a take, and whenever some are outstanding, one of them can go. Its thread is running, since it
// made the claim, and does nothing else first.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/collections/job_order.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/group/coalesced_group.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Three counts in one word, so that one atomic moves a block and its jobs between them. Only the
/// blocks that are inside `run` count, and no GPU holds 2^16 at once.
struct Census {
  static constexpr unsigned long long kIdle = 1;
  static constexpr unsigned long long kBusy = kIdle << 16;
  static constexpr unsigned long long kJob = kBusy << 16;

  unsigned long long word;

  VOTIVE_HOST_DEVICE unsigned idleBlocks() const { return static_cast<unsigned>(word % kBusy); }

  VOTIVE_HOST_DEVICE unsigned blocks() const {
    return idleBlocks() + static_cast<unsigned>(word % kJob / kBusy);
  }

  /// Those that nobody has claimed. The count is negative while a block that asked for too many
  /// has yet to say so.
  VOTIVE_HOST_DEVICE unsigned jobs() const {
    return static_cast<unsigned>(maxOf(static_cast<int>(word / kJob), 0));
  }

  /// More than one for each thread of those blocks.
  VOTIVE_DEVICE bool hasJobsForAll() const { return jobs() > blocks() * blockThreads(); }

  /// No job waits here, and no block has one or could make one.
  VOTIVE_HOST_DEVICE bool finished() const { return word < kBusy; }
};

/// L2 serves a line's atomics one by one, so each of these has its own.
struct JobCounters {
  static constexpr std::size_t kLine = 128;

  alignas(kLine) unsigned long long census;
  alignas(kLine) unsigned used;  ///< of the capacity
  unsigned peak;
  alignas(kLine) unsigned head;
  alignas(kLine) unsigned tail;
};

/// Adjacent positions, each of which must be filled or emptied at once.
struct alignas(8) JobClaim {
  unsigned first;
  unsigned count;
};

/// Zero bytes are an empty store, and a run leaves it empty.
template <class Job>
class JobStore {
  using Slot = Bits<sizeof(Job)>;

 public:
  static constexpr std::size_t kMostJobs = std::size_t{1} << 30;

  /// The counters and the slots' states come first. Only they need to start as zeros.
  VOTIVE_HOST_DEVICE static constexpr std::size_t controlBytesFor(std::size_t capacity) {
    return sizeof(JobCounters) + (slotsFor(capacity) * sizeof(unsigned));
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(std::size_t capacity) {
    return controlBytesFor(capacity) + (slotsFor(capacity) * sizeof(Slot));
  }

  VOTIVE_HOST_DEVICE JobStore(void* memory, std::size_t capacity, JobOrder order)
      : counters_(static_cast<JobCounters*>(memory)),
        capacity_(static_cast<unsigned>(capacity)),
        lastSlot_(static_cast<unsigned>(slotsFor(capacity) - 1)),
        order_(order) {}

  VOTIVE_HOST_DEVICE const void* memory() const { return counters_; }
  VOTIVE_HOST_DEVICE unsigned capacity() const { return capacity_; }
  VOTIVE_HOST_DEVICE JobOrder order() const { return order_; }

  VOTIVE_DEVICE Census census() const {
    return {scoped::load<Order::relaxed>(&counters_->census, scoped::inGlobal)};
  }

  /// From any code. False if it is full.
  VOTIVE_DEVICE bool tryPush(const Job& job) const {
    struct Here {};
    const auto group = CoalescedGroup::gather<Here>();
    const LaneMask peers = group.lanesAt(counters_);
    JobClaim claim{};
    if (group.leads(peers)) claim = claimRoom(countBits(peers));
    claim = detail::shuffle(claim, lowestBit(peers), group.members());
    const unsigned place = detail::countBits(peers & group.earlierLanes());
    put(claim, place, job, group.members());
    return place < claim.count;
  }

  /// Room for up to `wanted` jobs.
  VOTIVE_DEVICE JobClaim claimRoom(unsigned wanted) const {
    [[maybe_unused]] const NotWaiting asksOnce{};
    // Without this look, requests that are about to be withdrawn could keep it full for good.
    if (scoped::load<Order::relaxed>(&counters_->used, scoped::inGlobal) >= capacity_) return {};
    const unsigned used = detail::minOf(add(counters_->used, wanted), capacity_);
    const unsigned count = minOf(wanted, capacity_ - used);
    if (count != wanted)
      scoped::reduceAdd<Order::relaxed>(&counters_->used, count - wanted, scoped::inGlobal);
    if (count == 0) return {};
    const unsigned first = add(counters_->tail, count);
    scoped::reduceAdd<Order::relaxed>(&counters_->census, count * Census::kJob, scoped::inGlobal);
    scoped::reduceMax<Order::relaxed>(&counters_->peak, used + count, scoped::inGlobal);
    return {first, count};
  }

  /// Up to `wanted` jobs, for a busy block.
  VOTIVE_DEVICE JobClaim claimJobs(unsigned wanted) const { return claimJobs(wanted, 0); }

  /// For a block that has no job. Waits for up to `ration`, or for one a thread if all can have
  /// that. It gets none only when the run is over, and takes `leastLooks` before it believes that.
  VOTIVE_DEVICE JobClaim awaitJobs(unsigned ration, bool wasBusy, unsigned leastLooks) const {
    const unsigned long long rests = Census::kIdle - (wasBusy ? Census::kBusy : 0);
    // Releases what this block's jobs wrote, to all that leave.
    Census seen{scoped::fetchAdd<Order::release>(&counters_->census, rests, scoped::inGlobal) +
                rests};
    for (; !seen.finished() || leastLooks != 0; seen = census()) {
      leastLooks = seen.finished() ? leastLooks - 1 : 0;
      if (seen.jobs() != 0) {
        const unsigned wanted = seen.hasJobsForAll() ? blockThreads() : minOf(ration, seen.jobs());
        const JobClaim claim = claimJobs(wanted, Census::kBusy - Census::kIdle);
        if (claim.count != 0) return claim;
      }
      pauseFor(kLeastPause + (seen.idleBlocks() * kPausePerIdleBlock));
    }
    scoped::fetchAdd<Order::acquire>(&counters_->census, 0 - Census::kIdle, scoped::inGlobal);
    return {};
  }

  /// All `members` call. Those whose `place` is within the claim bring a job.
  VOTIVE_DEVICE void put(JobClaim claim, unsigned place, const Job& job, LaneMask members) const {
    visit(claim, place, kEmpty, kFull, members,
          [&](Slot& slot) { slot = detail::bitCast<Slot>(job); });
  }

  /// The whole warp calls. The lanes whose `place` is within the claim get a job.
  VOTIVE_DEVICE void take(JobClaim claim, unsigned place, Job& job) const {
    visit(claim, place, kFull, kEmpty, kAllLanes,
          [&](const Slot& slot) { detail::overwrite(job, detail::bitCast<Job>(Slot(slot))); });
  }

 private:
  static constexpr unsigned kEmpty = 0;
  static constexpr unsigned kFull = 1;
  static constexpr unsigned kInUse = 2;

  // In cycles. The census gets as many looks from a thousand idle blocks as from a hundred.
  static constexpr unsigned kLeastPause = 256;
  static constexpr unsigned kPausePerIdleBlock = 8;

  /// A power of two, so that positions may wrap. Four states keep the slots aligned.
  VOTIVE_HOST_DEVICE static constexpr std::size_t slotsFor(std::size_t capacity) {
    return ceilPowerOfTwo(maxOf(minOf(capacity, kMostJobs), 4));
  }

  template <class Word>
  VOTIVE_DEVICE static Word add(Word& counter, NonDeduced<Word> amount) {
    return scoped::fetchAdd<Order::relaxed>(__builtin_addressof(counter), amount, scoped::inGlobal);
  }

  /// The census changes by `wakes` too, unless there is no job.
  VOTIVE_DEVICE JobClaim claimJobs(unsigned wanted, unsigned long long wakes) const {
    const Census before{add(counters_->census, wakes - (wanted * Census::kJob))};
    const unsigned count = minOf(wanted, before.jobs());
    if (count != wanted) {
      scoped::reduceAdd<Order::relaxed>(
          &counters_->census, ((wanted - count) * Census::kJob) - (count == 0 ? wakes : 0),
          scoped::inGlobal);
    }
    if (count == 0) return {};
    // At the tail, all puts and takes queue for the same few slots. So newestFirst goes there only
    // when more than a job for each thread waits, to keep that backlog from growing.
    const bool atHead = order_ == JobOrder::oldestFirst || !before.hasJobsForAll();
    const unsigned first =
        atHead ? add(counters_->head, count) : add(counters_->tail, 0 - count) - count;
    scoped::reduceAdd<Order::relaxed>(&counters_->used, 0 - count, scoped::inGlobal);
    return {first, count};
  }

  /// A lane that gets its slot gives it back within the same pass. So no lane holds one while its
  /// warp waits, and lock-step warps cannot block each other.
  template <class Move>
  VOTIVE_DEVICE void visit(JobClaim claim, unsigned place, unsigned before, unsigned after,
                           LaneMask members, Move move) const {
    auto* const states = reinterpret_cast<unsigned*>(counters_ + 1);
    const unsigned at = (claim.first + place) & lastSlot_;
    for (bool waits = place < claim.count; detail::anyLane(waits, members);) {
      if (waits && scoped::compareAndSwap<Order::acquire>(states + at, before, kInUse,
                                                          scoped::inGlobal) == before) {
        move(reinterpret_cast<Slot*>(states + lastSlot_ + 1)[at]);
        scoped::store<Order::release>(states + at, after, scoped::inGlobal);
        waits = false;
      }
    }
  }

  JobCounters* counters_;
  unsigned capacity_;
  unsigned lastSlot_;
  JobOrder order_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
