// The table behind a BlockAccumulator, whose type does not say which view it was given.
#pragma once

#include <votive/detail/accumulate/replicated_table.cuh>
#include <votive/detail/accumulate/user_table.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Once the constructor is inlined, the compiler knows which it is, and drops the other.
template <class T, class Op>
class EitherTable {
 public:
  VOTIVE_DEVICE explicit EitherTable(const UserTable<T, Op>& table)
      : user_(table), owned_(SlotMap(), {nullptr, 0, op()}), isOwned_(false) {}
  VOTIVE_DEVICE explicit EitherTable(const ReplicatedTable<T, Op>& table)
      : owned_(table), isOwned_(true) {}

  VOTIVE_DEVICE static Op op() { return {}; }

  VOTIVE_DEVICE const void* addressOf(std::size_t index) const {
    return isOwned_ ? owned_.addressOf(index) : user_.addressOf(index).parts[0];
  }

  VOTIVE_DEVICE void merge(std::size_t index, const EncodedOf<T, Op>& value) const {
    if (isOwned_) {
      owned_.merge(index, value);
    } else {
      user_.merge(index, value);
    }
  }

 private:
  UserTable<T, Op> user_;
  ReplicatedTable<T, Op> owned_;
  bool isOwned_;
};

template <class T, class Op>
using AnyTable = stl::conditional_t<
    kIsStructOfArrays<T>, UserTable<T, Op>,
    stl::conditional_t<kIsKnown<Op> && !needsState<typename TableTraits<T>::Value, Op>(),
                       EitherTable<T, Op>, ReplicatedTable<T, Op>>>;

template <class T, class Op, class Table>
VOTIVE_DEVICE AnyTable<T, Op> asAnyTable(const Table& table) {
  if constexpr (stl::is_same_v<Table, OpaqueTable<T, Op>>) {
    return {SlotMap(table.table().size()), table};
  } else {
    return AnyTable<T, Op>(table);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
