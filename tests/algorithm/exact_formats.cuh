// Holds exact sums in each floating-point format to the reference.
#pragma once

#include "support/exact_reference.cuh"
#include "support/scatter.cuh"

namespace test {

inline constexpr double kInfinite = std::numeric_limits<double>::infinity();

template <class Float, int Bits, int Most>
struct Format {
  using T = Float;

  static double unit() { return std::ldexp(1, 1 - Bits); }
  static double least() { return std::ldexp(1, 2 - Most - Bits); }
  static double greatest() { return std::ldexp(2 - unit(), Most); }

  static T from(double value) {
    if constexpr (sizeof(T) == 2) {
      return T(static_cast<float>(value));
    } else {
      return static_cast<T>(value);
    }
  }

  static double widen(T value) {
    if constexpr (sizeof(T) == 2) {
      return static_cast<float>(value);
    } else {
      return value;
    }
  }

  /// Every way must give the reference's bits, or NaN where it does.
  static void expectExact(const Items<T>& items, const std::vector<T>& start,
                          votive::LaunchConfig config = {3, {25, 3}}) {
    std::vector<ExactReference> sums(start.size());
    unsigned long long strays = 0;
    for (std::size_t key = 0; key < start.size(); ++key) sums[key].add(widen(start[key]));
    for (std::size_t i = 0; i < items.keys.size(); ++i) {
      const auto key = static_cast<std::size_t>(items.keys[i]);
      if (key < start.size()) sums[key].add(widen(items.values[i]));
      strays += key < start.size() ? 0U : 1U;
    }
    std::vector<double> expected(sums.size());
    std::transform(sums.begin(), sums.end(), expected.begin(),
                   [](const ExactReference& sum) { return sum.rounded(Bits, Most); });

    for (const Way way : kWays) {
      if (!serves<T, votive::ExactSum>(way)) continue;
      const std::vector<T> found = scatter(way, items, start, votive::ExactSum{}, strays, config);
      for (std::size_t key = 0; key < start.size(); ++key) {
        if (std::isnan(expected[key]) && std::isnan(widen(found[key]))) continue;
        ASSERT_EQ(bitsOf(widen(found[key])), bitsOf(expected[key]))
            << widen(found[key]) << " for " << expected[key] << ", way " << static_cast<int>(way)
            << ", key " << key;
      }
    }
  }

  static double rounded(const std::vector<double>& items) {
    ExactReference sum;
    for (const double item : items) sum.add(item);
    return sum.rounded(Bits, Most);
  }
};

using Floats = Format<float, 24, 127>;

template <class F>
void expectHardCases() {
  const double unit = F::unit();
  const double least = F::least();
  const double most = F::greatest();
  const double lastUnit = std::ldexp(unit, std::ilogb(most));
  const std::pair<std::vector<double>, double> cases[] = {
      {{1, unit / 2}, 1},  // a tie goes to even
      {{1 + unit, unit / 2}, 1 + (2 * unit)},
      {{-1, -unit / 2, -least}, -1 - unit},  // a far smaller item breaks it
      {{1 + unit, unit / 2, -least}, 1 + unit},
      {{2 - unit, unit / 2}, 2},                   // into the next binade
      {{least, least, least, -least}, 2 * least},  // subnormals
      {{least / unit, -least}, (least / unit) - least},
      {{most, 1, least, -most, -1}, least},  // cancellation
      {{-3, 3, -0.0}, 0},
      {{most, most, most, -most, -most}, most},  // overflows on the way, and comes back
      {{most, lastUnit / 2, -least}, most},
      {{-most, -lastUnit / 2}, -kInfinite},
      {{kInfinite, -most, kInfinite}, kInfinite},
      {{-kInfinite, most, most}, -kInfinite},
      {{kInfinite, 1, -kInfinite}, std::nan("")},
      {{1, std::nan(""), kInfinite}, std::nan("")},
  };
  Items<typename F::T> items;
  std::vector<typename F::T> start;
  for (const auto& [values, sum] : cases) {
    EXPECT_TRUE(std::isnan(sum) ? std::isnan(F::rounded(values)) : F::rounded(values) == sum)
        << start.size();
    for (std::size_t i = 1; i < values.size(); ++i)
      items.add(static_cast<int>(start.size()), F::from(values[i]));
    start.push_back(F::from(values[0]));  // what the table held is one more item
  }
  items.shuffle(1);
  F::expectExact(items, start);
}

}  // namespace test
