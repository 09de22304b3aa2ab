#pragma once

#include <votive/atomic/mutex.cuh>
#include <votive/core/span.cuh>
#include <votive/detail/accumulate/key_range.cuh>
#include <votive/detail/accumulate/merge.cuh>

VOTIVE_BEGIN_NAMESPACE

template <class T, class Op, std::size_t Slots>
class BlockAccumulator;

/// A view of a table in global memory that threads add to by key, from any code and any block. `op`
/// is associative, commutative and pure, and `op(x, identity)` is `x`. Make it on the host or in a
/// kernel, and pass it by value.
///
///     votive::Accumulator<Mean, Merge> means(table, Merge{}, Mean{0, 0});
///     means.add(key, Mean{x, 1});
///
/// While adds are under way, an element may show any part of its total, or the identity. Read the
/// table only after they are all done, as in the next kernel.
template <class T, class Op>
class Accumulator {
  static_assert(detail::stl::is_trivially_copyable_v<T> && !detail::stl::is_const_v<T>,
                "An accumulator's elements must be trivially copyable, and not const.");

 public:
  using value_type = T;

  /// For elements that need no locks: of 1, 2, 4 or 8 bytes, or 16 from sm_90 on, in a table that
  /// is aligned to that size. A key outside the table stops the kernel.
  VOTIVE_HOST_DEVICE Accumulator(Span<T> table, Op op, detail::NonDeduced<T> identity)
      : Accumulator(table, op, identity, {}) {
    static_assert(detail::isAtomicSize(sizeof(T), 16),
                  "Elements of this size need locks: pass a Span of zeroed votive::Mutex<> after "
                  "the identity.");
  }

  /// For any elements. Where they need `locks`, key k takes number k modulo their count, so all
  /// views of one table have the same. If `rejected` is given, it counts the keys outside the
  /// table, and they are skipped.
  VOTIVE_HOST_DEVICE Accumulator(Span<T> table, Op op, detail::NonDeduced<T> identity,
                                 Span<Mutex<>> locks, unsigned long long* rejected = nullptr)
      : identity_(detail::bitCast<Raw>(identity)),
        table_(table.data()),
        keys_{table.size(), rejected},
        locks_(locks),
        op_(op) {}

  /// `table[key] = op(table[key], value)`, for a key of any integer or enumeration type. Lanes that
  /// arrive together with equal keys combine their values first, and touch the table once.
  template <class Key>
  VOTIVE_DEVICE void add(Key key, const T& value) const {
    if (keys_.admits(key)) addAt(detail::indexOf(key), value);
  }

  VOTIVE_HOST_DEVICE Span<T> table() const { return {table_, keys_.size}; }

 private:
  template <class, class, std::size_t>
  friend class BlockAccumulator;

  using Raw = detail::Bits<sizeof(T)>;

  VOTIVE_DEVICE void addAt(std::size_t index, T value) const {
    struct Here {};
    const auto group = detail::CoalescedGroup::gather<Here>();
    Op op = op_;
    T* const slot = detail::withoutRestrict(table_) + index;
    bool merges = detail::aggregatePeers(group, group.lanesAt(slot), value, op);

    if constexpr (detail::isAtomicSize(sizeof(T), detail::kWidestAtomicBytes)) {
      if (alignof(T) == sizeof(T) || reinterpret_cast<std::size_t>(slot) % sizeof(T) == 0) {
        if (merges) detail::mergeLockFree<Scope::device>(slot, value, identity_, op);
        merges = false;
      }
      if (alignof(T) == sizeof(T) || !group.any(merges)) return;
    }
    detail::mergeLocked<Scope::device>(group, merges, *slot, merges ? lockOf(index) : nullptr,
                                       value, op);
  }

  VOTIVE_DEVICE unsigned* lockOf(std::size_t index) const {
    if (locks_.empty()) {
      detail::failInAnyBuild(
          "this Accumulator needs locks: its elements are too wide for this GPU's atomics, or the "
          "table is not aligned to their size",
          {"bytes", sizeof(T)}, {"widest", detail::kWidestAtomicBytes});
    }
    const std::size_t count = locks_.size();
    return detail::MutexAccess::word(locks_.data()[index < count ? index : index % count]);
  }

  Raw identity_;  // as bytes, so that all copies of the view agree on the padding
  T* table_;
  detail::KeyRange keys_;
  Span<Mutex<>> locks_;
  Op op_;
};

VOTIVE_END_NAMESPACE
