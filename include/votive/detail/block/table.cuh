// The tables of keyed calls: finding an element, and changing it.
#pragma once

#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/keys.cuh>
#include <votive/detail/core/values.cuh>
#include <votive/detail/group/lane.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The element type of a pointer, an array or a Span.
template <class Table>
using ElementOf = stl::remove_reference_t<decltype(stl::declval<Table&>()[0])>;

template <class Table, class Key>
VOTIVE_DEVICE ElementOf<Table>& elementAt(Table& table, Key key) {
  if constexpr (stl::is_pointer_v<Table>) {
    return table[detail::keyValue(key)];
  } else {
    const std::size_t index = detail::indexOf(key);
    if constexpr (stl::extent_v<Table> != 0) {
      detail::expect(index < stl::extent_v<Table>, "key outside the table", {"key", index},
                     {"size", stl::extent_v<Table>});
    }
    return table[index];
  }
}

/// `state = step(state, input)`. With `Fetch`, `before` gets the state that the step met.
template <bool Fetch, class T, class Input, class Step>
VOTIVE_DEVICE void fetchAndStep(T& state, const Input& input, Step& step,
                                [[maybe_unused]] T& before) {
  if constexpr (Fetch) detail::overwrite(before, state);
  detail::applyStep(state, input, step);
}

/// The same on an element of a table that this thread has to itself.
///
/// The first halves of 32-byte elements all lie in the same half of the banks of shared memory, and
/// the second halves in the other. So odd lanes take the second half first, which cuts the
/// conflicts.
template <bool Fetch, class T, class Input, class Step>
VOTIVE_DEVICE void stepElement(const Lane& self, T& element, const Input& input, Step& step,
                               T& before) {
  if constexpr (sizeof(T) == 2 * kVectorBytes && alignof(T) >= kVectorBytes) {
    using Half = Bits<kVectorBytes>;
    struct Halves {
      Half first, second;
    };
    const unsigned odd = self.lane() % 2;
    const auto swapIfOdd = [odd](Halves halves) {
      return odd != 0 ? Halves{halves.second, halves.first} : halves;
    };

    Half* memory = reinterpret_cast<Half*>(__builtin_addressof(element));
    auto state = detail::bitCast<T>(swapIfOdd({memory[odd], memory[odd ^ 1U]}));
    detail::fetchAndStep<Fetch>(state, input, step, before);
    const Halves changed = swapIfOdd(detail::bitCast<Halves>(state));
    memory[odd] = changed.first;
    memory[odd ^ 1U] = changed.second;
  } else {
    detail::fetchAndStep<Fetch>(element, input, step, before);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
