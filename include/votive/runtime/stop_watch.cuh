// Times a scope, on the host's clock or on a stream.
#pragma once

#include <chrono>
#include <cstdio>
#include <exception>
#include <ratio>
#include <string>
#include <utility>
#include <votive/detail/runtime/device_scope.cuh>
#include <votive/detail/runtime/events.cuh>
#include <votive/detail/runtime/print_time.cuh>
#include <votive/runtime/stream.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Prints "label: 12 ms" when it goes out of scope, unless `out` is null. It waits for no kernel.
///
///     const votive::StopWatch<std::chrono::microseconds> watch("parsing");
template <class Duration = std::chrono::milliseconds>
class StopWatch {
 public:
  using clock = std::chrono::steady_clock;
  using duration = Duration;

  explicit StopWatch(std::string label = "Elapsed", std::FILE* out = stdout)
      : label_(std::move(label)), out_(out) {}

  StopWatch(const StopWatch&) = delete;
  StopWatch& operator=(const StopWatch&) = delete;

  ~StopWatch() {
    if (out_ != nullptr) detail::printTime(out_, label_, elapsed());
  }

  Duration elapsed() const { return std::chrono::duration_cast<Duration>(clock::now() - start_); }
  void restart() { start_ = clock::now(); }

 private:
  std::string label_;
  std::FILE* out_;
  clock::time_point start_ = clock::now();
};

/// The same for the work put on a stream of the current device, timed there with events. `elapsed`
/// and the printing wait for that work.
///
///     const votive::StreamStopWatch<> watch(stream, "kernel");
///     votive::launch({blocks, 256, 0, stream}, kernel, data);
template <class Duration = std::chrono::duration<double, std::milli>>
class StreamStopWatch {
 public:
  using duration = Duration;

  explicit StreamStopWatch(StreamRef stream = {}, std::string label = "Elapsed",
                           std::FILE* out = stdout)
      : stream_(std::move(stream)), label_(std::move(label)), out_(out) {
    restart();
  }

  StreamStopWatch(const StreamStopWatch&) = delete;
  StreamStopWatch& operator=(const StreamStopWatch&) = delete;

  ~StreamStopWatch() {
    [[maybe_unused]] const detail::KeepFailure keep{};
    try {
      if (out_ != nullptr) detail::printTime(out_, label_, elapsed());
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: not timed: %s\n", label_.c_str(), error.what());
    }
  }

  Duration elapsed() const {
    detail::refuseCapture(kCall, stream_.get(), "Time the graph's launch instead");
    record(stop_);
    const double seconds = detail::secondsBetween(kCall, start_.get(), stop_.get());
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
  }

  void restart() { record(start_); }

 private:
  static constexpr const char* kCall = "votive::StreamStopWatch";

  void record(const detail::Event& event) const {
    const detail::DeviceScope scope(kCall, device_);
    detail::recordEvent(kCall, event.get(), stream_.get());
  }

  StreamRef stream_;
  std::string label_;
  std::FILE* out_;
  int device_ = detail::currentDevice(kCall);
  detail::Event start_ = detail::makeEvent(kCall, true);
  detail::Event stop_ = detail::makeEvent(kCall, true);
};

VOTIVE_END_NAMESPACE
