// Floating-point sums whose bits do not depend on the order of the items.
#pragma once

#include <votive/atomic/operations.cuh>
#include <votive/detail/core/strides.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The true sum of floating-point items, rounded once, to nearest and ties to even. So it is the
/// same for any order, grid, chip and backend. It goes wherever Sum does, except into an
/// Accumulator or BlockAtomics, which have no room for its 80 bytes a float.
///
///     votive::ScatterTable<float, votive::ExactSum> sums(keyCount);
///
/// A total is infinite only if the true sum rounds to that, or an item was infinite. A NaN, or both
/// infinities, give NaN, always with the same bits. A sum of zero is +0.
///
/// In combineByKey and combineInto, what the table holds counts as one more item, so two calls
/// round twice. An element that is NaN keeps its bits, as does a zero whose items add up to zero.
struct ExactSum {
  template <class T>
  VOTIVE_HOST_DEVICE T operator()(const T& a, const detail::NonDeduced<T>& b) const {
    return detail::applyKnown(*this, a, b);
  }
};

/// Rounds each item to a multiple of a quantum, and adds those as 64-bit integers. It is as
/// reproducible as ExactSum, in 8 bytes a number, but items and totals must stay below 2^62 quanta.
/// So must the sum of any of a key's items, and a NaN is out of range.
///
/// Calls that read the totals wait for the stream, and throw Error if the range was left. In a CUDA
/// graph they cannot wait, so the kernel stops instead. What your table holds counts as one more
/// item, but it stays as it is if the other items add up to zero.
///
///     votive::ScatterTable<float, votive::FixedSum> sums(keyCount, votive::FixedSum(0x1p-30));
class FixedSum {
 public:
  /// Throws std::invalid_argument, or stops the kernel, unless `quantum` is from 2^-900 to 2^900. A
  /// power of two adds no rounding of its own.
  VOTIVE_HOST_DEVICE explicit FixedSum(double quantum) : quantum_(quantum), inverse_(1 / quantum) {
    const bool valid = quantum >= 0x1p-900 && quantum <= 0x1p900;
    if (!valid) {
      detail::refuseShape("a FixedSum's quantum must be a positive number from 2^-900 to 2^900",
                          {"least exponent", -900}, {"greatest", 900});
    }
  }

  VOTIVE_HOST_DEVICE double quantum() const { return quantum_; }
  VOTIVE_HOST_DEVICE double quantaPerUnit() const { return inverse_; }

  template <class T>
  VOTIVE_HOST_DEVICE T operator()(const T& a, const detail::NonDeduced<T>& b) const {
    return detail::applyKnown(*this, a, b);
  }

 private:
  double quantum_;
  double inverse_;
};

VOTIVE_END_NAMESPACE
