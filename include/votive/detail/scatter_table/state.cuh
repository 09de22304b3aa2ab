// A table's totals as 64-bit integers that can be added to another table's, word by word.
//
// Each number of each key takes adjacent words. An integer sum has one. A FixedSum has two: its low
// 32 bits and the rest. An exact sum has its digits, lowest first and without overlap, and then a
// word that counts each kind of special item in 20 bits.
#pragma once

#include <votive/detail/scatter_table/totals.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr unsigned kSpecialCountBits = 20;

template <class AnyRun>
VOTIVE_HOST_DEVICE constexpr std::size_t stateWordsOf() {
  if constexpr (AnyRun::kExact) {
    return LongFormat<typename AnyRun::Number>::kDigits + 1;
  } else {
    static_assert(
        AnyRun::kFixed || (stl::is_same_v<typename AnyRun::Operation, Sum> && !AnyRun::kAddsFloats),
        "Only ExactSum, FixedSum and the Sum of integers have a state that adds up exactly.");
    return AnyRun::kFixed ? 2 : 1;
  }
}

template <class... Runs>
VOTIVE_HOST_DEVICE constexpr std::size_t stateWordsOf(RunList<Runs...> /*runs*/) {
  return (0 + ... + (Runs::kCount * stateWordsOf<Runs>()));
}

/// Calls `visit(run, i, words)` for each number of one key.
template <class Runs, class Word, class Visit>
VOTIVE_DEVICE void forEachState(Word* state, std::size_t key, Visit visit) {
  state += key * detail::stateWordsOf(Runs{});
  detail::forEachRunOf<Runs>([&](auto run) {
    VOTIVE_UNROLL(1)
    for (std::size_t i = 0; i < decltype(run)::kCount; ++i) {
      visit(run, i, state);
      state += stateWordsOf<decltype(run)>();
    }
  });
}

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

template <class T, class Op>
__global__ void __launch_bounds__(kTotalsThreads)
    exportTable(ReplicatedTable<T, Op> table, unsigned readers, long long* state) {
  detail::forEachKey(table.map().keys(), readers, [&](std::size_t key, Readers group, bool writes) {
    detail::forEachState<RunsOf<T, Op>>(state, key, [&](auto run, std::size_t i, long long* words) {
      using AnyRun = decltype(run);
      RunningTotalOf<AnyRun> total;
      table.readInto(total, run, key, i, group);
      if (!writes) return;
      if constexpr (AnyRun::kExact) {
        constexpr unsigned kTop = LongFormat<typename AnyRun::Number>::kDigits - 1;
        long long carry = 0;
        for (unsigned digit = 0; digit < kTop; ++digit)
          words[digit] = total.propagate(total.digit(digit), carry);
        words[kTop] = total.digit(kTop) + carry;
        words[kTop + 1] = 0;
        for (unsigned bit = 0; bit < kSpecialBits; ++bit) {
          words[kTop + 1] |= static_cast<long long>(total.specials() >> bit & 1U)
                             << (bit * kSpecialCountBits);
        }
      } else if constexpr (AnyRun::kFixed) {
        if (!detail::inFixedRange(total.word()) || table.store().status()->outOfRange != 0)
          failOutOfFixedRange(key);
        words[0] = total.low();
        words[1] = total.high();
      } else {
        words[0] = static_cast<long long>(static_cast<typename AnyRun::Number>(
            total.word()));  // NOLINT(bugprone-signed-char-misuse)
      }
    });
  });
}

template <class T, class Op>
__global__ void __launch_bounds__(kTotalsThreads)
    importTable(ReplicatedTable<T, Op> table, const long long* state) {
  // A key's first copy is the slot of its number.
  detail::forEachKey(
      table.map().keys(), 1, [&](std::size_t slot, Readers /*group*/, bool /*writes*/) {
        detail::forEachState<RunsOf<T, Op>>(
            state, slot, [&](auto run, std::size_t i, const long long* words) {
              using AnyRun = decltype(run);
              if constexpr (AnyRun::kExact) {
                constexpr unsigned kDigits = LongFormat<typename AnyRun::Number>::kDigits;
                const auto digits = table.store().digits(run, slot, i);
                for (unsigned digit = 0; digit < kDigits; ++digit) {
                  if (words[digit] != 0) digits.addDigit(digit, words[digit]);
                }
                for (unsigned bit = 0; bit < kSpecialBits; ++bit) {
                  if ((words[kDigits] >> (bit * kSpecialCountBits) & lowBits(kSpecialCountBits)) !=
                      0)
                    digits.addSpecials(1U << bit);
                }
              } else if constexpr (AnyRun::kFixed) {
                table.store().mergeNumber(run, slot, i,
                                          RunningTotalOf<AnyRun>::joined(words[1], words[0]));
              } else {
                table.store().mergeNumber(run, slot, i, static_cast<WordOf<AnyRun>>(words[0]));
              }
            });
      });
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
