// Moves values of any trivially copyable type, also one without a default constructor or
// assignment.
#pragma once

#include <votive/arch/warp.cuh>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

VOTIVE_HOST_DEVICE constexpr std::size_t ceilDiv(std::size_t a, std::size_t b) {
  return (a + b - 1) / b;
}

VOTIVE_HOST_DEVICE constexpr unsigned ceilPowerOfTwo(std::size_t value) {
  unsigned power = 1;
  while (power < value) power *= 2;
  return power;
}

template <class T>
VOTIVE_HOST_DEVICE constexpr T lesser(T a, NonDeduced<T> b) {
  return b < a ? b : a;
}

template <class T>
VOTIVE_HOST_DEVICE constexpr T greater(T a, NonDeduced<T> b) {
  return a < b ? b : a;
}

/// The widest single access to shared memory, and the alignment of all scratch.
inline constexpr std::size_t kVectorBytes = 16;

/// `Bytes` bytes of anything, aligned as strictly as their number allows so that they move in as
/// few accesses as possible.
template <std::size_t Bytes>
struct alignas(lesser(Bytes & (~Bytes + 1), kVectorBytes)) Bits {
  using Unit =
      stl::conditional_t<Bytes % 4 == 0, unsigned,
                         stl::conditional_t<Bytes % 2 == 0, unsigned short, unsigned char>>;
  static constexpr std::size_t kUnits = Bytes / sizeof(Unit);

  Unit units[kUnits];
};

/// The leading bytes of `from` as a `To`, padded with zeros.
template <class To, class From>
VOTIVE_DEVICE To reuseBytes(const From& from) {
  Bits<greater(sizeof(To), sizeof(From))> padded{};
  memcpy(&padded, __builtin_addressof(from), sizeof(From));
  union Result {
    char none;
    To value;
  } result{};
  memcpy(static_cast<void*>(&result), &padded, sizeof(To));
  return result.value;
}

template <class T>
VOTIVE_DEVICE T zeroBytes() {
  return reuseBytes<T>(Bits<sizeof(T)>{});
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
    memcpy(static_cast<void*>(__builtin_addressof(target)), __builtin_addressof(value), sizeof(T));
  }
}

/// `value` with each of its 32-bit words passed through `move`.
template <class T, class Move>
VOTIVE_DEVICE T moveByWords(const T& value, Move move) {
  auto words = reuseBytes<Bits<4 * ceilDiv(sizeof(T), 4)>>(value);
  VOTIVE_UNROLL(16)
  for (unsigned& word : words.units) word = move(word);
  return reuseBytes<T>(words);
}

/// The `value` of lane `source`. Every lane of the warp calls.
template <class T>
VOTIVE_DEVICE T shuffle(const T& value, unsigned source) {
  return moveByWords(value, [source](unsigned word) { return shuffleWord(word, source); });
}

}  // namespace detail
VOTIVE_END_NAMESPACE
