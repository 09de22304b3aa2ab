// An output that is one total of a ScatterTable. Each thread totals its own cells in registers,
// each warp merges those by shuffles, and its first lane adds to the table.
#pragma once

#include <votive/atomic/scatter_view.cuh>
#include <votive/detail/arch/rounded_sum.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, class Op>
struct Reduction {
  using value_type = T;

  ScatterView<T, Op> view;
  std::size_t key;

  VOTIVE_DEVICE const ReplicatedTable<T, Op>& table() const { return ViewAccess::table(view); }
};

/// Leaves the first lane with the merge of all. The whole warp calls.
template <class Total, class Merge>
VOTIVE_DEVICE void mergeIntoFirstLane(Total& total, Merge merge) {
  VOTIVE_UNROLL(1)
  for (unsigned distance = kWarpLanes / 2; distance != 0; distance /= 2) {
    const Total other = detail::shuffle(total, laneIndex() + distance);
    if (laneIndex() < distance) merge(other);
  }
}

/// One number's place in a table.
template <class Table, class AnyRun>
struct NumberOfKey {
  const Table& table;
  std::size_t key, i;

  VOTIVE_DEVICE auto digits() const { return table.digits(AnyRun{}, key, i); }

  VOTIVE_DEVICE void merge(const WordOf<AnyRun>& word) const {
    table.store().mergeNumber(AnyRun{}, table.map().slotFor(key, false), i, word);
  }
};

/// One thread's total of one number.
template <class Number, class Op>
class NumberTotal {
 public:
  template <class Target>
  VOTIVE_DEVICE void add(const Op& op, const Number& value, const Target& /*target*/) {
    total_.add(Encoding<Number, Op>::encode(op, value));
  }

  template <class Target>
  VOTIVE_DEVICE void commit(const Target& target) {
    detail::mergeIntoFirstLane(total_, [this](const auto& other) { total_.merge(other); });
    if (laneIndex() == 0) target.merge(total_.word());
  }

 private:
  RunningTotal<Number, Op> total_;
};

/// A floating-point expansion: each term takes the rounding errors of the one before it. What the
/// last cannot hold goes to the table at once, which is rare unless items differ vastly in size.
template <class Float>
class NumberTotal<Float, ExactSum> {
 public:
  template <class Target>
  VOTIVE_DEVICE void add(ExactSum /*op*/, Float value, const Target& target) {
#if defined(__FAST_MATH__)  // the CPU may flush subnormals
    LongFormat<Float>::add(target.digits(), value);
#else
    addWide(detail::convertNumber<double>(value), target);
#endif
  }

  template <class Target>
  VOTIVE_DEVICE void commit(const Target& target) {
    detail::mergeIntoFirstLane(*this, [&](const NumberTotal& other) {
      VOTIVE_UNROLL(kTerms)
      for (const double term : other.terms_) this->addWide(term, target);
    });
    // A lane for each term, so that their atomics wait together.
    const NumberTotal all = detail::shuffle(*this, 0);
    double own = 0;
    VOTIVE_UNROLL(kTerms)
    for (unsigned term = 0; term < kTerms; ++term) own = laneIndex() == term ? all.terms_[term] : own;
    if (own != 0) spill(target.digits(), own);
  }

 private:
  static constexpr unsigned kTerms = sizeof(Float) == 8 ? 3 : 2;

  VOTIVE_DEVICE static bool isFinite(double value) {
    return (detail::bitCast<unsigned long long>(value) & kInfinityBits<double>) !=
           kInfinityBits<double>;
  }

  template <class Target>
  VOTIVE_DEVICE void addWide(double item, const Target& target) {
    VOTIVE_UNROLL(kTerms)
    for (double& term : terms_) {
      // Knuth's two-sum. An overflow, an infinity or a NaN shows in the error.
      const double sum = roundedSum(term, item);
      const double taken = roundedSum(sum, -term);
      const double error =
          roundedSum(roundedSum(term, -roundedSum(sum, -taken)), roundedSum(item, -taken));
      if (error == 0) {
        term = sum;
        return;
      }
      if (!isFinite(error)) break;
      term = sum;
      item = error;
    }
    spill(target.digits(), item);
  }

  VOTIVE_DETAIL_OUT_OF_LINE static void spill(GlobalDigits<Float> digits, double item) {
    if constexpr (sizeof(Float) < 8) {
      if (isFinite(item)) return LongFormat<Float>::addWide(digits, item);
    }
    LongFormat<Float>::add(digits, detail::convertNumber<Float>(item));
  }

  double terms_[kTerms] = {};
};

template <class Runs>
struct NumberTotals;

template <class... Runs>
struct NumberTotals<RunList<Runs...>> {
  template <class AnyRun>
  struct Of {
    NumberTotal<typename AnyRun::Number, typename AnyRun::Operation> numbers[AnyRun::kCount];
  };

  Tuple<Of<Runs>...> runs;
};

/// One thread's share of a Reduction. The whole warp calls `commit`, once.
template <class T, class Op, bool Known = kIsKnown<Op>>
class ThreadTotal {
 public:
  VOTIVE_DEVICE explicit ThreadTotal(const Reduction<T, Op>& /*target*/) {}

  VOTIVE_DEVICE void add(const Reduction<T, Op>& target, const T& value) {
    const auto addRun = [&](auto run, const auto& each, const auto* numbers) {
      forEachNumber(target, run, [&](auto& total, const auto& place) {
        total.add(each, numbers[place.i], place);
      });
    };
    detail::forEachRun(target.table().op(), addRun, value);
  }

  VOTIVE_DEVICE void commit(const Reduction<T, Op>& target) {
    detail::forEachRunOf<RunsOf<T, Op>>([&](auto run) {
      forEachNumber(target, run, [](auto& total, const auto& place) { total.commit(place); });
    });
  }

 private:
  template <class AnyRun, class Visit>
  VOTIVE_DEVICE void forEachNumber(const Reduction<T, Op>& target, AnyRun /*run*/, Visit visit) {
    VOTIVE_UNROLL(8)
    for (std::size_t i = 0; i < AnyRun::kCount; ++i) {
      visit(detail::tupleAt<AnyRun::kIndex>(totals_.runs).numbers[i],
            NumberOfKey<ReplicatedTable<T, Op>, AnyRun>{target.table(), target.key, i});
    }
  }

  NumberTotals<RunsOf<T, Op>> totals_;
};

/// For a functor of the user's.
template <class T, class Op>
class ThreadTotal<T, Op, false> {
 public:
  VOTIVE_DEVICE explicit ThreadTotal(const Reduction<T, Op>& target)
      : total_(target.table().identity()) {}

  VOTIVE_DEVICE void add(const Reduction<T, Op>& target, const T& value) {
    Op op = target.table().op();
    detail::applyStep(total_, value, op);
  }

  VOTIVE_DEVICE void commit(const Reduction<T, Op>& target) {
    detail::mergeIntoFirstLane(total_, [&](const T& other) { add(target, other); });
    if (laneIndex() == 0) target.view.add(target.key, total_);
  }

 private:
  T total_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
