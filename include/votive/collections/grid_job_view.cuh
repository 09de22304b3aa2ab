#pragma once

#include <votive/detail/collections/job_worker.cuh>
#include <votive/detail/core/strides.cuh>

VOTIVE_BEGIN_NAMESPACE

template <class Job, std::size_t SharedJobs>
class GridJobPool;

/// What a kernel takes by value to work on a GridJobPool, as `GridJobPool<Job>::View`.
///
///     __global__ void search(votive::GridJobView<Node> pool) {
///       pool.run([&](Node node) { if (!node.isLeaf()) { pool.spawn(node.left()); ... } });
///     }
///
/// A job sees what was written before its spawn. It calls no collective and no barrier, and waits
/// for no other job. Each block keeps up to `SharedJobs` in shared memory, which is a power of two.
/// The default is what fits in 16 KiB, and at most 4096. The view compiles under NVRTC.
template <class Job, std::size_t SharedJobs = detail::sharedJobsFor(sizeof(Job))>
class GridJobView {
  static_assert(detail::stl::is_trivially_copyable_v<Job> && !detail::stl::is_array_v<Job>,
                "A job must be trivially copyable. Wrap an array in a struct.");
  static_assert(SharedJobs != 0 && (SharedJobs & (SharedJobs - 1)) == 0,
                "The number of jobs in shared memory must be a power of two.");

  using Store = detail::JobStore<Job>;
  using Worker = detail::JobWorker<Job, SharedJobs>;

 public:
  /// The memory that a pool of `capacity` jobs takes. Each job takes 4 bytes beside its own, and
  /// their number is rounded up to a power of two.
  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(std::size_t capacity) {
    return Store::bytesFor(capacity);
  }

  /// For a program with no host C++, over `bytesFor(capacity)` of global memory that is aligned as
  /// cudaMalloc's is. Zero bytes are an empty pool. All views of it need the same arguments.
  VOTIVE_HOST_DEVICE GridJobView(void* memory, std::size_t capacity,
                                 JobOrder order = JobOrder::newestFirst)
      : store_(memory, capacity, order) {
    const auto address = reinterpret_cast<std::size_t>(memory);
    if (address == 0 || address % alignof(detail::JobCounters) != 0) {
      detail::refuseShape("a GridJobView's memory is null or misaligned", {"address", address},
                          {"alignment", alignof(detail::JobCounters)});
    }
    if (capacity == 0 || capacity > Store::kMostJobs) {
      detail::refuseShape("a GridJobView's capacity is from 1 to 2^30", {"capacity", capacity},
                          {"most", Store::kMostJobs});
    }
  }

  /// The number of jobs that can wait in global memory.
  VOTIVE_HOST_DEVICE std::size_t capacity() const { return store_.capacity(); }

  /// Adds a job, from any code: inside a job, before `run`, or in an earlier kernel. False if there
  /// is no room. The job is then still the caller's, to do on the spot or to report.
  [[nodiscard]] VOTIVE_DEVICE bool trySpawn(const Job& job) const {
    return (deque_ != nullptr && deque_->tryPush(job, store_.memory())) || store_.tryPush(job);
  }

  /// As trySpawn, but a full pool stops the kernel with a message, in every build.
  VOTIVE_DEVICE void spawn(const Job& job) const {
    if (trySpawn(job)) return;
    detail::failInAnyBuild("the GridJobPool is full: give it more capacity, or use trySpawn",
                           {"capacity", capacity()}, {"SharedJobs", SharedJobs});
  }

  /// Collective, in a grid of any size. Calls `work(Job&)` for every job, on the thread that takes
  /// it, and returns when none is left and none is running in any block. The caller then sees what
  /// the jobs wrote. Let `work` capture this view by reference: a copy from before the call spawns
  /// through global memory, which is far slower. Each thread needs its own copy of the view, as a
  /// kernel's argument is. One in global or shared memory stops the kernel with a message.
  /// A copy that a job makes points to shared memory, so it must stay in its block and launch.
  template <class Work>
  VOTIVE_DEVICE void run(Work&& work) {
    if (detail::isOutsideThread(this)) {
      detail::failInAnyBuild("threads cannot share a GridJobView: call run on a local copy",
                             {"capacity", capacity()}, {"SharedJobs", SharedJobs});
    }
    deque_ = __builtin_addressof(Worker::deque());
    if constexpr (detail::requireWork<Job, Work>()) Worker(store_).run(work);
    deque_ = nullptr;
  }

 private:
  friend class GridJobPool<Job, SharedJobs>;

  Store store_;
  typename Worker::Deque* deque_ = nullptr;  // only while it runs
};

VOTIVE_END_NAMESPACE
