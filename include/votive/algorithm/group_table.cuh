#pragma once

#include <optional>
#include <utility>
#include <votive/algorithm/groups.cuh>
#include <votive/atomic/group_view.cuh>
#include <votive/detail/group_by/collect.cuh>
#include <votive/detail/group_by/empty_table.cuh>
#include <votive/detail/group_by/rehash.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A hash table of totals by key that kernels add to. Every value of a key is allowed, and no item
/// is dropped in silence. A key is any trivially copyable type of up to 32 bytes, and see
/// KeyTraits. Totals and operations are those of a ScatterTable.
///
///     votive::GroupTable<int3, unsigned, votive::Sum> voxels(mostGroups);
///     votive::launch({blocks, 256}, kernel, voxels.view());  // voxels.add(voxel, 1)
///     const auto [keys, counts] = voxels.groups();
///
/// It lies on the current device and starts empty. Its calls put their work on the stream that it
/// was made with, unless they are given another. Its memory is released on that stream too. Adds
/// must not overlap the work of its other calls.
template <class Key, class T, class Op>
class GroupTable {
  static_assert(detail::checkKey<Key>());

 public:
  using key_type = Key;
  using value_type = T;
  using View = GroupView<Key, T, Op>;

  /// For one of Votive's operations. Throws Error if there is too little memory, or if `mostGroups`
  /// is above two billion.
  template <class = detail::ThisFile>
  explicit GroupTable(std::size_t mostGroups, Op op = {})
      : GroupTable(mostGroups, op, votive::identityOf<T>(op)) {}

  template <class AnyStreamType, class = detail::IfStream<AnyStreamType>, class = detail::ThisFile>
  GroupTable(std::size_t mostGroups, const AnyStreamType& stream)
      : GroupTable(mostGroups, Op{}, stream) {}

  template <class AnyStreamType, class = detail::IfStream<AnyStreamType>, class = detail::ThisFile>
  GroupTable(std::size_t mostGroups, Op op, const AnyStreamType& stream)
      : GroupTable(mostGroups, op, votive::identityOf<T>(op), stream) {}

  /// For any functor that is associative, commutative and pure, where `op(x, identity)` is `x`.
  template <class = detail::ThisFile>
  GroupTable(std::size_t mostGroups, Op op, const value_type& identity, StreamRef stream = {})
      : stream_(std::move(stream)),
        op_(op),
        identity_(identity),
        capacity_(mostGroups),
        memory_(emptyMemory(mostGroups)) {
    // So that a kernel on any stream may use a table that was made without one.
    if (stream_.get() == nullptr) detail::waitForStream(kCall, nullptr);
  }

  GroupTable(GroupTable&&) noexcept = default;
  GroupTable& operator=(GroupTable&&) noexcept = default;

  /// The most groups that it takes.
  std::size_t capacity() const { return memory_.empty() ? 0 : capacity_; }

  /// The device memory that it holds.
  std::size_t bytes() const { return memory_.size() * sizeof(Unit); }

  /// For kernels, until the table grows or ends.
  View view() const { return {start(), capacity_, op_, identity_}; }

  /// The number of groups so far. Waits for the stream.
  std::size_t size(const std::optional<StreamRef>& stream = {}) const {
    return status(stream).tickets.spent();
  }

  /// A snapshot, after which adding may go on. Waits for the stream. Throws Error if an add has
  /// been refused since `acceptRefusals`, or if a FixedSum is out of range.
  template <class = detail::ThisFile>
  Groups<Key, T> groups(const std::optional<StreamRef>& stream = {}) const {
    detail::refuseCapture(kCall, streamOr(stream).get());
    const detail::TakenSlots<Key, T, Op> taken(kCall, table(), streamOr(stream));
    if (taken.refused() != 0) {
      detail::throwError(kCall, {"it was full, and refused ", std::size_t{taken.refused()},
                                 " adds. Call acceptRefusals() once you have grown it and added "
                                 "them again, or to go on without them"});
    }
    return taken.gather();
  }

  /// Returns the number of adds that have been refused, and forgets them. Waits for the stream.
  unsigned long long acceptRefusals(const std::optional<StreamRef>& stream = {}) const {
    const unsigned long long refused = status(stream).refused;
    if (refused != 0) {
      detail::zeroOnStream(kCall, __builtin_addressof(table().groups.status->refused),
                           sizeof(refused), streamOr(stream).get());
      detail::waitForStream(kCall, streamOr(stream).get());
    }
    return refused;
  }

  /// Makes room for `mostGroups`, unless it has as much. Keeps the unrounded totals and the number
  /// of refused adds, and ends all earlier views. Waits for the stream. If it throws, nothing has
  /// changed.
  template <class = detail::ThisFile>
  void grow(std::size_t mostGroups, const std::optional<StreamRef>& stream = {}) {
    const Table smaller = table();
    if (mostGroups <= capacity_) return;
    cudaStream_t on = streamOr(stream).get();
    detail::refuseCapture(kCall, on);
    DeviceArray<Unit> memory = emptyMemory(mostGroups);
    if (on != stream_.get()) detail::waitForStream(kCall, stream_.get());
    votive::launch(detail::threadsOver(smaller.keys().count(), on), detail::rehash<Key, T, Op>,
                   smaller, memory.data(), mostGroups);
    detail::waitForStream(kCall, on);
    memory_.swap(memory);
    capacity_ = mostGroups;
  }

  /// Forgets all groups and refusals. Does not wait, so a CUDA graph can capture it.
  template <class = detail::ThisFile>
  void clear(const std::optional<StreamRef>& stream = {}) const {
    const std::size_t keyBytes = Table::bytesBeforeTotals(capacity_);
    detail::zeroOnStream(kCall, start(), keyBytes, streamOr(stream).get());
    detail::clearTable(kCall, table().totals, start() + keyBytes, streamOr(stream).get());
  }

 private:
  static constexpr const char* kCall = "votive::GroupTable";

  using Table = detail::HashTable<Key, T, Op>;
  using Unit = detail::Bits<detail::kPartAlignment, detail::kPartAlignment>;

  template <class = detail::ThisFile>
  DeviceArray<Unit> emptyMemory(std::size_t mostGroups) const {
    if (mostGroups > detail::kMostGroups) {
      detail::throwError(kCall,
                         {"it takes at most ", detail::kMostGroups, " groups, not ", mostGroups});
    }
    DeviceArray<Unit> memory;
    try {
      memory.newArray(detail::ceilDiv(Table::bytesFor(mostGroups), sizeof(Unit)), noInit, stream_);
    } catch (const Error& error) {
      detail::throwError(kCall, {"cannot make room for ", mostGroups, " groups: ", error.what()});
    }
    detail::makeEmptyTable<Key>(kCall, memory.data(), mostGroups, op_, identity_, stream_.get());
    return memory;
  }

  char* start() const {
    if (memory_.empty()) detail::throwError(kCall, {"this table has been moved from"});
    return reinterpret_cast<char*>(memory_.data());
  }

  Table table() const { return Table::over(start(), capacity_, op_, identity_); }

  const StreamRef& streamOr(const std::optional<StreamRef>& stream) const {
    return stream ? *stream : stream_;
  }

  detail::HashStatus status(const std::optional<StreamRef>& stream) const {
    detail::refuseCapture(kCall, streamOr(stream).get());
    return detail::readOnStream(kCall, table().groups.status, streamOr(stream).get());
  }

  StreamRef stream_;
  Op op_;
  T identity_;
  std::size_t capacity_;
  DeviceArray<Unit> memory_;
};

VOTIVE_END_NAMESPACE
