// The operations that Votive understands. Each is an ordinary function object. But where a functor
// of your own needs a lock or an exchange, these go to the hardware's atomics, and they know their
// identity.
#pragma once

#include <votive/detail/accumulate/apply.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Adds numbers, `__half` and `__nv_bfloat16` included. Arrays, vector types and aggregates are
/// added number by number. Integers wrap.
///
///     votive::Accumulator gradients(span, votive::Sum{});
///
/// Under any of Votive's operations, an element may have any size, but no base class, bit-fields or
/// packing. An array of structs whose members differ compiles for about a hundred structs. Wide
/// elements compile faster as rows of combineByKey.
///
/// The hardware's `float` add to global memory flushes subnormal numbers to zero. Adds in
/// registers, in shared memory and in the simulator keep them. So a sum of `float` or
/// `__nv_bfloat16` may lose some. Sums of `double` and `__half` lose none.
struct Sum {
  template <class T>
  VOTIVE_HOST_DEVICE T operator()(const T& a, const detail::NonDeduced<T>& b) const {
    return detail::applyKnown(*this, a, b);
  }
};

/// The least, number by number. It passes over NaN as `fmin` does, and takes -0 as less than +0.
/// All numbers of an element have one type.
struct Min {
  template <class T>
  VOTIVE_HOST_DEVICE T operator()(const T& a, const detail::NonDeduced<T>& b) const {
    return detail::applyKnown(*this, a, b);
  }
};

/// The greatest, likewise.
struct Max {
  template <class T>
  VOTIVE_HOST_DEVICE T operator()(const T& a, const detail::NonDeduced<T>& b) const {
    return detail::applyKnown(*this, a, b);
  }
};

/// Of two `Pair<Value, Index>` or `AlignedPair`, the one with the lesser value, as Min orders them.
/// The lower index wins a tie.
///
///     nearest.add(cell, votive::Pair<float, int>(distance, point));
///
/// A pair that is misaligned, or too wide for an atomic, is locked through its index. One index is
/// then reserved, and stops the kernel: the least of a signed type, the second greatest of an
/// unsigned type, or for 64 bits one beyond 2^60 in magnitude. An AlignedPair of up to 8 bytes
/// reserves none.
struct ArgMin {
  template <class T>
  VOTIVE_HOST_DEVICE T operator()(const T& a, const detail::NonDeduced<T>& b) const {
    return detail::applyKnown(*this, a, b);
  }
};

/// The one with the greater value. The lower index wins a tie here too.
struct ArgMax {
  template <class T>
  VOTIVE_HOST_DEVICE T operator()(const T& a, const detail::NonDeduced<T>& b) const {
    return detail::applyKnown(*this, a, b);
  }
};

/// One operation for each member of an aggregate of up to 16 members, in order. They may be Fields
/// again. Over an array of structs, it applies to each struct.
///
///     struct Stats { double sum; float low, high; unsigned count; };
///     using Merge = votive::Fields<votive::Sum, votive::Min, votive::Max, votive::Sum>;
template <class... Ops>
class Fields {
  static_assert((detail::kIsKnown<Ops> && ...),
                "Fields takes Votive's own operations, such as Sum, Min and ArgMax. If a member "
                "needs another, write one functor for the whole struct.");

 public:
  Fields() = default;

  /// For operations that take an argument, as FixedSum does.
  VOTIVE_HOST_DEVICE constexpr Fields(Ops... operations) : operations_(operations...) {}

  template <class T>
  VOTIVE_HOST_DEVICE T operator()(const T& a, const detail::NonDeduced<T>& b) const {
    return detail::applyKnown(*this, a, b);
  }

 private:
  friend struct detail::FieldsAccess;

  detail::Tuple<Ops...> operations_{};
};

/// The value that `op` leaves others unchanged by: zero for sums, and for extremes the worst
/// number, which may be infinite, with the highest index. Padding is zero bytes.
///
///     Stats none = votive::identityOf<Stats>(Merge{});
template <class T, class Op>
VOTIVE_HOST_DEVICE T identityOf(const Op& op) {
  static_assert(detail::kIsKnown<Op>,
                "Only Votive's own operations, such as Sum, know their identity. With a functor of "
                "your own, pass its identity after it.");
  auto identity = detail::bitCast<T>(0U);
  const auto fill = [](auto run, auto each, auto* numbers) {
    using Run = decltype(run);
    VOTIVE_UNROLL(32)
    for (std::size_t i = 0; i < Run::kCount; ++i) {
      numbers[i] = detail::identityNumber<decltype(each), typename Run::Number>();
    }
  };
  detail::forEachRun(op, fill, identity);
  return identity;
}

VOTIVE_END_NAMESPACE
