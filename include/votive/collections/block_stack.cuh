#pragma once

#include <votive/detail/collections/container.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct StackState {
  unsigned size;
};

}  // namespace detail

/// Up to `Capacity` values for the threads of one block: last in, first out. `push` and `pop` are
/// collective and pass two barriers; `tryPush` and `tryPop` work from any code. Every thread of
/// the block makes a collective call, and the active ones are served in rank order.
///
///     __shared__ votive::BlockStack<Node, 1024> stack;
///     stack.init();
///     bool stored = stack.push(node, wanted);
///
/// It must lie in shared memory, where it takes about 165 bytes beside its values. It may be part
/// of an array or a union, or come from dynamicShared.
template <class T, std::size_t Capacity>
class BlockStack
    : public detail::Container<BlockStack<T, Capacity>, T, Capacity, detail::StackState> {
  using State = detail::StackState;
  friend detail::Container<BlockStack, T, Capacity, State>;

  template <class Group>
  VOTIVE_DEVICE bool insert(const Group& group, State& state, const T& value) {
    return detail::growBy(group, state.size, Capacity,
                          [&](unsigned position) { this->items().set(position, value); });
  }

  template <class Group>
  VOTIVE_DEVICE bool remove(const Group& group, State& state, T& value) {
    return detail::shrinkBy(group, state.size, [&](unsigned position) {
      detail::overwrite(value, this->items().get(position));
    });
  }
};

VOTIVE_END_NAMESPACE
