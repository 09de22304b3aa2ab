// One call of combineByKey with a functor of the user's, as its strategies and their kernels see
// it.
#pragma once

#include <votive/detail/accumulate/key_range.cuh>
#include <votive/detail/accumulate/merge.cuh>
#include <votive/detail/combine_by_key/inputs.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Keys, class Values, class T, class Op>
struct ReduceByKeyParams {
  using Total = Bits<sizeof(T)>;

  /// How many values a thread loads before it uses the first, to cover the latency of memory.
  static constexpr unsigned kInFlight = sizeof(T) <= 16 ? 4 : sizeof(T) <= 64 ? 2 : 1;

  Total identity;
  Keys keys;
  Values values;
  std::size_t count;
  T* table;
  KeyRange range;
  Op op;

  VOTIVE_DEVICE Total valueAt(std::size_t item) const { return detail::bitsAt<T>(values, item); }

  VOTIVE_DEVICE Total merged(Total a, Total b) {
    return detail::mergedBits(a, detail::bitCast<T>(b), op);
  }

  /// For an element that this thread has to itself.
  VOTIVE_DEVICE void commit(std::size_t index, Total total) {
    if (detail::sameBits(total, identity)) return;
    if constexpr (detail::requireStep<kIsStep<T, Op, T&, T>>())
      detail::overwrite(table[index], static_cast<T>(op(table[index], detail::bitCast<T>(total))));
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
