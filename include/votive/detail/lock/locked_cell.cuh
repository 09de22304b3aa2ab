// A cell (see reference.cuh) that a mutex guards.
#pragma once

#include <votive/atomic/mutex.cuh>
#include <votive/detail/arch/block.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, Scope S>
class LockedCell {
 public:
  using Raw = BitsOf<T>;

  static constexpr bool kLockFree = false;

  VOTIVE_HOST_DEVICE LockedCell(T& object, Mutex<S>& mutex)
      : object_(__builtin_addressof(object)), mutex_(__builtin_addressof(mutex)) {}

  VOTIVE_DEVICE Raw load() const {
    return modify([](Raw&) { return false; });
  }

  VOTIVE_DEVICE void store(const Raw& value) const { exchange(value); }

  VOTIVE_DEVICE Raw exchange(const Raw& value) const {
    return modify([&](Raw& raw) {
      raw = value;
      return true;
    });
  }

  VOTIVE_DEVICE Raw compareAndSwap(const Raw& expected, const Raw& desired) const {
    return modify([&](Raw& raw) {
      if (!detail::sameBits(raw, expected)) return false;
      raw = desired;
      return true;
    });
  }

  template <class Change>
  VOTIVE_DEVICE Raw modify(Change change) const {
    // The mutex's fences keep accesses as a T away from these.
    Raw* const raw = reinterpret_cast<Raw*>(detail::withoutRestrict(object_));
    return mutex_->critical([&] {
      const Raw before = *raw;
      Raw after = before;
      if (change(after)) *raw = after;
      return before;
    });
  }

 private:
  T* object_;
  Mutex<S>* mutex_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
