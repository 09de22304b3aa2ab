// Types of awkward sizes and kinds, with operations that reveal any change of order.
#pragma once

#include <cstddef>

#include "support/atomics.cuh"

namespace test {

// Each type below holds kParts bytes of state, which `part(i)` reads. `from(f)` makes a value whose
// i-th part is f(i).

template <std::size_t Size, std::size_t Alignment = 1>
struct alignas(Alignment) Bytes {
  static constexpr unsigned kParts = Size;
  unsigned char parts[Size];

  __host__ __device__ unsigned part(unsigned i) const { return parts[i]; }

  template <class F>
  __host__ __device__ static Bytes from(F f) {
    Bytes value{};
    VOTIVE_UNROLL(Size <= 32 ? Size : 1)
    for (unsigned i = 0; i < Size; ++i) value.parts[i] = static_cast<unsigned char>(f(i));
    return value;
  }
};

/// Holds each part four times over in a word, which compiles faster than as many separate bytes.
template <std::size_t Size>
struct Words {
  static constexpr unsigned kParts = Size / 4;
  unsigned words[kParts];

  __host__ __device__ unsigned part(unsigned i) const {
    const unsigned part = words[i] & 0xffU;
    return words[i] == part * 0x01010101U ? part : ~part & 0xffU;
  }

  template <class F>
  __host__ __device__ static Words from(F f) {
    Words value{};
    VOTIVE_UNROLL(1)
    for (unsigned i = 0; i < kParts; ++i) value.words[i] = (f(i) & 0xffU) * 0x01010101U;
    return value;
  }
};

/// Has padding inside and at its end, and a default value that is not zero bytes.
struct Padded {
  static constexpr unsigned kParts = 3;
  unsigned char small = 11;
  double wide = 22;
  unsigned short medium = 33;

  __host__ __device__ unsigned part(unsigned i) const {
    if (i == 1) return static_cast<unsigned>(wide);
    return i == 0 ? small : medium;
  }

  template <class F>
  __host__ __device__ static Padded from(F f) {
    return {static_cast<unsigned char>(f(0)), static_cast<double>(f(1) & 0xffU),
            static_cast<unsigned short>(f(2) & 0xffU)};
  }
};

/// Has neither a default constructor nor an assignment.
class Frozen {
 public:
  static constexpr unsigned kParts = 3;

  __host__ __device__ unsigned part(unsigned i) const {
    if (i == 1) return second_;
    return i == 0 ? first_ : third_;
  }

  template <class F>
  __host__ __device__ static Frozen from(F f) {
    return {f(0) & 0xffU, f(1) & 0xffU, f(2) & 0xffU};
  }

 private:
  __host__ __device__ Frozen(unsigned first, unsigned second, unsigned third)
      : first_(first), second_(second), third_(third) {}

  const unsigned first_;
  unsigned second_;
  unsigned third_;
};

template <class T>
__host__ __device__ T randomValue(unsigned seed) {
  return T::from([seed](unsigned i) { return scramble((seed * 1021) + i) | 0x10U; });
}

/// Neither associative nor commutative. The input may be of another type than the state.
struct Stir {
  template <class T, class Input>
  __host__ __device__ T operator()(const T& state, const Input& input) const {
    return T::from([&](unsigned i) {
      const unsigned mixed =
          (167 * state.part(i)) + input.part(Input::kParts - 1 - (i % Input::kParts));
      return mixed ^ (mixed >> 4 & 0xfU);
    });
  }
};

/// Associative, but not commutative: each part is a map x -> ax + b modulo 16, with an odd a in its
/// upper half, and the maps are composed.
struct Compose {
  template <class T>
  __host__ __device__ T operator()(const T& first, const T& second) const {
    return T::from([&](unsigned i) {
      const unsigned f = first.part(i);
      const unsigned g = second.part(i);
      return (((f >> 4) * (g >> 4) % 16) << 4) | ((((f % 16) * (g >> 4)) + g) % 16);
    });
  }
};

template <class T>
std::vector<unsigned> partsOf(const T& value) {
  std::vector<unsigned> parts(T::kParts);
  for (unsigned i = 0; i < T::kParts; ++i) parts[i] = value.part(i);
  return parts;
}

}  // namespace test
