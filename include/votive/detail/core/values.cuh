// Moves values of any trivially copyable type, also one without a default constructor or
// assignment.
#pragma once

#include <votive/config.cuh>
#include <votive/detail/arch/warp.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T>
VOTIVE_DEVICE T zeroBytes() {
  return detail::bitCast<T>(Bits<sizeof(T)>{});
}

/// `T{}`, or zero bytes where `T` has no default constructor.
template <class T>
VOTIVE_DEVICE T emptyValue() {
  if constexpr (stl::is_default_constructible_v<T>) {
    return T();
  } else {
    return zeroBytes<T>();
  }
}

/// `target = value`, also where a const member forbids that.
template <class T>
VOTIVE_DEVICE void overwrite(T& target, NonDeduced<T> value) {
  static_assert(!stl::is_array_v<T>, "An array is not a value: wrap it in a struct.");
  if constexpr (stl::is_move_assignable_v<T>) {
    target = static_cast<T&&>(value);
  } else {
    ::memcpy(static_cast<void*>(__builtin_addressof(target)), __builtin_addressof(value),
             sizeof(T));
  }
}

/// Whether `step(state, input)` gives a `T`.
template <class T, class Step, class State, class Input, class = void>
inline constexpr bool kIsStep = false;

template <class T, class Step, class State, class Input>
inline constexpr bool kIsStep<T, Step, State, Input,
                              decltype(void(static_cast<T>(stl::declval<Step&>()(
                                  stl::declval<State>(), stl::declval<Input>()))))> = true;

/// Only device code asks, since the host cannot see the signature of a device lambda.
template <bool IsStep>
VOTIVE_DEVICE constexpr bool requireStep() {
  static_assert(IsStep,
                "A functor takes the old value and an input, changes neither, and returns the new "
                "value: T operator()(T a, T b) const.");
  return IsStep;
}

/// `state = step(state, input)`.
template <class T, class Input, class Step>
VOTIVE_DEVICE void applyStep(T& state, const Input& input, Step& step) {
  if constexpr (detail::requireStep<kIsStep<T, Step, T&, const Input&>>())
    detail::overwrite(state, static_cast<T>(step(state, input)));
}

/// `value` with each of its 32-bit words passed through `move`.
template <class T, class Move>
VOTIVE_DEVICE T moveByWords(const T& value, Move move) {
  auto words = detail::bitCast<Bits<roundUp(sizeof(T), 4)>>(value);
  VOTIVE_UNROLL(16)
  for (unsigned& word : words.units) word = move(word);
  return detail::bitCast<T>(words);
}

/// The `value` of lane `source`. All `members` call.
template <class T>
VOTIVE_DEVICE T shuffle(const T& value, unsigned source, LaneMask members = kAllLanes) {
#if defined(VOTIVE_SIMULATOR)
  return simulator::shuffleWhole({}, members, value, source % kWarpLanes);
#else
  return detail::moveByWords(value,
                             [=](unsigned word) { return shuffleWord(word, source, members); });
#endif
}

}  // namespace detail
VOTIVE_END_NAMESPACE
