// The work on the simulator's streams. It runs as late as CUDA's rules allow, so that a missing
// wait gives a wrong result on every run. Only the default stream does its work at once.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#include <votive/detail/runtime/throw_error.cuh>
#include <votive/sim.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

struct Task {
  std::function<void()> work;
  std::shared_ptr<Task> previous;  // on its stream
  std::shared_ptr<Task> awaited;   // on another
  int device = 0;
  bool blocking = false;
  bool done = false;
  std::chrono::steady_clock::time_point end;
};

/// Whether a report to this thread leaves the failure in place.
inline thread_local bool keepsFailure = false;

class Queues {
 public:
  /// Never destroyed, so that a global array may be released after `main`.
  static Queues& instance() {
    static auto& queues = *new Queues;
    return queues;
  }

  /// Whether `create` gave this handle, which it never does twice. Any other is the default stream.
  bool made(cudaStream_t stream) {
    const auto lock = enter();
    return wasMade(stream);
  }

  cudaStream_t create(int device, bool blocking) {
    const auto lock = enter();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an opaque handle
    auto* const stream = reinterpret_cast<cudaStream_t>(nextHandle_++);
    streams_[stream] = {device, blocking, nullptr};
    return stream;
  }

  void destroy(cudaStream_t stream) {
    const std::lock_guard lock(mutex_);
    streams_.erase(stream);
  }

  std::size_t liveStreams() {
    const auto lock = enter();
    return streams_.size();
  }

  /// Puts `work` behind all that `stream` holds, and behind `awaited`.
  VOTIVE_DETAIL_COLD std::shared_ptr<Task> add(const char* call, int device, cudaStream_t stream,
                                               std::function<void()> work,
                                               std::shared_ptr<Task> awaited = nullptr) {
    const auto lock = enter();
    auto task = std::make_shared<Task>();
    task->work = std::move(work);
    task->awaited = std::move(awaited);
    if (!wasMade(stream)) {
      finishBlocking(device);
      finish(*task);
      return task;
    }

    Queue& queue = find(call, stream);
    if (queue.device != device) {
      throwError(call, {"the stream belongs to device ", queue.device,
                        ", but the current device is ", device});
    }
    if (pending_.size() >= kMostPending) {
      finishIf([&](const Task& old) { return &old == pending_.front().get(); });
    }
    watchExit();
    pending_.push_back(task);
    task->device = device;
    task->blocking = queue.blocking;
    task->previous = std::exchange(queue.last, task);
    return task;
  }

  VOTIVE_DETAIL_COLD void waitForStream(const char* call, int device, cudaStream_t stream) {
    const auto lock = enter();
    if (wasMade(stream)) {
      waitForTask(call, find(call, stream).last);
    } else {
      finishBlocking(device);
      report(call);
    }
  }

  VOTIVE_DETAIL_COLD void waitForTask(const char* call, const std::shared_ptr<Task>& task) {
    const auto lock = enter();
    finishIf([&](const Task& other) { return &other == task.get(); });
    report(call);
  }

  VOTIVE_DETAIL_COLD void drain(int device) {
    const std::lock_guard lock(mutex_);
    finishIf([&](const Task& task) { return task.device == device; });
  }

  /// Throws the first failure since the last report.
  VOTIVE_DETAIL_COLD void report(const char* call) {
    const auto lock = enter();
    if (!failure_.empty()) throw Error(call, keepsFailure ? failure_ : std::exchange(failure_, {}));
  }

 private:
  struct Queue {
    int device;
    bool blocking;
    std::shared_ptr<Task> last;
  };

  static constexpr std::uintptr_t kFirstHandle = 0x51300000;
  static constexpr std::size_t kMostPending = 256;  // bounds memory, and the depth of `finish`

  Queues() { watchExit(); }

  /// Called again for work that a later exit handler or destructor adds.
  void watchExit() {
    if (!std::exchange(watchesExit_, true)) std::atexit([] { instance().finishProgram(); });
  }

  /// A GPU would have run the work that nothing waited for. A failure that no call has reported
  /// fails the program.
  VOTIVE_DETAIL_COLD void finishProgram() {
    if (Block::active() != nullptr) return;  // a kernel is ending the program
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return;  // another thread still waits, and will report
    watchesExit_ = false;
    finishIf([](const Task& /*task*/) { return true; });
    if (failure_.empty()) return;
    std::fprintf(stderr, "votive: at the end of the program: %s\n", failure_.c_str());
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  }

  std::unique_lock<std::recursive_mutex> enter() {
    // The thread that runs the kernel may hold the lock.
    if (Block::active() != nullptr) {
      throw std::logic_error("a kernel cannot launch another, or make any other host call");
    }
    return std::unique_lock(mutex_);
  }

  bool wasMade(cudaStream_t stream) const {
    const auto handle = reinterpret_cast<std::uintptr_t>(stream);
    return handle >= kFirstHandle && handle < nextHandle_;
  }

  Queue& find(const char* call, cudaStream_t stream) {
    const auto found = streams_.find(stream);
    if (found == streams_.end()) throwError(call, {"the stream has been destroyed"});
    return found->second;
  }

  VOTIVE_DETAIL_COLD void finish(Task& task) {
    if (std::exchange(task.done, true)) return;
    if (const auto awaited = std::move(task.awaited)) finish(*awaited);
    if (const auto previous = std::move(task.previous)) finish(*previous);
    try {
      if (const auto work = std::exchange(task.work, nullptr)) work();
    } catch (const std::exception& error) {
      if (failure_.empty()) failure_ = std::string("an earlier kernel failed: ") + error.what();
    }
    task.end = std::chrono::steady_clock::now();
  }

  /// Newest first, which turns around whatever nothing keeps in order.
  template <class Chosen>
  void finishIf(Chosen chosen) {
    for (auto task = pending_.rbegin(); task != pending_.rend(); ++task) {
      if (chosen(**task)) finish(**task);
    }
    const auto done = [](const std::shared_ptr<Task>& task) { return task->done; };
    pending_.erase(std::remove_if(pending_.begin(), pending_.end(), done), pending_.end());
  }

  VOTIVE_DETAIL_COLD void finishBlocking(int device) {
    finishIf([&](const Task& task) { return task.blocking && task.device == device; });
  }

  std::recursive_mutex mutex_;
  std::map<cudaStream_t, Queue> streams_;
  std::vector<std::shared_ptr<Task>> pending_;  // oldest first
  std::uintptr_t nextHandle_ = kFirstHandle;
  bool watchesExit_ = false;
  std::string failure_;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
