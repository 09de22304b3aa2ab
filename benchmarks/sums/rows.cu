// A row for each item, whose width combineByKey learns at run time. Its peer knows it beforehand.
#include "techniques.cuh"

namespace bench {
namespace {

template <class T, class Op>
struct CombineRows : SumTrial<T> {
  static constexpr const char* kName =
      nameFor<Op>("combineByKey", "combineByKey with ExactSum", "");
  using SumTrial<T>::SumTrial;

  void run() const {
    this->clear();
    const Load& rows = this->load;
    votive::combineByKey(
        this->keys, votive::PitchedSpan<const T, 2>(this->values.data(), {rows.width, rows.items}),
        votive::PitchedSpan<T, 2>(this->table.data(), {rows.width, rows.keys}), Op{});
  }
};

/// Its sums round at every step, and so are not checked beyond being numbers.
struct PairAtomics : SumTrial<__nv_bfloat16> {
  static constexpr const char* kName = "atomicAdd of __nv_bfloat162";

  explicit PairAtomics(Load given) : SumTrial(given) { tolerance = 1e9; }

  void run() const {
    clear();
    const auto count = static_cast<unsigned>(values.size() / 2);
    votive::launch({count / kThreads, kThreads}, addNumbers<__nv_bfloat162, 32>, keys.data(),
                   reinterpret_cast<const __nv_bfloat162*>(values.data()), count,
                   reinterpret_cast<__nv_bfloat162*>(table.data()));
  }
};

}  // namespace

void addRowBenchmarks() {
  using Floats = CombineRows<float, votive::Sum>;
  constexpr unsigned kRows = 1U << 22;
  for (const Law law : {Law::uniform, Law::zipf}) {
    for (const unsigned keys : {64U, 4096U, 1U << 16, 1U << 20}) {
      const double target = law == Law::zipf ? 3 : keys == 64 ? 2 : 1;
      compare<Floats>("rows of 64", {keys, law, 64, kRows}, BestOf<AtomicAdd<float, 64>>{}, target);
      compare<Floats>("rows of 3", {keys, law, 3, kItems}, BestOf<AtomicAdd<float, 3>>{});
      compare<Floats>("rows of 768", {keys, law, 768, kRows / 16}, BestOf<AtomicAdd<float, 768>>{});
      compare<CombineRows<__nv_bfloat16, votive::Sum>>(
          "rows of 64 bfloat16", {keys, law, 64, kRows}, BestOf<PairAtomics>{});
      compare<CombineRows<float, votive::ExactSum>>("exact rows of 64",
                                                    {keys, law, 64, kRows, Spread::binades},
                                                    BestOf<AtomicAdd<float, 64>>{});
    }
  }
}

}  // namespace bench
