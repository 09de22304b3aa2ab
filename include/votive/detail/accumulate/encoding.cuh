// How Votive keeps a partial total where the layout is its own choice: in a ScatterTable, in shared
// memory and in registers.
//
// Every encoding has zero bytes as its identity, and words that the hardware can merge. A 16-bit
// sum is a float. A minimum or maximum is its merit (see extremes.cuh) under an unsigned maximum,
// and a value with its index is both merits in one word.
#pragma once

#include <votive/atomic/reproducible_sums.cuh>
#include <votive/detail/accumulate/hardware_merge.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Items and totals of a FixedSum stay below this many quanta.
inline constexpr long long kFixedLimit = 1LL << 62;

VOTIVE_DEVICE bool inFixedRange(long long quanta) {
  return quanta > -kFixedLimit && quanta < kFixedLimit;
}

[[noreturn]] VOTIVE_DEVICE void failOutOfFixedRange(std::size_t key) {
  failInAnyBuild("a FixedSum is out of range: take a larger quantum, or ExactSum", {"key", key},
                 {"bits", 62});
}

/// A `Word`, the operation `Merge` on words, `encode` and `decode`. This one is for Min and Max.
template <class Number, class Op, class = void>
struct Encoding {
  using Word = BitsWord<Number>;
  using Merge = Max;

  VOTIVE_DEVICE static Word encode(Op /*op*/, Number value) {
    return detail::meritOf<kWantsHighest<Op>>(value);
  }
  VOTIVE_DEVICE static Number decode(Op /*op*/, Word word) {
    return detail::withMerit<kWantsHighest<Op>, Number>(word);
  }
};

template <class Number>
struct Encoding<Number, Sum> {
  using Word = stl::conditional_t<kIsFloat16<Number>, float,
                                  stl::conditional_t<kIsFloat<Number>, Number, BitsWord<Number>>>;
  using Merge = Sum;

  VOTIVE_DEVICE static Word encode(Sum /*op*/, Number value) {
    return detail::convertNumber<Word>(value);
  }
  VOTIVE_DEVICE static Number decode(Sum /*op*/, Word word) {
    return detail::convertNumber<Number>(word);
  }
};

/// A pair with a member of 8 bytes takes two words, which compare as the one would.
struct HigherPair {};

template <class AnyPair, class Op>
struct Encoding<AnyPair, Op, stl::enable_if_t<kIsPair<AnyPair>>> {
  using First = decltype(AnyPair::first);
  using Second = decltype(AnyPair::second);
  static constexpr bool kPacked = sizeof(First) <= 4 && sizeof(Second) <= 4;

  using Word = stl::conditional_t<kPacked, unsigned long long,
                                  AlignedPair<unsigned long long, unsigned long long>>;
  using Merge = stl::conditional_t<kPacked, Max, HigherPair>;

  VOTIVE_DEVICE static Word encode(Op /*op*/, const AnyPair& value) {
    const unsigned long long high = detail::meritOf<kWantsHighest<Op>>(value.first);
    const unsigned long long low =
        kIsFloat<First> && high == 0 ? 0 : detail::meritOf<false>(value.second);
    if constexpr (kPacked) {
      return high << 32 | low;
    } else {
      return {high, low};
    }
  }

  VOTIVE_DEVICE static AnyPair decode(Op /*op*/, const Word& word) {
    if constexpr (kPacked) {
      return withMerits(word >> 32, word);
    } else {
      return withMerits(word.first, word.second);
    }
  }

 private:
  VOTIVE_DEVICE static AnyPair withMerits(unsigned long long high, unsigned long long low) {
    return {detail::withMerit<kWantsHighest<Op>, First>(static_cast<BitsWord<First>>(high)),
            detail::withMerit<false, Second>(static_cast<BitsWord<Second>>(low))};
  }
};

template <class Float>
struct Encoding<Float, FixedSum> {
  using Word = long long;
  using Merge = FixedSum;

  /// An item that is out of range, or NaN, stays out of range.
  VOTIVE_DEVICE static Word encode(const FixedSum& op, Float value) {
    const double quanta = detail::convertNumber<double>(value) * op.quantaPerUnit();
    return quanta > -0x1p62 && quanta < 0x1p62 ? roundToInteger(quanta) : kFixedLimit;
  }

