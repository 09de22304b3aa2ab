#pragma once

#include <votive/detail/core/checks.cuh>
#include <votive/detail/lock/lock_free_cell.cuh>
#include <votive/detail/lock/reference.cuh>

VOTIVE_BEGIN_NAMESPACE

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// Whether AtomicRef takes `T` on the chip being compiled for. In host code: on every chip that
/// nvcc compiles this file for, and in a `.cpp` file on sm_50.
template <class T>
inline constexpr bool isLockFree =
    detail::stl::is_trivially_copyable_v<T> && alignof(T) == sizeof(T) &&
    detail::isAtomicSize(sizeof(T), detail::kWidestAtomicBytesEverywhere);

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

/// Lock-free atomic access to an object in shared or global memory, from any code. The object has
/// 1, 2, 4 or 8 bytes, or 16 from sm_90 on, and is aligned to its size. LockedRef takes any other.
///
///     votive::AtomicRef<float> peak(*cell);
///     peak.fetchMax(x);
///
/// The calls are load, store, exchange, compareExchange, update, fetchUpdate, fetchAdd, fetchMin
/// and fetchMax. While any thread uses one, all access the object through an AtomicRef whose scope
/// has the others.
///
/// - Values are compared by their bits, so a NaN equals itself and nothing spins on it.
/// - fetchMin and fetchMax keep their rules for NaN and -0 within a Pair, AlignedPair or Array.
/// - A call that changes nothing is only a load, and does not release.
/// - An object of 1 or 2 bytes is swapped within its aligned 4-byte word, whose other bytes never
///   change. A sanitizer wants that word inside the allocation, as it is in a DeviceArray.
/// - CUDA's `__half2` is not trivially copyable: store a `__half2_raw`.
///
/// @tparam O  With Order::acqRel, loads acquire and stores release, as a LockedRef's do. With
///            Order::relaxed, calls are as atomic, and faster, but order no other memory.
template <class T, Scope S = Scope::device, Order O = Order::acqRel>
class AtomicRef : public detail::Reference<T, detail::LockFreeCell<sizeof(T), S, O>> {
  static_assert(detail::isAtomicSize(sizeof(T), 16),
                "AtomicRef takes 1, 2, 4, 8 or 16 bytes. Use LockedRef, or pad the type.");
  static_assert(!detail::isAtomicSize(sizeof(T), 16) || alignof(T) == sizeof(T),
                "AtomicRef needs a type that is aligned to its size. Give it alignas, or use "
                "votive::AlignedPair or LockedRef.");
  static_assert(
      O == Order::acqRel || O == Order::relaxed,
      "AtomicRef's order is Order::acqRel or Order::relaxed: it serves loads and stores.");

  using Cell = detail::LockFreeCell<sizeof(T), S, O>;

 public:
  VOTIVE_HOST_DEVICE explicit AtomicRef(T& object)
      : detail::Reference<T, Cell>(Cell(__builtin_addressof(object))) {}
};

VOTIVE_END_NAMESPACE
