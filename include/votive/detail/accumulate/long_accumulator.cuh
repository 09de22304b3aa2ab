// Exact sums, by Kulisch's long accumulator: a fixed-point number wide enough for every value of a
// floating-point format.
//
// Its digits are signed 64-bit integers that stand 32 or 48 bits apart. Since they overlap, an item
// goes into one digit, or two for a double, and there is a carry only when a digit overflows.
// Carries are propagated once, at the end.
#pragma once

#include <votive/detail/arch/warp.cuh>
#include <votive/detail/util/floats.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The items that are no numbers, one bit each.
enum Special : unsigned { kPlusInfinity = 1, kMinusInfinity = 2, kNotANumber = 4 };
inline constexpr unsigned kSpecialBits = 3;

template <class Float>
struct LongFormat {
  static constexpr unsigned kFraction = kFractionBits<Float>;
  static constexpr unsigned kDigitBits = sizeof(Float) == 8 ? 48 : 32;
  static constexpr long long kDigitMask = (1LL << kDigitBits) - 1;

  /// What a digit that overflows owes the next.
  static constexpr long long kCarry = 1LL << (64 - kDigitBits);

  /// Of infinity. A finite number is its significand, shifted by at most two less.
  static constexpr auto kTopExponent = static_cast<unsigned>(kInfinityBits<Float> >> kFraction);

  static constexpr bool kSplitsItems = kFraction + kDigitBits > 62;

  /// The digits that items go into. Two more take the carries of 2^64 of the largest items.
  static constexpr unsigned kItemDigits =
      ((kTopExponent - 2) / kDigitBits) + (kSplitsItems ? 2 : 1);
  static constexpr unsigned kDigits = kItemDigits + 2;

  /// Calls `digits.addDigit(digit, amount)` for the parts of `value`, or
  /// `digits.addSpecials(bits)`.
  template <class Digits>
  VOTIVE_DEVICE static void add(Digits&& digits, Float value) {
    const auto bits = detail::bitCast<BitsWord<Float>>(value);
    const bool negative = bits >= kSignBit<Float>;
    const auto exponent = static_cast<unsigned>((bits & ~kSignBit<Float>) >> kFraction);
    constexpr BitsWord<Float> kHidden = BitsWord<Float>{1} << kFraction;
    const unsigned long long significand = (bits & (kHidden - 1)) | (exponent != 0 ? kHidden : 0);
    if (exponent == kTopExponent) {
      digits.addSpecials(significand != kHidden ? kNotANumber
                         : negative             ? kMinusInfinity
                                                : kPlusInfinity);
      return;
    }

    const unsigned place = maxOf(exponent, 1) - 1;
    if constexpr (kSplitsItems) {
      addSplit(digits, significand, place, negative);
    } else {
      addPart(digits, place / kDigitBits, significand << (place % kDigitBits), negative);
    }
  }

  /// The same for a double that holds the exact sum of narrower items.
  template <class Digits>
  VOTIVE_DEVICE static void addWide(Digits&& digits, double sum) {
    const auto bits = detail::bitCast<unsigned long long>(sum);
    if (bits << 1 == 0) return;
    constexpr int kBias = 1075 - static_cast<int>((kTopExponent / 2) - 1 + kFraction);
    const int place = static_cast<int>(bits >> 52 & 0x7ff) - kBias;
    const unsigned long long significand =
        ((bits & ((1ULL << 52) - 1)) | 1ULL << 52) >> maxOf(-place, 0);
    addSplit(digits, significand, static_cast<unsigned>(maxOf(place, 0)), bits >= kSignBit<double>);
  }

  /// What the next digit is owed after `amount` took one from `before` to `after`: mostly nothing.
  template <class Integer>
  VOTIVE_DEVICE static long long carryOf(Integer before, Integer after, long long amount) {
    if ((before < 0) != (amount < 0) || (before < 0) == (after < 0)) return 0;
    return amount < 0 ? -kCarry : kCarry;
  }

 private:
  template <class Digits>
  VOTIVE_DEVICE static void addPart(Digits& digits, unsigned digit, unsigned long long magnitude,
                                    bool negative) {
    if (magnitude != 0)
      digits.addDigit(digit, static_cast<long long>(negative ? 0 - magnitude : magnitude));
  }

  template <class Digits>
  VOTIVE_DEVICE static void addSplit(Digits& digits, unsigned long long significand, unsigned place,
                                     bool negative) {
    const unsigned shift = place % kDigitBits;
    addPart(digits, place / kDigitBits, (significand << shift) & kDigitMask, negative);
    addPart(digits, (place / kDigitBits) + 1, significand >> (kDigitBits - shift), negative);
  }
};

VOTIVE_DEVICE long long wrappingSum(long long a, long long b) {
  return static_cast<long long>(static_cast<unsigned long long>(a) +
                                static_cast<unsigned long long>(b));
}

