// groupBy and GroupTable on 2^26 items with 64-bit keys. Every technique ends with dense arrays.
#include "peers.cuh"

namespace bench {
namespace {

template <class Work>
struct GroupBy : GroupTrial<Work> {
  static constexpr const char* kName = "groupBy";

  using GroupTrial<Work>::GroupTrial;

  void run() {
    this->result = {};
    this->result = votive::groupBy(this->keys, this->values, votive::Sum{});
  }
};

template <bool Cached, class State>
__global__ void __launch_bounds__(1024, 1)
    addToGroupTable(votive::Span<const Id> keys, const State* values,
                    votive::GroupView<Id, State, votive::Sum> table) {
  const auto addAll = [&](const auto& target) {
    for (const auto [i, active] : votive::gridStride(keys.size())) {
      if (active) target.add(__ldcs(&keys[i]), values[i]);
    }
  };
  if constexpr (Cached) {
    using Cache = votive::BlockAccumulator<State, votive::Sum, 2048, Id>;
    __shared__ typename Cache::TempStorage storage;
    const Cache cache(storage, table);
    addAll(cache);
    cache.flush();
  } else {
    addAll(table);
  }
}

template <class Work, bool Cached>
struct InKernel : GroupTrial<Work> {
  using State = typename Work::State;

  static constexpr const char* kName = Cached ? "BlockAccumulator" : "GroupTable";

  votive::GroupTable<Id, State, votive::Sum> table{this->load.dense.keys};

  using GroupTrial<Work>::GroupTrial;

  void run() {
    this->result = {};
    table.clear();
    votive::launch(fullGrid(1024), addToGroupTable<Cached, State>, this->keys, this->values.data(),
                   table.view());
    this->result = table.groups();
  }
};

template <class Work>
void addHeadline(const char* work, SparseLoad load, std::optional<double> target = {}) {
  compare<GroupBy<Work>>(work, load, BestOf<SortAndReduce<Work>>{}, target);
  compare<GroupBy<Work>>(work, load, BestOf<HandWritten<Work, 0>, HandWritten<Work, 1024>>{});
}

}  // namespace

void addBenchmarks() {
  const std::pair<unsigned, double> targets[] = {
      {64, 18}, {1024, 15}, {1U << 14, 6}, {1U << 20, 3.5}, {1U << 24, 2}};
  for (const auto& [groups, target] : targets) {
    for (const Law law : {Law::uniform, Law::zipf}) {
      const SparseLoad load{{groups, law}};
      addHeadline<Mean>("mean", load, target);
      addHeadline<Count>("sum", load);
      compare<InKernel<Mean, false>>("mean", load, BestOf<HandWritten<Mean, 0>>{});
      compare<InKernel<Mean, true>>("mean", load, BestOf<HandWritten<Mean, 1024>>{});
    }
  }

  const auto sweep = [](SparseLoad load) {
    compare<GroupBy<Mean>>("mean", load, BestOf<HandWritten<Mean, 1024>>{});
  };
  for (const unsigned groups :
       {1U,     2U,      5U,      9U,      17U,     33U,     65U,      128U,     129U,
        257U,   513U,    2049U,   3000U,   4097U,   6000U,   8193U,    12000U,   24000U,
        50000U, 100000U, 150000U, 200000U, 300000U, 600000U, 1500000U, 2500000U, 5000000U})
    sweep({{groups}});
  for (const unsigned groups : {1024U, 1U << 20}) {
    for (const Law law : {Law::sorted, Law::lateHot}) sweep({{groups, law}});
    for (const Pattern pattern : {Pattern::consecutive, Pattern::highWord, Pattern::lattice})
      sweep({{groups}, pattern});
  }
}

}  // namespace bench
