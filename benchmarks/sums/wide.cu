// Several floats for each item, which a kernel makes in registers.
#include "techniques.cuh"

namespace bench {
namespace {

template <unsigned Width>
using Floats = votive::Array<float, Width>;

template <unsigned Width, class Sink>
__global__ void __launch_bounds__(kThreads) addWide(const unsigned* keys, Sink sink) {
  constexpr Load kWhole{};
  for (unsigned item = (blockIdx.x * kThreads) + threadIdx.x; item < kItems;
       item += gridDim.x * kThreads) {
    Floats<Width> value;
    for (unsigned i = 0; i < Width; ++i) value[i] = kWhole.valueOf<float>((item * Width) + i);
    sink.add(__ldcs(keys + item), value);
  }
}

template <unsigned Width>
struct FieldSink {
  float* table;

  __device__ void add(unsigned key, const Floats<Width>& value) const {
    float* const element = table + (key * Width);
#if __CUDA_ARCH__ >= 900
    if constexpr (Width % 4 == 0) {
      for (unsigned i = 0; i < Width; i += 4) {
        atomicAdd(reinterpret_cast<float4*>(element + i),
                  float4{value[i], value[i + 1], value[i + 2], value[i + 3]});
      }
    } else
#endif
    {
      for (unsigned i = 0; i < Width; ++i) atomicAdd(element + i, value[i]);
    }
  }
};

template <unsigned Width>
struct FieldAtomics : SumTrial<float> {
  static constexpr const char* kName =
      Width % 4 == 0 ? "atomicAdd of float4" : "atomicAdd per field";
  using SumTrial::SumTrial;

  void run() const {
    clear();
    votive::launch(fullGrid(), addWide<Width, FieldSink<Width>>, keys.data(),
                   FieldSink<Width>{table.data()});
  }
};

template <unsigned Width>
votive::Span<Floats<Width>> asElements(const votive::DeviceArray<float>& floats) {
  return {reinterpret_cast<Floats<Width>*>(floats.data()), floats.size() / Width};
}

template <unsigned Width>
struct WideAccumulator : SumTrial<float> {
  static constexpr const char* kName = "Accumulator";
  using SumTrial::SumTrial;

  void run() const {
    clear();
    using Sums = votive::Accumulator<Floats<Width>, votive::Sum>;
    votive::launch(fullGrid(), addWide<Width, Sums>, keys.data(),
                   Sums(asElements<Width>(table), {}));
  }
};

template <unsigned Width>
struct WideCombine : SumTrial<float> {
  static constexpr const char* kName = "combineByKey";
  using SumTrial::SumTrial;

  void run() const {
    votive::combineByKey(keys, asElements<Width>(values), asElements<Width>(table), votive::Sum{});
  }
};

template <unsigned Width>
void addWidth() {
  const std::string work = std::to_string(Width) + " floats";
  for (const unsigned keys : {1U, 64U, 4096U, 1U << 20}) {
    compare<WideAccumulator<Width>>(work, {keys, Law::uniform, Width},
                                    BestOf<FieldAtomics<Width>>{}, keys == 1 ? 8 : 0.95);
    if (keys == 1) continue;
    compare<WideAccumulator<Width>>(work, {keys, Law::byWarp, Width}, BestOf<FieldAtomics<Width>>{},
                                    Width == 9 ? 4 : 0.95);
  }
}

}  // namespace

void addWideBenchmarks() {
  addWidth<4>();
  addWidth<9>();
  addWidth<12>();
  for (const unsigned items : {1000U, 10000U, 300000U}) {
    for (const unsigned keys : {64U, 4096U, 1U << 20}) {
      compareFewItems<WideCombine<9>, AtomicAdd<float, 9>>(
          std::to_string(items) + " items of 9 floats", {keys, Law::uniform, 9, items});
    }
  }
}

}  // namespace bench
