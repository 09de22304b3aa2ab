// The calls of AtomicRef and LockedRef.
//
// They rest on a cell, which holds the object as bare bytes of type Cell::Raw, so that neither NaN
// nor padding can make equal values differ. It has load, store, exchange and compareAndSwap, and
// `modify(change)`, which runs `change(raw)` atomically, writes only if that returns true, and
// returns the bytes before.
#pragma once

#include <votive/atomic/operations.cuh>
#include <votive/detail/core/extremes.cuh>
#include <votive/detail/core/values.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

namespace bases {

template <class T, class Cell>
class Reference {
  static_assert(stl::is_trivially_copyable_v<T> && !stl::is_array_v<T>,
                "An atomic object must be trivially copyable, and not a bare array.");
  static_assert(!stl::is_const_v<T> && !stl::is_volatile_v<T>,
                "An atomic object is neither const nor volatile.");

  using Raw = typename Cell::Raw;

 public:
  using value_type = T;

  VOTIVE_DEVICE T load() const { return detail::bitCast<T>(cell_.load()); }
  VOTIVE_DEVICE void store(T value) const { cell_.store(detail::bitCast<Raw>(value)); }

  /// Stores `value`, and returns what it replaced.
  VOTIVE_DEVICE T exchange(T value) const {
    return detail::bitCast<T>(cell_.exchange(detail::bitCast<Raw>(value)));
  }

  /// Stores `desired` if the object has the very bits of `expected`, padding included. Otherwise
  /// copies all of its bits to `expected` and returns false. It never fails without that reason.
  VOTIVE_DEVICE bool compareExchange(T& expected, T desired) const {
    const auto wanted = detail::bitCast<Raw>(expected);
    const Raw found = cell_.compareAndSwap(wanted, detail::bitCast<Raw>(desired));
    if (detail::sameBits(found, wanted)) return true;
    ::memcpy(static_cast<void*>(__builtin_addressof(expected)), __builtin_addressof(found),
             sizeof(T));
    return false;
  }

  /// `object = step(object)`; returns the value before. `step` runs on the calling thread and may
  /// capture anything, but is pure: AtomicRef may call it more than once.
  ///
  ///     Mean before = ref.fetchUpdate([&](Mean old) { return Mean{old.sum + x, old.n + 1}; });
  template <class Step>
  VOTIVE_DEVICE T fetchUpdate(Step step) const {
    static_assert(stl::is_convertible_v<decltype(step(stl::declval<T>())), T>,
                  "A step takes the old value and returns the new value.");
    return detail::bitCast<T>(cell_.modify([&](Raw& raw) {
      raw = detail::bitCast<Raw>(static_cast<T>(step(detail::bitCast<T>(raw))));
      return true;
    }));
  }

  /// As fetchUpdate, without the result.
  template <class Step>
  VOTIVE_DEVICE void update(Step step) const {
    fetchUpdate(step);
  }

  /// `object = Sum{}(object, value)`; returns the value before. Through an AtomicRef, an integer of
  /// 4 or 8 bytes, a float and a double take the hardware's add.
  VOTIVE_DEVICE T fetchAdd(T value) const {
    if constexpr (Cell::kLockFree && isNumber<T>() && sizeof(T) >= 4) {
      return cell_.fetchAdd(value);
    } else {
      return fetchUpdate([&](const T& old) { return Sum{}(old, value); });
    }
  }

  /// Stores `value` if it is less than the object, and else writes nothing; returns the value
  /// before. Among floating-point numbers -0 is less than +0, and any number replaces NaN, which
  /// replaces nothing.
  VOTIVE_DEVICE T fetchMin(T value) const { return replaceIf(value, Beats<false>{}); }

  /// The same for a greater `value`.
  VOTIVE_DEVICE T fetchMax(T value) const { return replaceIf(value, Beats<true>{}); }

  /// Stores `value` if `less(value, object)`.
  template <class Less>
  VOTIVE_DEVICE T fetchMin(T value, Less less) const {
    return replaceIf(value, less);
  }

  /// Stores `value` if `less(object, value)`.
  template <class Less>
  VOTIVE_DEVICE T fetchMax(T value, Less less) const {
    return replaceIf(value, [&](const T& a, const T& b) { return less(b, a); });
  }

 protected:
  VOTIVE_HOST_DEVICE explicit Reference(Cell cell) : cell_(cell) {}

 private:
  template <class Wins>
  VOTIVE_DEVICE T replaceIf(const T& value, Wins wins) const {
    return detail::bitCast<T>(cell_.modify([&](Raw& raw) {
      if (!wins(value, detail::bitCast<T>(raw))) return false;
      raw = detail::bitCast<Raw>(value);
      return true;
    }));
  }

  Cell cell_;
};

}  // namespace bases

using bases::Reference;

}  // namespace detail
VOTIVE_END_NAMESPACE
