// Which streams may still be reading or writing which bytes of a view.
#pragma once

#include <algorithm>
#include <vector>
#include <votive/detail/memory/range_set.cuh>
#include <votive/detail/runtime/events.cuh>
#include <votive/runtime/stream.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A view hands out a span before the kernel is launched, so no event can be recorded then. It is
/// recorded when a conflict arises, by which time a bare `cudaStream_t` may have been destroyed.
/// Such a handle is therefore never used again: waiting for it is waiting for the whole device.
class PendingWork {
 public:
  bool empty() const { return users_.empty(); }

  /// Puts the work to come on `stream` behind all that conflicts with it, and notes it.
  void admit(const char* call, ByteRange range, bool writes, const StreamRef& stream) {
    User& self = userOf(stream, idOfStream(call, stream.get()));
    // A write from elsewhere would have taken the range away.
    if (!writes && (self.reads.covers(range) || self.writes.covers(range))) return;

    for (User& other : users_) {
      if (&other == &self || !other.conflicts(range, writes)) continue;
      if (other.reachable(call)) {
        if (!event_) event_ = makeEvent(call);
        orderStreams(call, other.stream.get(), stream.get(), event_);
      } else {
        waitForDevice(call);
        other.forget(range, writes);
      }
    }
    (writes ? self.writes : self.reads).add(range);
    // Whoever waits for a writer has waited for all that came before it.
    for (User& other : users_) {
      if (writes && &other != &self) other.forget(range, true);
    }
    dropIdle();
  }

  /// Waits until the host may use the range. Only the range is forgotten, since a kernel may yet be
  /// launched with the span of another.
  void await(const char* call, ByteRange range, bool writes) {
    for (User& user : users_) {
      if (!user.conflicts(range, writes)) continue;
      if (user.reachable(call)) {
        waitForStream(call, user.stream.get());
      } else {
        waitForDevice(call);
      }
      user.forget(range, writes);
    }
    dropIdle();
  }

 private:
  struct User {
    StreamRef stream;
    unsigned long long id;
    RangeSet reads, writes;

    /// With a default stream for each thread, the null handle may now mean another one.
    bool reachable(const char* call) const {
      return stream.lasts() && idOfStream(call, stream.get()) == id;
    }

    bool conflicts(ByteRange range, bool writing) const {
      return writes.overlaps(range) || (writing && reads.overlaps(range));
    }

    void forget(ByteRange range, bool readsToo) {
      writes.remove(range);
      if (readsToo) reads.remove(range);
    }
  };

  // Readers stay until the next write, which may never come while ever new streams read.
  static constexpr std::size_t kMostUsers = 64;
  static constexpr unsigned long long kManyStreams = ~0ULL;  // no stream's id, so never reachable

  User& userOf(const StreamRef& stream, unsigned long long id) {
    for (User& user : users_) {
      if (user.id == id) return user;
    }
    if (users_.size() == kMostUsers) mergeOldest();
    users_.push_back({stream, id, {}, {}});
    return users_.back();
  }

  void mergeOldest() {
    users_[0].stream = {};
    users_[0].id = kManyStreams;
    users_[0].reads.add(users_[1].reads);
    users_[0].writes.add(users_[1].writes);
    users_.erase(users_.begin() + 1);
  }

  void dropIdle() {
    const auto idle = [](const User& user) { return user.reads.empty() && user.writes.empty(); };
    users_.erase(std::remove_if(users_.begin(), users_.end(), idle), users_.end());
  }

  std::vector<User> users_;  // oldest first
  Event event_{nullptr, destroyEvent};
};

}  // namespace detail
VOTIVE_END_NAMESPACE
