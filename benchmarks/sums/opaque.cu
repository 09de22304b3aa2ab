// combineByKey with a functor that Votive cannot see into, at the sizes where its algorithm
// changes.
#include "techniques.cuh"

namespace bench {
namespace {

template <unsigned Width, bool Held = false>
struct OpaqueCombine : SumTrial<float> {
  static constexpr const char* kName = Held ? "combineByKey in 99 KiB" : "combineByKey";
  using SumTrial::SumTrial;

  struct alignas(Width == 3 ? 4 : 4 * Width) Floats {
    float at[Width];
  };

  struct Add {
    __device__ Floats operator()(Floats a, Floats b) const {
      for (unsigned i = 0; i < Width; ++i) a.at[i] += b.at[i];
      return a;
    }
  };

  void run() const {
    clear();
    votive::CombineOptions options;
    if (Held) options.sharedBytes = kSmallSharedBytes;
    votive::combineByKey(
        keys, votive::Span(reinterpret_cast<const Floats*>(values.data()), load.items),
        votive::Span(reinterpret_cast<Floats*>(table.data()), load.keys), Add{}, {}, options);
  }
};

template <unsigned Width, bool Held = false>
void addCase(unsigned keys, Law law) {
  compare<OpaqueCombine<Width, Held>>("functor on " + std::to_string(4 * Width) + " bytes",
                                      {keys, law, Width}, BestOf<AtomicAdd<float, Width>>{});
}

}  // namespace

void addOpaqueBenchmarks() {
  for (const Law law : {Law::uniform, Law::lateHot}) addCase<2>(1U << 24, law);
  for (const unsigned keys : {8192U, 12289U, 13700U, 14500U, 20000U}) addCase<3>(keys, Law::zipf);
  for (const Law law : {Law::uniform, Law::sorted}) addCase<2>(16384, law);
  for (const Law law : {Law::uniform, Law::zipf}) {
    for (const unsigned keys : {4096U, 1U << 20}) {
      addCase<3>(keys, law);
      addCase<3, true>(keys, law);
    }
  }
}

}  // namespace bench
