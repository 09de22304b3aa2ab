// Atomic adds to global memory that scoped::reduceAdd lacks: of 16-bit numbers, and of several
// neighbours at once. They are relaxed, at device scope, and atomic for each number.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/arch/convert.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// How many neighbouring numbers one instruction adds at most, or 0 if it takes a compare-and-swap.
template <class Number>
inline constexpr std::size_t kAddLanes =
    !isNumber<Number>()                               ? 0
    : stl::is_same_v<Number, __nv_bfloat16>           ? (kHasVectorAdds ? 8 : 0)
    : stl::is_same_v<Number, __half>                  ? (kHasVectorAdds ? 8
                                                         : kHasHalfAdd  ? 2
                                                                        : 0)
    : stl::is_same_v<Number, float> && kHasVectorAdds ? 4
    : sizeof(Number) >= 4                             ? 1
                                                      : 0;

#if defined(__CUDA_ARCH__)

#define VOTIVE_DETAIL_ADD(type, operands, ...) \
  asm volatile("red.global.add" type " [%0], " operands ";" : : "l"(at), __VA_ARGS__ : "memory")

#define VOTIVE_DETAIL_ADD_HALVES(type)                                                          \
  if constexpr (Lanes == 1) {                                                                   \
    VOTIVE_DETAIL_ADD(".noftz." type, "%1", "h"(words[0]));                                     \
  } else if constexpr (Lanes == 2) {                                                            \
    VOTIVE_DETAIL_ADD(".noftz." type "x2", "%1", "r"(words[0]));                                \
  } else if constexpr (Lanes == 4) {                                                            \
    VOTIVE_DETAIL_ADD(".noftz.v2." type "x2", "{%1, %2}", "r"(words[0]), "r"(words[1]));        \
  } else {                                                                                      \
    VOTIVE_DETAIL_ADD(".noftz.v4." type "x2", "{%1, %2, %3, %4}", "r"(words[0]), "r"(words[1]), \
                      "r"(words[2]), "r"(words[3]));                                            \
  }

/// `Lanes` is a power of two up to kAddLanes, and `target` is aligned to that many numbers.
template <std::size_t Lanes, class Number>
VOTIVE_DEVICE void addLanes(Number* target, const Number* values) {
  [[maybe_unused]] const std::size_t at = ::__cvta_generic_to_global(target);
  if constexpr (kIsFloat16<Number>) {
    typename Bits<2 * Lanes>::Unit words[Bits<2 * Lanes>::kUnits];
    ::memcpy(words, values, sizeof(words));
    // NOLINTBEGIN(bugprone-branch-clone): it does not read the instructions
    if constexpr (stl::is_same_v<Number, __half>) {
      VOTIVE_DETAIL_ADD_HALVES("f16")
    } else {
      VOTIVE_DETAIL_ADD_HALVES("bf16")
    }
    // NOLINTEND(bugprone-branch-clone)
  } else if constexpr (Lanes == 1) {
    scoped::reduceAdd<Order::relaxed, Scope::device>(target, values[0], scoped::inGlobal);
  } else if constexpr (Lanes == 2) {
    VOTIVE_DETAIL_ADD(".v2.f32", "{%1, %2}", "f"(values[0]), "f"(values[1]));
  } else {
    VOTIVE_DETAIL_ADD(".v4.f32", "{%1, %2, %3, %4}", "f"(values[0]), "f"(values[1]), "f"(values[2]),
                      "f"(values[3]));
  }
}

#undef VOTIVE_DETAIL_ADD_HALVES
#undef VOTIVE_DETAIL_ADD

#elif defined(VOTIVE_SIMULATOR)

template <std::size_t Lanes, class Number>
void addLanes(Number* target, const Number* values) {
  const simulator::Call call{"an atomic add", {}};
  if (reinterpret_cast<std::size_t>(target) % (Lanes * sizeof(Number)) != 0) {
    const simulator::Block::Uninterrupted guard;
    simulator::failMisaligned(call, Lanes * sizeof(Number));
  }
  for (std::size_t i = 0; i < Lanes; ++i) {
    if constexpr (kIsFloat16<Number>) {
      simulator::readModifyWrite(call, target + i, values[i], [](Number a, Number b) {
        return detail::convertNumber<Number>(detail::widenFloat16(a) + detail::widenFloat16(b));
      });
    } else {
      scoped::reduceAdd<Order::relaxed, Scope::device>(target + i, values[i]);
    }
  }
}

#else

template <std::size_t Lanes, class Number>
VOTIVE_DEVICE void addLanes(Number* target, const Number* values) {
  // Never runs. This is a pass for the host, where any access is an error to call.
  scoped::storeWeak(target, *values);
}

#endif

}  // namespace detail
VOTIVE_END_NAMESPACE