/// One thread's own exact sum. It spends no time on digits outside the range that items reached.
template <class Float>
class LongAccumulator {
  using Format = LongFormat<Float>;
  static constexpr unsigned kBits = Format::kDigitBits;

 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): that would let `{}` zero all digits
  VOTIVE_DEVICE LongAccumulator() {}

  VOTIVE_DEVICE void clear() { begin_ = end_ = specials_ = 0; }
  VOTIVE_DEVICE void add(Float value) { Format::add(*this, value); }
  VOTIVE_DEVICE void addSpecials(unsigned specials) { specials_ |= specials; }

  VOTIVE_DEVICE void addDigit(unsigned digit, long long amount) {
    VOTIVE_UNROLL(1)
    for (; amount != 0; ++digit) {
      if (digit - begin_ >= end_ - begin_) reach(digit);
      const long long before = digits_[digit];
      digits_[digit] = wrappingSum(before, amount);
      amount = Format::carryOf(before, wrappingSum(before, amount), amount);
    }
  }

  /// `digits` is another sum, as LongFormat::add takes one.
  template <class Digits>
  VOTIVE_DEVICE void addTo(Digits&& digits) const {
    if (specials_ != 0) digits.addSpecials(specials_);
    VOTIVE_UNROLL(1)
    for (unsigned index = begin_; index < end_; ++index) {
      if (digits_[index] != 0) digits.addDigit(index, digits_[index]);
    }
  }

  VOTIVE_DEVICE void merge(const LongAccumulator& other) { other.addTo(*this); }

  VOTIVE_DEVICE unsigned specials() const { return specials_; }

  VOTIVE_DEVICE long long digit(unsigned index) const {
    return index - begin_ < end_ - begin_ ? digits_[index] : 0;
  }

  /// Rounds to nearest, and ties to even. The sum is used up.
  VOTIVE_DEVICE Float round() {
    constexpr unsigned long long kSign = kSignBit<Float>;
    constexpr unsigned long long kInfinity = kInfinityBits<Float>;
    if (specials_ != 0) {
      return detail::bitCast<Float>(specials_ == kPlusInfinity    ? kInfinity
                                    : specials_ == kMinusInfinity ? kSign | kInfinity
                                                                  : kSign - 1);
    }
    const bool negative = makeMagnitude();
    while (end_ > begin_ && digits_[end_ - 1] == 0) --end_;
    if (end_ == begin_) return detail::bitCast<Float>(0ULL);

    const auto top = static_cast<unsigned long long>(digits_[end_ - 1]);
    const auto high = static_cast<unsigned>(top >> 32);
    const unsigned highest =
        ((end_ - 1) * kBits) +
        (high != 0 ? 32 + highestBit(high) : highestBit(static_cast<unsigned>(top)));
    const unsigned lowest = detail::maxOf(highest, Format::kFraction) - Format::kFraction;

    // The significand with the bit below it, and whether anything lies below that.
    unsigned long long kept = 0;
    bool sticky = false;
    VOTIVE_UNROLL(1)
    for (unsigned index = begin_; index < end_; ++index) {
      const auto bits = static_cast<unsigned long long>(digits_[index]);
      const int shift = static_cast<int>(index * kBits) + 1 - static_cast<int>(lowest);
      const int dropped = minOf(maxOf(-shift, 0), 63);
      kept |= bits >> dropped << maxOf(shift, 0);
      sticky = sticky || (bits >> dropped << dropped) != bits;
    }
    const unsigned long long significand = (kept >> 1) + (kept & (sticky ? 1 : kept >> 1) & 1);

    // The significand's leading bit adds the last 1 to the exponent, and a subnormal has none.
    const unsigned long long bits =
        (static_cast<unsigned long long>(lowest) << Format::kFraction) + significand;
    return detail::bitCast<Float>(minOf(bits, kInfinity) | (negative ? kSign : 0));
  }

  /// Takes `amount` and a `carry` from below, and returns one digit without overlap. The rest is
  /// the new `carry`.
  VOTIVE_DEVICE static long long propagate(long long amount, long long& carry) {
    const long long low = (amount & Format::kDigitMask) + carry;
    carry = (amount >> kBits) + (low >> kBits);
    return low & Format::kDigitMask;
  }

 private:
  VOTIVE_DEVICE void reach(unsigned digit) {
    if (begin_ == end_) begin_ = end_ = digit;
    VOTIVE_UNROLL(1)
    while (digit < begin_) digits_[--begin_] = 0;
    VOTIVE_UNROLL(1)
    while (digit >= end_) digits_[end_++] = 0;
  }

  /// Leaves the absolute value in digits that do not overlap, and tells whether it was negative.
  VOTIVE_DEVICE bool makeMagnitude() {
    long long carry = 0;
    VOTIVE_UNROLL(1)
    for (unsigned index = begin_; index < end_; ++index)
      digits_[index] = propagate(digits_[index], carry);
    const bool negative = carry < 0;
    if (negative) {
      long long borrow = 0;
      VOTIVE_UNROLL(1)
      for (unsigned index = begin_; index < end_; ++index)
        digits_[index] = propagate(-digits_[index], borrow);
      carry = borrow - carry;
    }
    digits_[end_++] = carry;
    return negative;
  }

  // Only those from begin_ to end_ hold a value. The one to spare is for makeMagnitude.
  long long digits_[Format::kDigits + 2];
  unsigned begin_ = 0;
  unsigned end_ = 0;
  unsigned specials_ = 0;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
