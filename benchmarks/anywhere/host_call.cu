// 2^26 items in global memory are combined by key, by one call from the host.
#include <thrust/iterator/permutation_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <votive/algorithm.cuh>

#include "contest.cuh"

namespace bench {
namespace {

constexpr unsigned kItems = 1U << 26;

template <class Work>
struct HostTrial : KeyedTrial<Work> {
  using KeyedTrial<Work>::KeyedTrial;
  votive::DeviceArray<typename Work::State> values = valuesOf<Work>(kItems);
};

template <class Work, bool Deterministic = false>
struct CombineByKey : HostTrial<Work> {
  static constexpr const char* kName = Deterministic ? "deterministic" : "combineByKey";
  using HostTrial<Work>::HostTrial;

  void run() const {
    votive::combineByKey(this->keys_, this->values, this->table_, Merge<Work>{}, {},
                         {nullptr, Deterministic});
  }
};

template <class State>
__global__ void addFields(const unsigned* keys, const State* values, State* table) {
  const unsigned item = (blockIdx.x * kThreads) + threadIdx.x;
  uint4 words[sizeof(State) / sizeof(uint4)];
  for (unsigned i = 0; i < sizeof(State) / sizeof(uint4); ++i)
    words[i] = __ldcs(reinterpret_cast<const uint4*>(values + item) + i);
  State value;
  memcpy(&value, words, sizeof(State));
  mergeFields(table[__ldcs(keys + item)], value);
}

template <class Work>
struct FieldAtomics : HostTrial<Work> {
  static constexpr const char* kName = kFieldAtomics;
  using HostTrial<Work>::HostTrial;

  void run() const {
    votive::launch({kItems / kThreads, kThreads}, addFields<typename Work::State>,
                   this->keys_.data(), this->values.data(), this->table_.data());
  }
};

__global__ void number(unsigned* numbers) {
  const unsigned item = (blockIdx.x * kThreads) + threadIdx.x;
  numbers[item] = item;
}

template <class Work, class State = typename Work::State>
__global__ void commitRuns(const unsigned* keys, const State* totals, const unsigned* runs,
                           State* table) {
  const unsigned run = (blockIdx.x * kThreads) + threadIdx.x;
  if (run < *runs) table[keys[run]] = Work::merge(table[keys[run]], totals[run]);
}

/// Sorts on as few bits as the keys have, in scratch that is allocated beforehand. With `Gather`,
/// the items' numbers go through the sort in place of their values, and are not made again each
/// run.
template <class Work, bool Gather>
class SortAndReduce : public HostTrial<Work> {
  using State = typename Work::State;
  using Payload = std::conditional_t<Gather, unsigned, State>;

 public:
  static constexpr const char* kName = Gather ? "CUB, sorting indices" : "CUB, sorting values";

  explicit SortAndReduce(Load load)
      : HostTrial<Work>(load), runKeys_(load.keys), runTotals_(load.keys) {
    while (1U << bits_ < load.keys) ++bits_;
    if (Gather) votive::launch({kItems / kThreads, kThreads}, number, numbers().data());
    std::size_t sortBytes = 0;
    std::size_t reduceBytes = 0;
    sort(nullptr, sortBytes);
    reduce(nullptr, reduceBytes);
    if (work().size() < std::max(sortBytes, reduceBytes)) {
      work() = votive::DeviceArray<char>(std::max(sortBytes, reduceBytes));
    }
  }

  void run() const {
    std::size_t bytes = work().size();
    sort(work().data(), bytes);
    reduce(work().data(), bytes);
    votive::launch({(this->load_.keys + kThreads - 1) / kThreads, kThreads}, commitRuns<Work>,
                   runKeys_.data(), runTotals_.data(), runs_.data(), this->table_.data());
  }

 private:
  template <class T, int Which>
  static const votive::DeviceArray<T>& buffer() {
    static const votive::DeviceArray<T> array(kItems);
    return array;
  }

  static const votive::DeviceArray<unsigned>& numbers() { return buffer<unsigned, 0>(); }
  static const votive::DeviceArray<unsigned>& sortedKeys() { return buffer<unsigned, 1>(); }
  static const votive::DeviceArray<Payload>& sortedPayloads() { return buffer<Payload, 2>(); }

  static votive::DeviceArray<char>& work() {
    static votive::DeviceArray<char> array;
    return array;
  }

  void sort(void* scratch, std::size_t& bytes) const {
    const Payload* payloads = nullptr;
    if constexpr (Gather) {
      payloads = numbers().data();
    } else {
      payloads = this->values.data();
    }
    check(cub::DeviceRadixSort::SortPairs(scratch, bytes, this->keys_.data(), sortedKeys().data(),
                                          payloads, sortedPayloads().data(), kItems, 0, bits_));
  }

  auto sortedValues() const {
    if constexpr (Gather) {
      return thrust::make_permutation_iterator(this->values.data(), sortedPayloads().data());
    } else {
      return sortedPayloads().data();
    }
  }

  void reduce(void* scratch, std::size_t& bytes) const {
    check(cub::DeviceReduce::ReduceByKey(scratch, bytes, sortedKeys().data(), runKeys_.data(),
                                         sortedValues(), runTotals_.data(), runs_.data(),
                                         Merge<Work>{}, kItems));
  }

  int bits_ = 1;
  votive::DeviceArray<unsigned> runKeys_;
  votive::DeviceArray<State> runTotals_;
  votive::DeviceArray<unsigned> runs_ = votive::DeviceArray<unsigned>(1);
};

template <class Work, class... Others>
void addWork(const std::string& work, std::array<double, 4> targets) {
  using Values = SortAndReduce<Work, false>;
  using Indices = SortAndReduce<Work, true>;
  forEachColumn([&](std::size_t column, unsigned keys, Law law) {
    const Load load{keys, law, kItems};
    compare<CombineByKey<Work>>(work, load, BestOf<Values, Indices, Others...>{}, targets[column]);
    compare<CombineByKey<Work>>(work, load, BestOf<Values>{});
    compare<CombineByKey<Work>>(work, load, BestOf<FieldAtomics<Work>>{});
    compare<CombineByKey<Work, true>>(work, load, BestOf<Values, Indices>{});
  });
}

}  // namespace

void addHostCallBenchmarks() {
  addWork<Mean, FieldAtomics<Mean>>("host, 16 bytes", {5, 3, 1, 0.7});
  addWork<Stats>("host, 32 bytes", {5, 3, 1.5, 1});
}

}  // namespace bench
