// The total of one column over one run of sorted rows.
#pragma once

#include <votive/detail/accumulate/running_total.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// A RunningTotal. `Spill` is memory of the thread's own that must lie apart from it.
template <class Number, class Op>
class ColumnTotal : public RunningTotal<Number, Op> {
 public:
  struct Spill {};

  VOTIVE_DEVICE void attach(Spill& /*spill*/) {}

  template <class AnyRun, class Table>
  VOTIVE_DEVICE void moveTo(const Table& table, AnyRun run, std::size_t slot) {
    table.mergeNumber(run, slot, 0, this->word());
  }
};

/// A long accumulator lies in local memory, and rounding it is slow. But a double holds the sum of
/// a few floats of like size exactly. So items go there for as long as that rounds nothing, and
/// only the others spill.
template <class Float>
class ColumnTotal<Float, ExactSum> {
#if defined(__FAST_MATH__)
  static constexpr bool kTriesDouble = false;  // the compiler would take every sum to be exact
#else
  static constexpr bool kTriesDouble = sizeof(Float) <= 4;
#endif

 public:
  using Spill = RunningTotal<Float, ExactSum>;

  VOTIVE_DEVICE void attach(Spill& spill) { spill_ = __builtin_addressof(spill); }

  VOTIVE_DEVICE void clear() {
    if (spilled_) spill_->clear();
    spilled_ = false;
    sum_ = 0;
  }

  VOTIVE_DEVICE void add(Float value) {
    if constexpr (kTriesDouble) {
      // Taking the larger term from a rounded sum is itself exact, and so shows the error.
      const auto item = detail::convertNumber<double>(value);
      const double sum = sum_ + item;
      if (sum - sum_ == item && sum - item == sum_) {
        sum_ = sum;
        return;
      }
    }
    spilled_ = true;
    spillItem(*spill_, value);
  }

  VOTIVE_DEVICE void finish(ExactSum /*op*/, Float& number) {
    add(number);
    if (sizeof(Float) == 4 && !spilled_) {
      detail::storeExactTotal(number, detail::convertNumber<Float>(sum_));
    } else {
      spilled_ = true;
      detail::storeExactTotal(number, roundAll(*spill_, sum_));
    }
  }

  template <class AnyRun, class Table>
  VOTIVE_DEVICE void moveTo(const Table& table, AnyRun run, std::size_t slot) {
    moveAll(table.digits(run, slot, 0), spilled_ ? spill_ : nullptr, sum_);
  }

 private:
  VOTIVE_DETAIL_OUT_OF_LINE static void spillItem(Spill& spill, Float value) { spill.add(value); }

  VOTIVE_DETAIL_OUT_OF_LINE static Float roundAll(Spill& spill, double sum) {
    if constexpr (kTriesDouble) LongFormat<Float>::addWide(spill, sum);
    return spill.round();
  }

  template <class Digits>
  VOTIVE_DETAIL_OUT_OF_LINE static void moveAll(Digits digits, const Spill* spill, double sum) {
    if (spill != nullptr) spill->addTo(digits);
    if constexpr (kTriesDouble) LongFormat<Float>::addWide(digits, sum);
  }

  Spill* spill_ = nullptr;
  double sum_ = 0;
  bool spilled_ = false;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
