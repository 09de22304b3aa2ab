#pragma once

#include <votive/detail/core/section_result.cuh>
#include <votive/detail/group/coalesced_group.cuh>
#include <votive/detail/lock/backoff_lock.cuh>
#include <votive/detail/lock/locked_turns.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct MutexAccess {
  template <class Mutex>
  VOTIVE_DEVICE static unsigned* word(Mutex& mutex) {
    return __builtin_addressof(mutex.word_);
  }
};

}  // namespace detail

/// Mutual exclusion among the threads of scope `S`, from any code: inside a branch, or after other
/// threads have returned. It is four bytes of shared or global memory, and zero bytes mean
/// unlocked.
///
///     __device__ votive::Mutex<> mutex;
///     int slot = mutex.critical([&] { return heap.insert(item); });
///
/// - A section sees what earlier sections under this mutex wrote. They run in no particular order.
/// - A section takes no further mutex, calls no LockedRef or accumulator, reaches no barrier and
///   waits for no other thread.
/// - It does not reach guarded data through a `__restrict__` pointer or `__ldg`. LockedRef may.
/// - A `__shared__` one starts with `mutex = {}` and a barrier.
///
/// There is no bare `lock()`, because before sm_70 a lane that waits in one can starve the holder.
///
/// From sm_70 on, waiting lanes let the rest of their warp run ahead, and the warp may stay split.
/// That costs only speed. In a loop that calls a Mutex, AtomicRef or LockedRef from a branch, end
/// each trip with `__syncwarp()` if all lanes make the same trips.
template <Scope S = Scope::device>
class Mutex {
 public:
  /// Runs `section()` with the mutex held, and returns its result. Lanes that arrive together
  /// acquire it once for all of them.
  template <class Section>
  VOTIVE_DEVICE auto critical(Section&& section) {
    struct Here {};
    const auto group = detail::CoalescedGroup::gather<Here>();
    detail::SectionResult<Section> run(section);
    detail::runLocked(group, group.lanesAt(this), detail::BackoffLock<S>(&word_), run);
    return run.take();
  }

 private:
  friend struct detail::MutexAccess;

  unsigned word_;
};

/// Runs `section()` with both mutexes held, and returns its result. They may be the same, and come
/// in any order: it cannot deadlock.
///
///     votive::critical(locks[from], locks[to], [&] { money[from] -= sum; money[to] += sum; });
template <Scope A, Scope B, class Section>
VOTIVE_DEVICE auto critical(Mutex<A>& a, Mutex<B>& b, Section&& section) {
  struct Here {};
  const auto group = detail::CoalescedGroup::gather<Here>();
  unsigned* const wordA = detail::MutexAccess::word(a);
  unsigned* const wordB = detail::MutexAccess::word(b);
  const detail::LaneMask peers =
      group.lanesAt(detail::minOf(wordA, wordB)) & group.lanesAt(detail::maxOf(wordA, wordB));
  detail::SectionResult<Section> run(section);
  detail::runLocked(group, peers, detail::BackoffLockPair<detail::maxOf(A, B)>(wordA, wordB), run);
  return run.take();
}

VOTIVE_END_NAMESPACE
