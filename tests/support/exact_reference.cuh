// An exact sum that shares nothing with the library's: a counter for each power of two, and the C
// library's rounding.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace test {

class ExactReference {
 public:
  void add(double value, long long times = 1) {
    if (!std::isfinite(value)) special_ += value;
    if (!std::isfinite(value) || value == 0) return;
    int exponent = 0;
    const auto significand =
        static_cast<long long>(std::ldexp(std::fabs(std::frexp(value, &exponent)), 53));
    for (int bit = 0; bit < 53; ++bit) {
      if ((significand >> bit & 1) != 0) at(exponent - 53 + bit) += value < 0 ? -times : times;
    }
  }

  /// To a format of so many significant `bits`, whose normal numbers have exponents up to `most`.
  double rounded(int bits, int most) const {
    if (special_ != 0) return special_;
    std::vector<long long> digits = counters_;
    const bool negative = !carry(digits);
    if (negative) {
      for (std::size_t i = 0; i < digits.size(); ++i) digits[i] = -counters_[i];
      carry(digits);
    }

    // The first 63 bits, and one that says whether any other is set.
    long double sum = 0;
    int top = 0;
    for (std::size_t i = digits.size(); i-- != 0;) {
      if (digits[i] == 0) continue;
      const int power = static_cast<int>(i) + kLowest;
      if (sum == 0) top = power;
      sum += std::ldexp(1.0L, std::max(power, top - 63));
      if (power <= top - 63) break;
    }
    const int unit = std::max(top, 1 - most) - (bits - 1);
    const long double nearest = std::ldexp(std::nearbyint(std::ldexp(sum, -unit)), unit);
    const double magnitude = nearest >= std::ldexp(1.0L, most + 1)
                                 ? std::numeric_limits<double>::infinity()
                                 : static_cast<double>(nearest);
    return negative ? -magnitude : magnitude;
  }

 private:
  static_assert(std::numeric_limits<long double>::digits >= 64);
  static constexpr int kLowest = -1130;

  long long& at(int power) { return counters_[static_cast<std::size_t>(power - kLowest)]; }

  /// Leaves each counter at 0 or 1. False if the sum is negative.
  static bool carry(std::vector<long long>& digits) {
    long long rest = 0;
    for (long long& digit : digits) {
      rest += digit;
      digit = rest & 1;
      rest = (rest - digit) / 2;
    }
    return rest == 0;
  }

  std::vector<long long> counters_ = std::vector<long long>(2250);
  double special_ = 0;
};

}  // namespace test
