#pragma once

#include <votive/detail/collections/container.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Neither counter ever exceeds the capacity, so no amount of traffic makes one overflow.
struct alignas(8) QueueState {
  unsigned size;
  unsigned head;
};

}  // namespace detail

/// Up to `Capacity` values for the threads of one block: first in, first out. `push` and `pop` are
/// collective and pass two barriers; `tryPush` and `tryPop` work from any code. Every thread of
/// the block makes a collective call, and the active ones are served in rank order.
///
///     __shared__ votive::BlockQueue<int, 1000> frontier;
///     frontier.init();
///     if (firstVisit) stored = frontier.tryPush(vertex);
///
/// It must lie in shared memory, where it takes about 165 bytes beside its values. It may be part
/// of an array or a union, or come from dynamicShared.
template <class T, std::size_t Capacity>
class BlockQueue
    : public detail::Container<BlockQueue<T, Capacity>, T, Capacity, detail::QueueState> {
  using State = detail::QueueState;
  friend detail::Container<BlockQueue, T, Capacity, State>;

  /// The slot that lies `offset`, at most Capacity, behind the head.
  VOTIVE_DEVICE static unsigned slotAt(const State& state, unsigned offset) {
    const unsigned slot = state.head + offset;
    return slot < BlockQueue::kCapacity ? slot : slot - BlockQueue::kCapacity;
  }

  template <class Group>
  VOTIVE_DEVICE bool insert(const Group& group, State& state, const T& value) {
    return detail::growBy(group, state.size, Capacity, [&](unsigned offset) {
      this->items().set(slotAt(state, offset), value);
    });
  }

  template <class Group>
  VOTIVE_DEVICE bool remove(const Group& group, State& state, T& value) {
    const unsigned grants = detail::minOf(group.count(), state.size);
    const bool granted = group.place() < grants;
    if (granted) detail::overwrite(value, this->items().get(slotAt(state, group.place())));
    state = {state.size - grants, slotAt(state, grants)};
    return granted;
  }
};

VOTIVE_END_NAMESPACE
