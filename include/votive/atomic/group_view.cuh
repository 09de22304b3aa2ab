#pragma once

#include <votive/atomic/key_traits.cuh>
#include <votive/detail/accumulate/key_range.cuh>
#include <votive/detail/accumulate/view_checks.cuh>
#include <votive/detail/hash/hash_table.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What a kernel takes by value to use a GroupTable, as `GroupTable<Key, T, Op>::View`.
///
///     __global__ void count(votive::GroupView<int3, unsigned, votive::Sum> voxels) {
///       voxels.add(voxel, 1);
///     }
///
/// A program with no host C++, as under NVRTC, makes one in its kernels over memory of its own.
template <class Key, class T, class Op>
class GroupView {
  static_assert(detail::checkKey<Key>() && detail::checkElement<T, Op>());

  using Table = detail::HashTable<Key, T, Op>;

 public:
  using key_type = Key;
  using value_type = T;

  /// The memory that a table for `mostGroups` keys takes.
  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(std::size_t mostGroups) {
    return Table::bytesFor(mostGroups);
  }

  /// For one of Votive's operations, over `bytesFor(mostGroups)` of global memory that is aligned
  /// as cudaMalloc's is. Zero bytes are an empty table.
  VOTIVE_HOST_DEVICE GroupView(void* memory, std::size_t mostGroups, Op op = {})
      : GroupView(memory, mostGroups, op, votive::identityOf<T>(op)) {}

  /// For a functor of your own. An empty table is zero bytes on which one kernel has called
  /// `fillWithIdentity`.
  VOTIVE_HOST_DEVICE GroupView(void* memory, std::size_t mostGroups, Op op, value_type identity)
      : table_(Table::over(memory, mostGroups, op, identity)) {
    detail::checkViewMemory<T>("a GroupView's memory is null or misaligned", memory);
    if (mostGroups > detail::kMostGroups) {
      detail::refuseShape("a GroupView has too many groups", {"groups", mostGroups},
                          {"most", detail::kMostGroups});
    }
  }

  /// The most groups that it takes.
  VOTIVE_HOST_DEVICE std::size_t capacity() const { return table_.groups.mostGroups; }

  /// Merges `value` into the total of `key`, from any code. Returns false, and changes no total, if
  /// the key is new and the table has `capacity()` others. Then it refuses every item of that key.
  VOTIVE_DEVICE bool add(const Key& key, const T& value) const {
    [[maybe_unused]] const detail::NotWaiting adding{};
    const unsigned slot = table_.groups.insert(key);
    if (slot != detail::kNoSlot) table_.totals.add(slot, value);
    return slot != detail::kNoSlot;
  }

  /// In a later kernel than the adds: whether `key` has a group. If so, sets `total`. A FixedSum
  /// out of range stops the kernel.
  [[nodiscard]] VOTIVE_DEVICE bool find(const Key& key, T& total) const {
    [[maybe_unused]] const detail::NotWaiting finding{};
    const unsigned slot = table_.keys().find(table_.groups.hashed(key));
    if (slot != detail::kNoSlot) detail::overwrite(total, table_.totals.checkedTotal(slot));
    return slot != detail::kNoSlot;
  }

  /// Every thread of a later kernel than the adds calls this. Together they call
  /// `visit(key, total)` once for each group.
  template <class Visit>
  VOTIVE_DEVICE void forEachGroup(Visit visit) const {
    [[maybe_unused]] const detail::NotWaiting finding{};
    for (std::size_t i = detail::gridRank(); i < table_.keys().count();
         i += detail::gridThreads()) {
      const auto slot = static_cast<unsigned>(i);
      if (table_.keys().isTaken(slot))
        visit(table_.keys().keyAt(slot), table_.totals.checkedTotal(slot));
    }
  }

  /// Every thread of one kernel calls this before the first add, if `op` is a functor of your own.
  VOTIVE_DEVICE void fillWithIdentity() const {
    table_.totals.reset(detail::gridRank(), detail::gridThreads());
  }

 private:
  friend struct detail::ViewAccess;

  Table table_;
};

VOTIVE_END_NAMESPACE
