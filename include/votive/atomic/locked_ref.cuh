#pragma once

#include <votive/atomic/mutex.cuh>
#include <votive/detail/lock/locked_cell.cuh>
#include <votive/detail/lock/reference.cuh>

VOTIVE_BEGIN_NAMESPACE

/// AtomicRef's calls for any trivially copyable object, each as a section under `mutex`. All who
/// touch the object use that mutex, which may guard others too; none uses an AtomicRef. The object
/// may come from a `__restrict__` pointer.
///
///     votive::LockedRef<Box> bounds(boxes[i], mutexes[i]);
///     bounds.update([&](Box old) { return enclose(old, point); });
template <class T, Scope S = Scope::device>
class LockedRef : public detail::Reference<T, detail::LockedCell<T, S>> {
 public:
  VOTIVE_HOST_DEVICE LockedRef(T& object, Mutex<S>& mutex)
      : detail::Reference<T, detail::LockedCell<T, S>>({object, mutex}) {}
};

VOTIVE_END_NAMESPACE
