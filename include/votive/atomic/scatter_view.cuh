#pragma once

#include <votive/detail/accumulate/key_range.cuh>
#include <votive/detail/accumulate/replicated_table.cuh>
#include <votive/detail/accumulate/view_checks.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What a kernel takes by value to add to a ScatterTable, as `ScatterTable<T, Op>::View`.
///
///     __global__ void scatter(votive::ScatterView<float, votive::Sum> table) {
///       table.add(key, x);
///     }
///
/// A program with no host C++, as under NVRTC, makes one in its kernels over memory of its own.
template <class T, class Op>
class ScatterView {
  static_assert(detail::checkElement<T, Op>());

  using Table = detail::ReplicatedTable<T, Op>;

 public:
  using value_type = T;

  /// The memory that a table of `keyCount` keys takes.
  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(std::size_t keyCount) {
    return Table::bytesFor(keyCount);
  }

  /// For one of Votive's operations, over `bytesFor(keyCount)` of global memory that is aligned as
  /// cudaMalloc's is. Zero bytes are an empty table.
  VOTIVE_HOST_DEVICE ScatterView(void* memory, std::size_t keyCount, Op op = {})
      : ScatterView(memory, keyCount, op, votive::identityOf<T>(op)) {}

  /// For a functor of your own. An empty table is zero bytes on which one kernel has called
  /// `fillWithIdentity`.
  VOTIVE_HOST_DEVICE ScatterView(void* memory, std::size_t keyCount, Op op, value_type identity)
      : table_(Table::over(memory, keyCount, op, identity)), keys_{keyCount, nullptr} {
    detail::checkViewMemory<T>("a ScatterView's memory is null or misaligned", memory);
  }

  /// The same view, but it skips the keys outside the table, and counts them in `rejected`. Without
  /// a counter, such a key stops the kernel.
  [[nodiscard]] VOTIVE_HOST_DEVICE ScatterView
  countingRejected(unsigned long long* rejected) const {
    ScatterView view = *this;
    view.keys_.rejected = rejected;
    return view;
  }

  VOTIVE_HOST_DEVICE std::size_t size() const { return keys_.size; }

  /// Merges `value` into the total of `key`, an integer or an enumeration. From any code.
  template <class Key>
  VOTIVE_DEVICE void add(Key key, const T& value) const {
    [[maybe_unused]] const detail::NotWaiting adding{};
    if (keys_.admits(key)) table_.add(detail::indexOf(key), value);
  }

  /// The total of `key`, in a later kernel than the adds. It reads each of the key's copies. A key
  /// outside the table, or a FixedSum out of range, stops the kernel.
  template <class Key>
  VOTIVE_DEVICE T total(Key key) const {
    if (!keys_.has(key)) {
      detail::failInAnyBuild("total() of a key outside the table", {"key", detail::keyValue(key)},
                             {"size", size()});
    }
    return table_.checkedTotal(detail::indexOf(key));
  }

  /// Every thread of one kernel calls this before the first add, if `op` is a functor of your own.
  VOTIVE_DEVICE void fillWithIdentity() const {
    table_.reset(detail::gridRank(), detail::gridThreads());
  }

 private:
  friend struct detail::ViewAccess;

  Table table_;
  detail::KeyRange keys_;
};

VOTIVE_END_NAMESPACE
