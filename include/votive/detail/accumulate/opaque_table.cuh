// A table in global memory under a functor of the user's, which takes an exchange or a lock.
#pragma once

#include <votive/atomic/mutex.cuh>
#include <votive/core/span.cuh>
#include <votive/detail/accumulate/merge.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, class Op>
class OpaqueTable {
 public:
  using Raw = Bits<sizeof(T)>;

  /// Where elements need `locks`, number k takes lock k modulo their count.
  VOTIVE_HOST_DEVICE OpaqueTable(Span<T> table, Op op, const T& identity, Span<Mutex<>> locks)
      : identity_(detail::bitCast<Raw>(identity)), table_(table), locks_(locks), op_(op) {}

  VOTIVE_HOST_DEVICE Span<T> table() const { return table_; }
  VOTIVE_HOST_DEVICE const Op& op() const { return op_; }
  VOTIVE_HOST_DEVICE const Raw& identity() const { return identity_; }

  VOTIVE_DEVICE void add(std::size_t index, T value) const {
    struct Here {};
    const auto group = CoalescedGroup::gather<Here>();
    Op op = op_;
    T* const slot = detail::withoutRestrict(table_.data()) + index;
    bool merges = detail::aggregatePeers(group, group.lanesAt(slot), value, op);

    if constexpr (isAtomicSize(sizeof(T), kWidestAtomicBytes)) {
      if (alignof(T) == sizeof(T) || reinterpret_cast<std::size_t>(slot) % sizeof(T) == 0) {
        if (merges) detail::mergeLockFree<Scope::device>(slot, value, identity_, op);
        merges = false;
      }
      if (alignof(T) == sizeof(T) || !group.any(merges)) return;
    }
    detail::mergeLocked<Scope::device>(group, merges, *slot, merges ? lockOf(index) : nullptr,
                                       value, op);
  }

  VOTIVE_DEVICE void merge(std::size_t index, const T& value) const { add(index, value); }

 private:
  VOTIVE_DEVICE unsigned* lockOf(std::size_t index) const {
    if (locks_.empty()) {
      failInAnyBuild(
          "this Accumulator needs locks: its elements are too wide for this GPU's atomics, or the "
          "table is not aligned to their size",
          {"bytes", sizeof(T)}, {"widest", kWidestAtomicBytes});
    }
    const std::size_t count = locks_.size();
    return MutexAccess::word(locks_.data()[index < count ? index : index % count]);
  }

  Raw identity_;  // as bytes, so that all copies of the view agree on the padding
  Span<T> table_;
  Span<Mutex<>> locks_;
  Op op_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
