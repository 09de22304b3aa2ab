// The operating-system thread behind one resident block.
#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <ctime>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <votive/detail/sim/engine/sanitizers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Lets one thread wait until another calls for it.
class Bell {
 public:
  void ring() {
    {
      const std::lock_guard lock(mutex_);
      rung_ = true;
    }
    changed_.notify_one();
  }

  void wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return std::exchange(rung_, false); });
  }

  /// Returns whether it rang within `time`.
  bool waitFor(std::chrono::microseconds time) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, time, [&] { return std::exchange(rung_, false); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool rung_ = false;
};

/// Runs `job` on a thread of its own, once for each `wake`.
class Worker {
 public:
  explicit Worker(std::function<void()> job) : job_(std::move(job)), thread_([this] { serve(); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    closing_ = true;
    wake();
    thread_.join();
  }

  void wake() { bell_.ring(); }

  /// Processor time, which neither a busy machine nor a pause in a debugger adds to.
  double secondsUsed() {
    clockid_t clock{};
    timespec time{};
    pthread_getcpuclockid(handle(), &clock);
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
  }

  pthread_t handle() { return thread_.native_handle(); }

 private:
  void serve() {
    // For the handler that reports a fiber's overflowed stack. A sanitizer brings its own.
    stack_t signalStack{};
    signalStack.ss_sp = signalStack_;
    signalStack.ss_size = sizeof(signalStack_);
    if (!kSanitized) sigaltstack(&signalStack, nullptr);

    for (bell_.wait(); !closing_; bell_.wait()) job_();
  }

  char signalStack_[32 << 10];
  Bell bell_;
  std::function<void()> job_;
  std::atomic<bool> closing_{false};
  std::thread thread_;  // last, so that it starts with the others in place
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
