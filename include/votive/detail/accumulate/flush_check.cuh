#pragma once

#include <votive/detail/core/checks.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// With VOTIVE_CHECKS, reports a thread that drops its last copy of a BlockAccumulator between an
/// add and a flush. The shared memory cannot tell, since after a flush others may be reusing it.
template <bool Checks = kChecks>
struct FlushCheck {
  VOTIVE_DEVICE void noteAdd() const {}
  VOTIVE_DEVICE void noteFlush() const {}
};

/// A thread's copies form a ring, so that it may add through one and flush through another.
template <>
class FlushCheck<true> {
 public:
  VOTIVE_DEVICE FlushCheck() : next_(this) {}
  VOTIVE_DEVICE FlushCheck(const FlushCheck& other) { join(other); }

  VOTIVE_DEVICE FlushCheck& operator=(const FlushCheck& other) {
    if (this == &other) return *this;
    leave();
    join(other);
    return *this;
  }

  VOTIVE_DEVICE ~FlushCheck() { leave(); }

  VOTIVE_DEVICE void noteAdd() const { ++adds_; }

  VOTIVE_DEVICE void noteFlush() const {
    adds_ = 0;
    for (const FlushCheck* copy = next_; copy != this; copy = copy->next_) copy->adds_ = 0;
  }

 private:
  VOTIVE_DEVICE void join(const FlushCheck& other) {
    next_ = other.next_;
    other.next_ = this;
    adds_ = 0;
  }

  VOTIVE_DEVICE void leave() {
    const FlushCheck* before = this;
    while (before->next_ != this) before = before->next_;
    expect(before != this || adds_ == 0,
           "a BlockAccumulator ends without flush(), which loses its totals",
           {"this thread's adds", adds_}, {"flushed", 0});
    before->adds_ += adds_;
    before->next_ = next_;
  }

  mutable const FlushCheck* next_;
  mutable std::size_t adds_ = 0;  // since the last flush
};

}  // namespace detail
VOTIVE_END_NAMESPACE
