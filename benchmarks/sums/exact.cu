// Sums that give the same bits on every run, beside atomicAdd, which does not.
#include "techniques.cuh"

namespace bench {

void addExactBenchmarks() {
  using votive::ExactSum;
  constexpr double kScatter[] = {12, 1.3, 0.6, 2};
  constexpr double kCombine[] = {60, 5, 0.6, 6};
  constexpr double kFixed[] = {15, 1.8, 0.9, 3};
  const Atomics<float> atomics;
  for (std::size_t i = 0; i < std::size(kHeadlines); ++i) {
    Load load = kHeadlines[i];
    load.spread = Spread::binades;
    compare<ScatterTable<float, ExactSum>>("16 binades", load, atomics, kScatter[i]);
    compare<Cached<float, ExactSum>>("16 binades", load, atomics);
    compare<CombineByKey<float, ExactSum>>("16 binades", load, atomics, kCombine[i]);
    compare<ScatterTable<float, votive::FixedSum>>("16 binades", load, atomics, kFixed[i]);

    const auto target = i == 2 ? std::optional(0.25) : std::nullopt;
    compare<ScatterTable<double, ExactSum>>("doubles", load, Atomics<double>{}, target);
    compare<CombineByKey<double, ExactSum>>("doubles", load, Atomics<double>{}, target);

    load.spread = Spread::full;
    compare<ScatterTable<float, ExactSum>>("224 binades", load, atomics);
    compare<CombineByKey<float, ExactSum>>("224 binades", load, atomics);
  }
}

}  // namespace bench
