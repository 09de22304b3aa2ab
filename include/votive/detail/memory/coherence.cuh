// Keeps the host's and the device's bytes of a view in step.
#pragma once

#include <cstdio>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <votive/detail/memory/pending_work.cuh>
#include <votive/detail/memory/range_set.cuh>
#include <votive/detail/runtime/device_scope.cuh>
#include <votive/detail/runtime/events.cuh>
#include <votive/memory/transfers.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr const char* kArrayView = "votive::ArrayView";

struct Intent {
  bool reads, writes;
};

/// The same bytes as each side sees them.
struct TwoSides {
  void* onHost;
  void* onDevice;
  std::size_t bytes;
  bool shared;                       ///< they are one memory
  bool wrapped;                      ///< the host's belong to the user
  bool startsOnDevice;               ///< the device's need no first upload
  bool hostNeedsIdleDevice = false;  ///< touching the host's faults while any kernel runs
};

/// No byte is stale on both sides. A byte turns stale on the device only once no kernel uses it, so
/// an upload never has to wait. Copies are done when their access returns.
class Coherence {
 public:
  explicit Coherence(const TwoSides& sides) : sides_(sides) {
    if (!sides.shared && !sides.startsOnDevice) staleOnDevice_.add({0, sides.bytes});
  }

  Coherence(const Coherence&) = delete;
  Coherence& operator=(const Coherence&) = delete;

  /// Memory that the view owns waits for kernels by itself, when it is released.
  ~Coherence() {
    if (!sides_.wrapped || (staleOnHost_.empty() && work_.empty())) return;
    const DeviceScope scope(std::nothrow, device_);
    [[maybe_unused]] const KeepFailure keep{};
    if (sides_.shared) drainDevice();
    try {
      if (!staleOnHost_.empty()) forHost({0, sides_.bytes}, {true, false});
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n%s: the device's changes were not written back, and are lost\n",
                   error.what(), kArrayView);
    }
  }

  const TwoSides& sides() const { return sides_; }

  void forDevice(ByteRange range, Intent intent, const StreamRef& stream) {
    if (const int current = currentDevice(kArrayView); current != device_) {
      throwError(kArrayView,
                 {"the view belongs to device ", device_, ", but the current device is ", current});
    }
    refuseCapture(kArrayView, stream.get(), "A view cannot follow its replays: use a SmartArray");
    const std::lock_guard<std::mutex> lock(mutex_);
    work_.admit(kArrayView, range, intent.writes, stream);
    if (intent.reads) fetch(range, Direction::toDevice);
    if (intent.writes) markChanged(range, staleOnDevice_, staleOnHost_);
  }

  void forHost(ByteRange range, Intent intent) { reachFromHost(range, intent, intent.writes); }

  /// Like a read, but waits for the readers too, so that the user may change the data.
  void synchronize(ByteRange range) { reachFromHost(range, {true, false}, true); }

  Transfers transfers() {
    const std::lock_guard<std::mutex> lock(mutex_);
    return transfers_;
  }

 private:
  void reachFromHost(ByteRange range, Intent intent, bool alone) {
    const DeviceScope scope(kArrayView, device_);
    const std::lock_guard<std::mutex> lock(mutex_);
    if (sides_.hostNeedsIdleDevice) waitForDevice(kArrayView);
    work_.await(kArrayView, range, alone);
    if (intent.reads) fetch(range, Direction::toHost);
    if (intent.writes) markChanged(range, staleOnHost_, staleOnDevice_);
  }

  /// After a failure the whole range counts as stale as before, which does no harm.
  void fetch(ByteRange range, Direction direction) {
    const bool up = direction == Direction::toDevice;
    RangeSet& stale = up ? staleOnDevice_ : staleOnHost_;
    stale.forEachIn(range, [&](ByteRange part) {
      char* const host = static_cast<char*>(sides_.onHost) + part.begin;
      char* const device = static_cast<char*>(sides_.onDevice) + part.begin;
      if (!copies_) copies_ = Stream::nonBlocking();
      copyOnStream(kArrayView, up ? device : host, up ? host : device, part.size(), *copies_);
      waitForStream(kArrayView, *copies_);
      ++(up ? transfers_.uploads : transfers_.downloads);
      (up ? transfers_.uploadedBytes : transfers_.downloadedBytes) += part.size();
    });
    stale.remove(range);
  }

  void markChanged(ByteRange range, RangeSet& staleHere, RangeSet& staleThere) const {
    if (sides_.shared) return;
    staleHere.makeRoom();
    staleThere.add(range);
    staleHere.remove(range);
  }

  TwoSides sides_;
  int device_ = currentDevice(kArrayView);
  std::mutex mutex_;
  RangeSet staleOnHost_;
  RangeSet staleOnDevice_;
  PendingWork work_;
  std::optional<Stream> copies_;  // of its own, so that a copy waits for no unrelated kernel
  Transfers transfers_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
