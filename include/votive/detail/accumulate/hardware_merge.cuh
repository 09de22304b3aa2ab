// Merges a run into memory with the best instructions that the chip has. Scope::block means shared
// memory here, and Scope::device global memory. Each number is merged atomically, and nothing is
// ordered.
#pragma once

#include <votive/detail/accumulate/pair_merge.cuh>
#include <votive/detail/arch/vector_add.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <Scope S>
using InSpaceOf = Hint<Space, S == Scope::block ? Space::shared : Space::global>;

/// Adds to a 64-bit integer in shared memory, where only 32-bit adds are native. Returns the high
/// word before and after. The halves agree again once all adds are done.
VOTIVE_DEVICE Halves<int> addInHalves(void* target, unsigned long long value) {
  auto* const words = static_cast<unsigned*>(target);
  const auto low = static_cast<unsigned>(value);
  const unsigned before =
      scoped::fetchAdd<Order::relaxed, Scope::block>(words, low, scoped::inShared);
  const unsigned high = static_cast<unsigned>(value >> 32) + (before + low < low ? 1 : 0);
  if (high == 0) return {0, 0};
  const unsigned old =
      scoped::fetchAdd<Order::relaxed, Scope::block>(words + 1, high, scoped::inShared);
  return {static_cast<int>(old), static_cast<int>(old + high)};
}

/// The hardware orders integers only. A float's bits order as a signed integer does if it is
/// positive, and against an unsigned one if it is negative. Only a NaN in memory needs a swap, and
/// the load that finds it also spares the atomic for most items.
template <class Op, Scope S, class Float>
VOTIVE_DEVICE void mergeFloatExtreme(Float* target, Float value) {
  using Unsigned = BitsWord<Float>;
  constexpr bool kHighest = kWantsHighest<Op>;
  auto* const word = reinterpret_cast<Unsigned*>(target);
  const auto bits = detail::bitCast<Unsigned>(value);

  const Unsigned seen = scoped::load<Order::relaxed, S>(word, InSpaceOf<S>{});
  const Unsigned merit = detail::meritOf<kHighest>(detail::bitCast<Float>(seen));
  if (detail::meritOf<kHighest>(value) <= merit) return;
  if (merit == 0 &&
      scoped::compareAndSwap<Order::relaxed, S>(word, seen, bits, InSpaceOf<S>{}) == seen)
    return;

  const auto reduce = [](auto* address, auto operand, bool highest) {
    if (highest) {
      scoped::reduceMax<Order::relaxed, S>(address, operand, InSpaceOf<S>{});
    } else {
      scoped::reduceMin<Order::relaxed, S>(address, operand, InSpaceOf<S>{});
    }
  };
  if (bits < kSignBit<Float>) {
    using Signed = stl::make_signed_t<Unsigned>;
    reduce(reinterpret_cast<Signed*>(target), static_cast<Signed>(bits), kHighest);
  } else {
    reduce(word, bits, !kHighest);
  }
}

template <class Op, Scope S, class Number>
VOTIVE_DEVICE void mergeNumber(Number* target, const Number& value) {
  constexpr bool kAdds = stl::is_same_v<Op, Sum>;
  if constexpr (kIsPair<Number>) {
    detail::replacePair<S>(
        target, value, [](const Number& a, const Number& b) { return detail::replaces<Op>(a, b); });
  } else if constexpr (kAdds && S == Scope::device && kAddLanes<Number> != 0) {
    detail::addLanes<1>(target, __builtin_addressof(value));
  } else if constexpr (sizeof(Number) < 4) {
    detail::swapUntilDone<S>(target,
                             [&](Number old) { return detail::applyToNumbers<Op>(old, value); });
  } else if constexpr (kAdds && sizeof(Number) == 8 && !kIsFloat<Number>) {
    detail::addInHalves(target, static_cast<unsigned long long>(value));
  } else if constexpr (kAdds) {
    scoped::reduceAdd<Order::relaxed, S>(target, value, InSpaceOf<S>{});
  } else if constexpr (kIsFloat<Number>) {
    detail::mergeFloatExtreme<Op, S>(target, value);
  } else if constexpr (kWantsHighest<Op>) {
    scoped::reduceMax<Order::relaxed, S>(target, value, InSpaceOf<S>{});
  } else {
    scoped::reduceMin<Order::relaxed, S>(target, value, InSpaceOf<S>{});
  }
}

/// Adds `Count` numbers in the widest aligned vectors, where `target` lies `Skew` numbers past a
/// multiple of `Widest`.
template <std::size_t Count, std::size_t Widest, std::size_t Skew, class Number>
VOTIVE_DEVICE void addVectors([[maybe_unused]] Number* target,
                              [[maybe_unused]] const Number* values) {
  if constexpr (Count != 0) {
    constexpr std::size_t kAligned = Skew == 0 ? Widest : Skew & (~Skew + 1);
    constexpr std::size_t kLanes = minOf(kAligned, ceilPowerOfTwo(Count + 1) / 2);
    constexpr std::size_t kTaken = kLanes == Widest ? Count / Widest * Widest : kLanes;
    VOTIVE_UNROLL(16)
    for (std::size_t i = 0; i < kTaken; i += kLanes)
      detail::addLanes<kLanes>(target + i, values + i);
    detail::addVectors<Count - kTaken, Widest, (Skew + kTaken) % Widest>(target + kTaken,
                                                                         values + kTaken);
  }
}

/// Merges `Count` adjacent numbers into global memory.
template <class Op, std::size_t Count, class Number>
VOTIVE_DEVICE void mergeNumbers(Number* target, const Number* values) {
  // Each alignment has code of its own, so only a run of whole vectors gets the widest.
  constexpr std::size_t kMost = stl::is_same_v<Op, Sum> ? kAddLanes<Number> : 0;
  constexpr std::size_t kWidest =
      minOf(Count % 8 == 0 ? kMost : minOf(kMost, 4), ceilPowerOfTwo(Count + 1) / 2);
  if constexpr (kWidest <= 1) {
    VOTIVE_UNROLL(32)
    for (std::size_t i = 0; i < Count; ++i)
      detail::mergeNumber<Op, Scope::device>(target + i, values[i]);
  } else {
    const auto skew =
        static_cast<unsigned>(reinterpret_cast<std::size_t>(target) / sizeof(Number) % kWidest);
    if (skew == 0) {
      detail::addVectors<Count, kWidest, 0>(target, values);
    } else if constexpr (Count % kWidest == 0) {
      detail::addVectors<Count, 1, 0>(target, values);
    } else {
      detail::forEachIndex<kWidest, 1>([&](auto each) {
        if (skew == decltype(each)::value)
          detail::addVectors<Count, kWidest, decltype(each)::value>(target, values);
      });
    }
  }
}

/// Merges a value into an object in global memory.
template <class Op, class T>
VOTIVE_DEVICE void mergeInHardware(const Op& op, T& target, const T& value) {
  const auto merge = [](auto run, auto each, auto* targets, const auto* values) {
    detail::mergeNumbers<decltype(each), decltype(run)::kCount>(targets, values);
  };
  detail::forEachRun(op, merge, target, value);
}

}  // namespace detail
VOTIVE_END_NAMESPACE
