// The tables of keyed calls: finding an element, and changing it.
#pragma once

#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/keys.cuh>
#include <votive/detail/core/values.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The element type of a pointer, an array or a Span.
template <class Table>
using ElementOf = stl::remove_reference_t<decltype(stl::declval<Table&>()[0])>;

template <class Table, class Key>
VOTIVE_DEVICE ElementOf<Table>& elementAt(Table& table, Key key) {
  if constexpr (stl::is_pointer_v<Table>) {
    return table[keyValue(key)];
  } else {
    const std::size_t index = indexOf(key);
    if constexpr (stl::extent_v<Table> != 0) {
      expect(index < stl::extent_v<Table>, "key outside the table", {"key", index},
             {"size", stl::extent_v<Table>});
    }
    return table[index];
  }
}

/// Calls `change(state)` on an element that this thread has to itself, or on a copy that goes back.
///
/// The first halves of 32-byte elements all lie in the same half of the banks of shared memory, and
/// the second halves in the other. So odd lanes take the second half first, which cuts the
/// conflicts.
template <class Block, class T, class Change>
VOTIVE_DEVICE void changeElement(const Block& block, T& element, Change change) {
  if constexpr (sizeof(T) == 2 * kVectorBytes && alignof(T) >= kVectorBytes) {
    using Half = Bits<kVectorBytes>;
    struct Halves {
      Half first, second;
    };
    const unsigned odd = block.lane() % 2;
    const auto swapIfOdd = [odd](Halves halves) {
      return odd != 0 ? Halves{halves.second, halves.first} : halves;
    };

    Half* memory = reinterpret_cast<Half*>(__builtin_addressof(element));
    auto state = bitCast<T>(swapIfOdd({memory[odd], memory[odd ^ 1U]}));
    change(state);
    const Halves changed = swapIfOdd(bitCast<Halves>(state));
    memory[odd] = changed.first;
    memory[odd ^ 1U] = changed.second;
  } else {
    change(element);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
