// The bytes of any trivially copyable value, as another type.
#pragma once

#include <votive/config/macros.cuh>
#include <votive/detail/util/arithmetic.cuh>
#include <votive/detail/util/standard.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The widest single access to shared memory, and the alignment of all scratch.
inline constexpr std::size_t kVectorBytes = 16;

/// `Bytes` bytes of anything, by default aligned as strictly as their number allows so that they
/// move in as few accesses as possible.
template <std::size_t Bytes, std::size_t Alignment = minOf(Bytes & (~Bytes + 1), kVectorBytes)>
struct alignas(Alignment) Bits {
  using Unit =
      stl::conditional_t<Alignment % 4 == 0, unsigned,
                         stl::conditional_t<Alignment == 2, unsigned short, unsigned char>>;
  static constexpr std::size_t kUnits = Bytes / sizeof(Unit);

  Unit units[kUnits];
};

/// The bytes of a `T`, wherever one may lie.
template <class T>
using BitsOf = Bits<sizeof(T), alignof(T)>;

template <std::size_t Bytes, std::size_t Alignment>
VOTIVE_HOST_DEVICE bool sameBits(const Bits<Bytes, Alignment>& a, const Bits<Bytes, Alignment>& b) {
  unsigned differences = 0;
  VOTIVE_UNROLL(16)
  for (std::size_t i = 0; i < a.kUnits; ++i) differences |= unsigned{a.units[i]} ^ b.units[i];
  return differences == 0;
}

// Copying a value's padding makes g++ warn of uninitialised bytes.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/// The leading bytes of `from` as a `To`, padded with zeros. Pass a local variable: from memory,
/// nvcc reads it a byte at a time.
template <class To, class From>
VOTIVE_HOST_DEVICE To bitCast(const From& from) {
  Bits<maxOf(sizeof(To), sizeof(From))> padded{};
  ::memcpy(__builtin_addressof(padded), static_cast<const void*>(__builtin_addressof(from)),
           sizeof(From));
  union Result {
    char none;
    To value;
  } result{};
  ::memcpy(static_cast<void*>(__builtin_addressof(result)), __builtin_addressof(padded),
           sizeof(To));
  return result.value;
}

#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#pragma GCC diagnostic pop
#endif

}  // namespace detail
VOTIVE_END_NAMESPACE
