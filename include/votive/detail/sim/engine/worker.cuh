// The operating-system thread behind one resident block.
#pragma once

#include <pthread.h>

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

/// Runs one job at a time on a thread of its own.
class Worker {
 public:
  Worker() : thread_([this] { serve(); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  void start(std::function<void()> job) {
    {
      const std::lock_guard lock(mutex_);
      job_ = std::move(job);
    }
    changed_.notify_all();
  }

  /// Returns whether the job ended within `patience`.
  bool waitFor(std::chrono::microseconds backoffCycles) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, backoffCycles, [&] { return !job_; });
  }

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

    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return job_ || closing_; });
      if (!job_) return;
      lock.unlock();
      job_();
      lock.lock();
      job_ = nullptr;
      changed_.notify_all();
    }
  }

  char signalStack_[32 << 10];
  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> job_;
  bool closing_ = false;
  std::thread thread_;  // last, so that it starts with the others in place
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
