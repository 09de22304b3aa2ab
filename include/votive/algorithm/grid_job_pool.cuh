#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <votive/collections/grid_job_view.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/dispatch/operands.cuh>
#include <votive/memory/smart_array.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// A block claims room for all its jobs at once. Those that find none fail as any spawn does.
template <class View, class Job>
__global__ void spawnEach(View pool, JobStore<Job> store, const Job* jobs, unsigned count) {
  __shared__ JobClaim room;
  const BlockGroup block;
  const unsigned first = static_cast<unsigned>(detail::blockRank()) * block.threads();
  const unsigned mine = detail::minOf(block.threads(), count - first);
  if (block.rank() == 0) room = store.claimRoom(mine);
  block.sync();
  const JobClaim claim = room;
  const Job& job = jobs[first + detail::minOf(block.rank(), mine - 1)];
  store.put(claim, block.rank(), job, kAllLanes);
  if (block.rank() >= claim.count && block.rank() < mine) pool.spawn(job);
}

template <class View, class Job>
__global__ void spawnOne(View pool, Job job) {
  pool.spawn(job);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail

/// Spreads jobs that may spawn more over all blocks of a kernel. A `Job` is any trivially copyable
/// value. `capacity` of them can wait in global memory, and `SharedJobs` more in each block.
///
///     votive::GridJobPool<Node> pool(1 << 24);
///     pool.spawn(root);
///     votive::launch({blocks, 256}, search, pool.view());  // pool.run([&](Node node) { ... })
///
/// It lies on the current device, and is empty at first and after each run. Its calls put their
/// work on the stream that it was made with, unless they are given another. Its memory is released
/// on that stream too. A graph can capture `spawn`, `clear` and the launch.
template <class Job, std::size_t SharedJobs = detail::sharedJobsFor(sizeof(Job))>
class GridJobPool {
 public:
  using value_type = Job;
  using View = GridJobView<Job, SharedJobs>;

  /// Throws Error unless `capacity` is from 1 to 2^30, or if there is too little memory.
  explicit GridJobPool(std::size_t capacity, JobOrder order = JobOrder::newestFirst,
                       StreamRef stream = {})
      : stream_(std::move(stream)),
        memory_(linesFor(capacity), noInit, stream_),
        view_(memory_.data(), capacity, order) {
    detail::zeroOnStream(kCall, memory_.data(), Store::controlBytesFor(capacity), stream_.get());
    // So that a kernel on any stream may use a pool that was made without one.
    if (stream_.get() == nullptr) detail::waitForStream(kCall, nullptr);
  }

  GridJobPool(std::size_t capacity, StreamRef stream)
      : GridJobPool(capacity, JobOrder::newestFirst, std::move(stream)) {}

  GridJobPool(GridJobPool&&) noexcept = default;
  GridJobPool& operator=(GridJobPool&&) noexcept = default;

  std::size_t capacity() const { return memory_.empty() ? 0 : view_.capacity(); }

  /// The device memory that it holds.
  std::size_t bytes() const { return memory_.size() * sizeof(Line); }

  /// For kernels, while the pool exists.
  View view() const {
    if (memory_.empty()) detail::throwError(kCall, {"this pool has been moved from"});
    return view_;
  }

  /// Adds the jobs of a DeviceArray, a Span or the like, and does not wait. Throws Error unless
  /// kernels can reach them and they are at most `capacity()`. If they do not fit beside those that
  /// wait already, a kernel stops with a message.
  template <class Range, class Element = detail::ContainedIn<const Range>,
            class = std::enable_if_t<!std::is_same_v<Range, Job>>, class = detail::ThisFile>
  void spawn(const Range& jobs, const std::optional<StreamRef>& stream = {}) const {
    static_assert(std::is_same_v<const Element, const Job>,
                  "The array's elements are not of the pool's type of job.");
    const View pool = view();
    const Span<const Job> span = detail::spanOf(jobs, kCall);
    detail::checkUsable(kCall, detail::operandOf("jobs", span), streamOr(stream));
    if (span.size() > capacity())
      detail::throwError(kCall, {span.size(), " jobs exceed its capacity of ", capacity()});
    if (span.empty()) return;
    votive::launch({detail::ceilDiv(span.size(), kThreads), kThreads, 0, streamOr(stream)},
                   detail::spawnEach<View, Job>, pool, pool.store_, span.data(),
                   static_cast<unsigned>(span.size()));
  }

  /// The same for one job, from the host's memory.
  template <class = detail::ThisFile>
  void spawn(const Job& job, const std::optional<StreamRef>& stream = {}) const {
    votive::launch({1, 1, 0, streamOr(stream)}, detail::spawnOne<View, Job>, view(), job);
  }

  /// The number of jobs that wait for a run. This call and the next wait for the stream.
  template <class = detail::ThisFile>
  std::size_t size(const std::optional<StreamRef>& stream = {}) const {
    return counters(streamOr(stream)).used;
  }

  /// The most jobs that have waited in global memory at once, since it was made or cleared. If that
  /// is less than `capacity()`, no spawn has failed.
  template <class = detail::ThisFile>
  std::size_t peak(const std::optional<StreamRef>& stream = {}) const {
    return counters(streamOr(stream)).peak;
  }

  /// Drops the jobs that wait, and forgets the peak. No kernel may be using the pool meanwhile.
  template <class = detail::ThisFile>
  void clear(const std::optional<StreamRef>& stream = {}) const {
    const std::size_t controlBytes = Store::controlBytesFor(view().capacity());
    detail::zeroOnStream(kCall, memory_.data(), controlBytes, streamOr(stream));
  }

 private:
  static constexpr const char* kCall = "votive::GridJobPool";
  static constexpr std::size_t kThreads = 256;

  using Store = detail::JobStore<Job>;
  using Line = detail::Bits<detail::JobCounters::kLine, detail::JobCounters::kLine>;

  static std::size_t linesFor(std::size_t capacity) {
    if (capacity == 0 || capacity > Store::kMostJobs)
      detail::throwError(kCall, {"the capacity is ", capacity, ", and must be from 1 to 2^30"});
    return detail::ceilDiv(View::bytesFor(capacity), sizeof(Line));
  }

  cudaStream_t streamOr(const std::optional<StreamRef>& stream) const {
    return (stream ? *stream : stream_).get();
  }

  detail::JobCounters counters(cudaStream_t stream) const {
    view();
    if (detail::isCapturing(kCall, stream))
      detail::throwError(kCall, {"size() and peak() wait, so a graph cannot capture them"});
    detail::JobCounters copy{};
    detail::copyOnStream(kCall, &copy, memory_.data(), sizeof copy, stream);
    detail::waitForStream(kCall, stream);
    return copy;
  }

  StreamRef stream_;
  DeviceArray<Line> memory_;
  View view_;
};

VOTIVE_END_NAMESPACE
