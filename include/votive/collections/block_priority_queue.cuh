#pragma once

#include <votive/collections/comparisons.cuh>
#include <votive/core/span.cuh>
#include <votive/detail/collections/batch_merge.cuh>
#include <votive/detail/collections/container.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct alignas(8) PriorityState {
  unsigned size;
  unsigned hasThreshold;  ///< it is full, and its worst value has been copied to the threshold
};

}  // namespace detail

/// Up to `Capacity` values for the threads of one block. As in std::priority_queue, the best value
/// pops first, and `compare(a, b)` says that `a` is worse than `b`. Equal values pop in the order
/// in which they came. It has the calls of BlockQueue, and those below.
///
///     __shared__ votive::BlockPriorityQueue<float, 32, votive::Greater> nearest;
///     nearest.init();
///     nearest.pushKeepingBest(distance, active);
///
/// The values are kept sorted. So a pop costs as little as a stack's, and a push moves the values
/// that are better than its own, sharing that work with the threads that push with it. A lone
/// tryPush takes time in proportion to `size()`.
///
/// Beside a BlockQueue's shared memory, it takes one value and a batch of values with 4 more bytes
/// each. A batch is the least of 256 values, 4 KiB of values and `max(Capacity, 32)` values.
template <class T, std::size_t Capacity, class Compare = Less>
class BlockPriorityQueue : public detail::Container<BlockPriorityQueue<T, Capacity, Compare>, T,
                                                    Capacity, detail::PriorityState> {
  static_assert(detail::stl::is_trivially_copy_constructible_v<Compare>,
                "A comparison must be trivially copyable, since it is kept in shared memory.");

  using State = detail::PriorityState;
  using Base = detail::Container<BlockPriorityQueue, T, Capacity, State>;
  friend Base;

 public:
  /// Collective. Comes before any other call, and leaves it empty. `compare` is a strict weak
  /// order, is the same for all threads, and may run on any of them. It calls nothing that waits.
  /// If it is inconsistent, as a bare `<` is on NaN, the order is unspecified. If that would lose a
  /// value, the kernel stops with a message, in every build.
  VOTIVE_DEVICE void init(const Compare& compare) {
    this->initWith([&] {
      this->reset();
      compare_ = detail::bitCast<CompareBits>(compare);
    });
  }

  VOTIVE_DEVICE void init() {
    static_assert(
        detail::stl::is_default_constructible_v<Compare> && !detail::stl::is_pointer_v<Compare>,
        "This comparison has no default: pass it to init().");
    init(Compare());
  }

  /// Collective. As push, but a full queue drops its worst value to take a better one, and so holds
  /// the best `Capacity` of all. If no thread's is better, it costs a comparison and one barrier.
  /// Beside a tryPush or tryPop, racecheck falsely reports its first load.
  VOTIVE_DEVICE void pushKeepingBest(const T& value, bool active = true) {
    // Another thread may still be in a tryPop. Then that thread, at least, finds no threshold.
    Compare compare = comparison();
    const bool hasThreshold = this->state().hasThreshold != 0;
    const bool contends = hasThreshold && active && compare(threshold_.get(0), value);
    if (!detail::syncBlockAny(contends || !hasThreshold)) return;

    const State now = this->state();
    this->changeTogether(now.hasThreshold != 0 ? contends : active,
                         [&](const detail::Requests<detail::BlockGroup>& group, State& state) {
                           merge(group, state, value, group.count());
                           group.sync();
                           state.hasThreshold = state.size == Capacity ? 1 : 0;
                           if (group.rank() == 0 && state.size == Capacity)
                             threshold_.set(0, this->items().get(0));
                           return true;
                         });
  }

  /// Collective. Drops all but the best `count` values, and returns how many it dropped.
  VOTIVE_DEVICE std::size_t keepBest(std::size_t count) {
    return dropWhere([&](unsigned better, const T& /*value*/) { return better >= count; });
  }

  /// Collective. Drops the values for which `unwanted(value)` holds, and returns how many. The
  /// predicate is the same for all threads, and runs once for each value, on any of them.
  template <class Predicate>
  VOTIVE_DEVICE std::size_t prune(Predicate unwanted) {
    return dropWhere([&](unsigned /*better*/, const T& value) { return unwanted(value); });
  }

  /// The value that would pop after `index` others. From any code, while no thread may be in a
  /// tryPush or tryPop.
  VOTIVE_DEVICE T operator[](std::size_t index) const {
    const unsigned size = this->state().size;
    detail::expect(index < size, "index outside the BlockPriorityQueue", {"index", index},
                   {"size", size});
    return this->items().get(size - 1 - static_cast<unsigned>(index));
  }

  VOTIVE_DEVICE T top() const { return (*this)[0]; }

  /// Collective. Copies the values to `out`, best first, as many as fit, and returns how many.
  VOTIVE_DEVICE std::size_t copyTo(Span<T> out) const {
    detail::shareWithBlock(out.data());
    detail::collectiveBarrier();
    const std::size_t count = detail::minOf(this->size(), out.size());
    for (unsigned i = detail::threadRank(); i < count; i += detail::blockThreads()) {
      detail::overwrite(out[i], (*this)[i]);
    }
    detail::collectiveBarrier();
    return count;
  }

 private:
  using CompareBits = detail::BitsOf<Compare>;
  using Merge = detail::BatchMerge<T, Capacity>;
  using Base::kCapacity;

  VOTIVE_DEVICE Compare comparison() const { return detail::bitCast<Compare>(compare_); }

  template <class Group>
  VOTIVE_DEVICE bool insert(const Group& group, State& state, const T& value) {
    const unsigned grants = detail::minOf(group.count(), kCapacity - state.size);
    merge(group, state, value, grants);
    return group.place() < grants;
  }

  template <class Group>
  VOTIVE_DEVICE bool remove(const Group& group, State& state, T& value) {
    state.hasThreshold = 0;
    return detail::shrinkBy(group, state.size, [&](unsigned position) {
      detail::overwrite(value, this->items().get(position));
    });
  }

  /// Merges the values of the first `count` places. Those that find it full drop the worst.
  template <class Group>
  VOTIVE_DEVICE void merge(const Group& group, State& state, const T& value, unsigned count) {
    Compare compare = comparison();
    VOTIVE_UNROLL(1)
    for (unsigned first = 0; first < count;) {
      const unsigned room = kCapacity - state.size;
      const unsigned most = room != 0 ? detail::minOf(room, Merge::kBatch) : Merge::kBatch;
      const unsigned batch = detail::minOf(count - first, most);
      if (first != 0) group.sync();  // the last merge is done with the scratch
      merge_.run(group, this->items(), state.size, value, group.place() - first, batch, compare);
      state.size += detail::minOf(batch, room);
      first += batch;
    }
  }

  /// `drops` takes the number of better values, and the value.
  template <class Drops>
  VOTIVE_DEVICE unsigned dropWhere(Drops drops) {
    return this->changeTogether(
        false, [&](const detail::Requests<detail::BlockGroup>& group, State& state) {
          const unsigned size = state.size;
          state = {};
          for (unsigned first = 0; first < size; first += group.threads()) {
            const unsigned i = first + group.rank();
            const bool exists = i < size;
            const T value = exists ? this->items().get(i) : detail::zeroBytes<T>();
            const bool stays = exists && !static_cast<bool>(drops(size - 1 - i, value));
            group.sync();  // frees the counts for another scan
            detail::growBy(this->requestsOf(stays), state.size, kCapacity,
                           [&](unsigned position) { this->items().set(position, value); });
          }
          return size - state.size;
        });
  }

  // A copy, because it is read before any barrier, when a tryPush may be moving the values.
  detail::Slots<T, 1> threshold_;
  CompareBits compare_;
  Merge merge_;
};

VOTIVE_END_NAMESPACE