  VOTIVE_DEVICE static Float decode(const FixedSum& op, Word word) {
    if constexpr (sizeof(Float) < 8) {
      // Rounding to odd first leaves the conversions on the way nothing to round.
      long long dropped = 0;
      for (long long rest = (word < 0 ? -word : word) >> (sizeof(Float) == 4 ? 53 : 24); rest != 0;
           rest >>= 8)
        dropped = (dropped << 8) | 0xff;
      word = (word | ((word & dropped) + dropped)) & ~dropped;
    }
    return detail::convertNumber<Float>(static_cast<double>(word) * op.quantum());
  }
};

/// An exact total lies apart, in digits. So the word is just one item on its way there.
template <class Float>
struct Encoding<Float, ExactSum> {
  using Word = Float;
  using Merge = ExactSum;

  VOTIVE_DEVICE static Word encode(ExactSum /*op*/, Float value) { return value; }
};

template <class AnyRun>
using EncodingOf = Encoding<typename AnyRun::Number, typename AnyRun::Operation>;

template <class AnyRun>
using WordOf = typename EncodingOf<AnyRun>::Word;

template <class AnyRun>
using MergeOf = typename EncodingOf<AnyRun>::Merge;

template <class Word>
VOTIVE_DEVICE bool isZeroBytes(const Word& word) {
  return detail::sameBits(detail::bitCast<Bits<sizeof(Word)>>(word), Bits<sizeof(Word)>{});
}

/// These two are for every `Merge` but ExactSum and FixedSum.
template <class Merge, class Word>
VOTIVE_DEVICE Word mergedWords(const Word& a, const Word& b) {
  if constexpr (stl::is_same_v<Merge, Sum>) {
    return a + b;
  } else {
    return a < b ? b : a;
  }
}

template <class Merge, Scope S, class Word>
VOTIVE_DEVICE void mergeWord(Word* target, const Word& word) {
  if constexpr (stl::is_same_v<Merge, HigherPair>) {
    detail::replacePair<S>(target, word, [](const Word& a, const Word& b) { return b < a; });
  } else {
    detail::mergeNumber<Merge, S>(target, word);
  }
}

template <class Runs>
class Encoded;

/// A whole value, encoded. `Encoded{}` is the identity.
template <class... Runs>
class Encoded<RunList<Runs...>> {
 public:
  Encoded() = default;

  template <class Op, class T>
  VOTIVE_DEVICE Encoded(const Op& op, const T& value) : runs_() {
    const auto encode = [this](auto run, const auto& each, const auto* numbers) {
      using AnyRun = decltype(run);
      VOTIVE_UNROLL(32)
      for (std::size_t i = 0; i < AnyRun::kCount; ++i)
        this->of(run)[i] = EncodingOf<AnyRun>::encode(each, numbers[i]);
    };
    detail::forEachRun(op, encode, value);
  }

  template <class T, class Op>
  VOTIVE_DEVICE T decode(const Op& op) const {
    auto value = zeroBytes<T>();
    const auto decodeRun = [this](auto run, const auto& each, auto* numbers) {
      using AnyRun = decltype(run);
      VOTIVE_UNROLL(32)
      for (std::size_t i = 0; i < AnyRun::kCount; ++i)
        numbers[i] = EncodingOf<AnyRun>::decode(each, this->of(run)[i]);
    };
    detail::forEachRun(op, decodeRun, value);
    return value;
  }

  /// The words of one run.
  template <class AnyRun>
  VOTIVE_DEVICE WordOf<AnyRun>* of(AnyRun /*run*/) {
    return detail::tupleAt<AnyRun::kIndex>(runs_).words;
  }

  template <class AnyRun>
  VOTIVE_DEVICE const WordOf<AnyRun>* of(AnyRun /*run*/) const {
    return detail::tupleAt<AnyRun::kIndex>(runs_).words;
  }

  /// Only where the runs need no state.
  struct Merge {
    VOTIVE_DEVICE Encoded operator()(Encoded a, const Encoded& b) const {
      detail::forEachRunOf<RunList<Runs...>>([&](auto run) {
        using AnyRun = decltype(run);
        VOTIVE_UNROLL(32)
        for (std::size_t i = 0; i < AnyRun::kCount; ++i) {
          a.of(run)[i] = detail::mergedWords<MergeOf<AnyRun>>(a.of(run)[i], b.of(run)[i]);
        }
      });
      return a;
    }
  };

 private:
  template <class AnyRun>
  struct Words {
    WordOf<AnyRun> words[AnyRun::kCount];
  };

  Tuple<Words<Runs>...> runs_;
};

template <class T, class Op>
using EncodedOf = Encoded<RunsOf<T, Op>>;

}  // namespace detail
VOTIVE_END_NAMESPACE
