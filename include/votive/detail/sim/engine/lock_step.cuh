// A pessimistic model of a warp before sm_70, which has one program counter.
//
// The lanes of a path take one step each, in turn. Lanes that then stand at different calls part,
// and one side runs until it waits for lanes of another, or ends. Plain C++ cannot see where the
// hardware would join them again, so only a barrier or a warp intrinsic does.
#pragma once

#include <vector>
#include <votive/detail/sim/engine/random.cuh>
#include <votive/detail/sim/engine/thread.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

class LockStepWarp {
 public:
  /// Makes one path of `lanes`, which runs before all others.
  void join(unsigned lanes) {
    for (unsigned& path : paths_) path &= ~lanes;
    paths_.erase(std::remove(paths_.begin(), paths_.end(), 0U), paths_.end());
    paths_.push_back(lanes);
    due_ = lanes;
  }

  /// Takes out the running lane, which waits or has ended.
  void drop(const Thread& thread) {
    paths_.back() &= ~thread.bit();
    if (paths_.back() == 0) paths_.pop_back();
  }

  /// The lanes of the path that runs.
  unsigned active() const { return paths_.empty() ? 0 : paths_.back(); }

  /// The lane whose step it is, or null if all wait.
  Thread* next(Warp warp, Random& random) {
    if (paths_.empty()) return nullptr;
    if (due_ == 0) join(chooseSide(warp, random));
    Thread* thread = &warp.lowest(due_);
    due_ &= due_ - 1;
    return thread;
  }

 private:
  /// The worst choice is a side that has just polled in vain: it may be waiting for the other.
  unsigned chooseSide(Warp warp, Random& random) const {
    const unsigned polling =
        active() & warp.lanesWhere([](const Thread& lane) { return lane.polled; });
    unsigned choices = polling != 0 ? polling : active();
    for (auto skip = random.below(static_cast<unsigned>(__builtin_popcount(choices))); skip != 0;
         --skip) {
      choices &= choices - 1;
    }
    const Call& chosen = warp.lowest(choices).call;
    return active() & warp.lanesWhere([&](const Thread& lane) { return lane.call == chosen; });
  }

  std::vector<unsigned> paths_;  // of the lanes that could run; only the last one does
  unsigned due_ = 0;             // its lanes that have yet to take this step
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
