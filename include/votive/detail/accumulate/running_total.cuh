// One thread's own total of one number, under each of Votive's operations.
#pragma once

#include <votive/detail/accumulate/encoding.cuh>
#include <votive/detail/accumulate/long_accumulator.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// `add` takes an encoded word. `finish` merges the total into `number`, which counts as one more
/// item and is rounded once. It returns false if that is out of a FixedSum's range.
template <class Number, class Op>
class RunningTotal {
  using Code = Encoding<Number, Op>;

 public:
  using Word = typename Code::Word;

  VOTIVE_DEVICE void clear() { word_ = {}; }
  VOTIVE_DEVICE void add(const Word& word) {
    word_ = detail::mergedWords<typename Code::Merge>(word_, word);
  }
  VOTIVE_DEVICE void merge(const RunningTotal& other) { add(other.word_); }
  VOTIVE_DEVICE const Word& word() const { return word_; }

  VOTIVE_DEVICE bool finish(const Op& op, Number& number) {
    if (detail::isZeroBytes(word_)) return true;
    add(Code::encode(op, number));
    number = Code::decode(op, word_);
    return true;
  }

 private:
  Word word_{};
};

template <class Float>
class RunningTotal<Float, FixedSum> {
  using Code = Encoding<Float, FixedSum>;

 public:
  VOTIVE_DEVICE void add(long long quanta) {
    valid_ = valid_ && inFixedRange(quanta);
    high_ += quanta >> 32;
    low_ += quanta & 0xffffffffLL;
  }

  VOTIVE_DEVICE void merge(const RunningTotal& other) {
    valid_ = valid_ && other.valid_;
    high_ += other.high_;
    low_ += other.low_;
  }

  /// The total in two overlapping halves, so that many can be added without overflow.
  VOTIVE_DEVICE long long high() const { return high_ + (low_ >> 32); }
  VOTIVE_DEVICE long long low() const { return low_ & 0xffffffffLL; }

  /// The same as one word, which is out of range if the total or any part of it is.
  VOTIVE_DEVICE long long word() const { return valid_ ? joined(high_, low_) : kFixedLimit; }

  VOTIVE_DEVICE static long long joined(long long high, long long low) {
    high = wrappingSum(high, low >> 32);
    if (high < -(1LL << 30) || high >= 1LL << 30) return kFixedLimit;
    return (high * (1LL << 32)) + (low & 0xffffffffLL);
  }

  VOTIVE_DEVICE bool finish(const FixedSum& op, Float& number) {
    if (word() == 0) return true;
    add(Code::encode(op, number));
    number = Code::decode(op, word());
    return detail::inFixedRange(word());
  }

 private:
  long long high_ = 0;
  long long low_ = 0;
  bool valid_ = true;
};

/// Stores `total`, the rounded sum of `number` and some items. A NaN keeps its payload and a zero
/// its sign, so that an element without items keeps its bits whether or not an algorithm visits it.
template <class Float>
VOTIVE_DEVICE void storeExactTotal(Float& number, Float total) {
  const auto before = detail::magnitudeBits(number);
  if (before <= kInfinityBits<Float> && (before | detail::magnitudeBits(total)) != 0)
    number = total;
}

template <class Float>
class RunningTotal<Float, ExactSum> : public LongAccumulator<Float> {
 public:
  VOTIVE_DEVICE bool finish(ExactSum /*op*/, Float& number) {
    this->add(number);
    detail::storeExactTotal(number, this->round());
    return true;
  }
};

template <class AnyRun>
using RunningTotalOf = RunningTotal<typename AnyRun::Number, typename AnyRun::Operation>;

}  // namespace detail
VOTIVE_END_NAMESPACE
