// combineByKey under one of Votive's operations, by the hardware's atomics: behind a cache in
// shared memory if the items are many, and else straight into the table.
#pragma once

#include <votive/core/dynamic_shared.cuh>
#include <votive/detail/accumulate/block_cache.cuh>
#include <votive/detail/accumulate/user_table.cuh>
#include <votive/detail/combine_by_key/sources.cuh>
#include <votive/detail/scatter_table/totals.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The elements of the table that one pass over the items serves.
struct Pass {
  std::size_t first;
  std::size_t size;
  bool rejects;  ///< only one pass deals with keys outside the table
};

/// What the choice of an algorithm depends on. Tests lower these.
struct ScatterLimits {
  std::size_t sharedBytes = ~std::size_t{0};
  std::size_t scratchBytes = std::size_t{448} << 20;  ///< so that the pool keeps it

  /// A cache has to be cleared and flushed. That takes at least the first number of items to repay,
  /// more for a larger table, and never more than the second.
  std::size_t fewestCached = 1 << 15;
  std::size_t alwaysCached = 1 << 22;

  std::size_t fewestSorted = 1 << 24;  ///< of the values in wide rows
  std::size_t mostSorted = 1 << 24;    ///< of the keys in one sort
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr unsigned kDirectThreads = 256;
inline constexpr unsigned kScatterThreads = 1024;

/// Only a table in scratch can be smaller than the user's.
template <class T, class Op, class Table>
inline constexpr bool kInPasses = !stl::is_same_v<Table, UserTable<T, Op>>;

/// Adds one thread's items to the elements of one pass. It counts the keys outside the table by
/// itself, and reports them all at once.
template <class T, bool InPasses, class Source>
class ItemAdder {
 public:
  VOTIVE_DEVICE ItemAdder(const Source& source, Pass pass) : source_(source), pass_(pass) {}

  template <class Item, class Target, class... Hints>
  VOTIVE_DEVICE void add(const Item& item, const Target& target, Hints... hints) {
    const std::size_t element = source_.elementOf(item) - (InPasses ? pass_.first : 0);
    if (!source_.range.has(item.key)) {
      strays_ += item.column == 0 ? 1 : 0;
      if constexpr (kChecks) stray_ = static_cast<long long>(detail::keyValue(item.key));
    } else if (!InPasses || element < pass_.size) {
      target.add(element, detail::widenedTo<T>(item.value), hints...);
    }
  }

  VOTIVE_DEVICE void reportStrays() {
    if (strays_ != 0 && pass_.rejects) source_.range.reject(strays_, stray_);
    strays_ = 0;
  }

 private:
  const Source& source_;
  Pass pass_;
  unsigned strays_ = 0;
  long long stray_ = 0;
};

/// A table for lanes that are known to share few elements.
template <class T, class Op, class Table>
struct Unaggregated {
  const Table& table;

  VOTIVE_DEVICE void add(std::size_t index, const T& value) const {
    table.merge(index, EncodedOf<T, Op>(table.op(), value));
  }
};

template <class T, class Op, class Source, class Table>
__global__ void __launch_bounds__(kDirectThreads)
    scatterDirectly(Source source, Table table, Pass pass) {
  [[maybe_unused]] const NotWaiting adding{};
  ItemAdder<T, kInPasses<T, Op, Table>, Source> adder(source, pass);
  for (std::size_t item = (std::size_t{blockIdx.x} * kDirectThreads) + threadIdx.x;
       item < source.size(); item += std::size_t{gridDim.x} * kDirectThreads) {
    if constexpr (Source::kRows) {
      adder.add(source.from(item).load(0), Unaggregated<T, Op, Table>{table});
    } else {
      adder.add(source.from(item).load(0), table);
    }
  }
  adder.reportStrays();
}

template <class T, class Op, class Source>
struct CachedShape {
  /// For each multiprocessor. Atomics in shared memory take long, and only more warps hide that. A
  /// small item leaves two blocks enough registers.
  static constexpr unsigned kBlocks = sizeof(T) <= 8 && !needsState<T, Op>() ? 2 : 1;
  static constexpr unsigned kResidentBlocks = minOf(kBlocks, kResidentThreads / kScatterThreads);

  /// How many items a thread loads before it uses the first, to cover the latency of memory.
  static constexpr auto kInFlight = static_cast<unsigned>(detail::minOf(
      detail::maxOf((needsState<T, Op>() ? 64 : 32) / detail::maxOf(Source::kItemBytes, sizeof(T)),
                    1),
      8));
  static constexpr unsigned kTile = kInFlight * kScatterThreads;
};

/// Whether a warp's keys are sorted, in runs of at most 8, and go on rising up to the `later` ones.
/// No such key comes back, so a cache has nothing to save.
VOTIVE_DEVICE bool risesSteeply(unsigned key, unsigned later) {
  const unsigned other = shuffleWord(key, threadIdx.x ^ 8);
  return !anyLane(later <= key || ((threadIdx.x & 8) == 0 ? other <= key : other >= key));
}

template <class T, class Op, bool Tagged, class Source, class Table>
VOTIVE_DEVICE void addTiles(const Source& source, const Table& table, Pass pass, CacheShape shape) {
  constexpr unsigned kInFlight = CachedShape<T, Op, Source>::kInFlight;
  constexpr unsigned kTile = CachedShape<T, Op, Source>::kTile;
  ItemAdder<T, kInPasses<T, Op, Table>, Source> adder(source, pass);
  const BlockCache<T, Op, Table> cache(
      dynamicShared<char>(), {shape.count, Tagged ? 1 : shape.copies, shape.window, Tagged},
      pass.size, table);

  // A flush frees the slots for keys that turn common only later.
  const std::size_t step = std::size_t{gridDim.x} * kTile;
  const std::size_t stretch =
      Tagged ? step * ((32 * shape.count / kTile) + 1) : step << 24;  // so that strays fit 32 bits

  using Item = decltype(source.load(0));
  for (std::size_t first = std::size_t{blockIdx.x} * kTile; first < source.size();) {
    const std::size_t end = detail::minOf(first + stretch, source.size());
    for (; first + kTile <= end; first += step) {
      const Source tile = source.from(first + threadIdx.x);
      Bits<sizeof(Item)> items[kInFlight];
      VOTIVE_UNROLL(kInFlight)
      for (unsigned i = 0; i < kInFlight; ++i)
        items[i] = detail::bitCast<Bits<sizeof(Item)>>(tile.load(i * kScatterThreads));

      // Keys that repeat or rise in a warp mostly do so for a while, so one look serves the tile.
      const auto keyOf = [&](unsigned i) {
        return static_cast<unsigned>(detail::indexOf(detail::bitCast<Item>(items[i]).key));
      };
      const bool looks = !Source::kRows && cache.aggregates();
      if (Tagged && looks && detail::risesSteeply(keyOf(0), keyOf(kInFlight - 1))) {
        VOTIVE_UNROLL(kInFlight)
        for (unsigned i = 0; i < kInFlight; ++i)
          adder.add(detail::bitCast<Item>(items[i]), Unaggregated<T, Op, Table>{table});
        continue;
      }
      const bool repeats =
          looks && detail::anyLane(detail::shuffleWord(keyOf(0), threadIdx.x + 1) == keyOf(0));
      VOTIVE_UNROLL(kInFlight)
      for (unsigned i = 0; i < kInFlight; ++i) {
        adder.add(detail::bitCast<Item>(items[i]), cache, repeats);
        // Only for speed: a warp that had to wait may otherwise stay split.
        if (needsState<T, Op>() || i + 1 == kInFlight) syncWarp();
      }
    }
    if (first < end) {
      const Source tile = source.from(first);
      VOTIVE_UNROLL(1)
      for (unsigned i = threadIdx.x; i < end - first; i += kScatterThreads)
        adder.add(tile.load(i), cache);
      first += step;
    }
    adder.reportStrays();
    cache.flush();
  }
}

template <class T, class Op, class Source, class Table>
__global__ void __launch_bounds__(kScatterThreads, (CachedShape<T, Op, Source>::kResidentBlocks))
    scatterThroughCache(Source source, Table table, Pass pass, CacheShape shape) {
  [[maybe_unused]] const NotWaiting adding{};
  if (shape.tagged) {
    detail::addTiles<T, Op, true>(source, table, pass, shape);
  } else {
    detail::addTiles<T, Op, false>(source, table, pass, shape);
  }
}

/// Returns false, having done nothing, where a cache would not pay.
template <class T, class Op, class Source, class Table>
bool tryScatterThroughCache(const Source& source, const Table& table, Pass pass,
                            const ScatterLimits& limits, cudaStream_t stream) {
  using Store = typename CacheStore<T, Op>::Type;
  using Shape = CachedShape<T, Op, Source>;
  const std::size_t count = source.size();
  if (count < minOf(maxOf(limits.fewestCached, 256 * minOf(pass.size, count)), limits.alwaysCached))
    return false;

  // Loads in flight need some of the memory as L1.
  const std::size_t most =
      minOf(minOf(limits.sharedBytes, mostSharedBytes(kCombineByKey)), 194 << 10);
  const auto plan = [&](std::size_t bytes) {
    return CacheShape::plan<Store>(pass.size, static_cast<unsigned>(bytes));
  };
  std::size_t blocks = Shape::kBlocks * multiprocessors(kCombineByKey);
  CacheShape shape =
      plan(needsState<T, Op>() ? most : detail::minOf(most / Shape::kBlocks, 64 << 10));
  if (shape.tagged) shape = plan(most / Shape::kBlocks);
  if (shape.tagged && !plan(most).tagged) {
    shape = plan(most);
    blocks /= Shape::kBlocks;
  }
  if (shape.tagged) {
    if (needsState<T, Op>())
      shape = plan(minOf(most, 64 << 10));  // more would not repay its flushes
    // The numbers of a wide row reach the table together, so few atomics collide.
    if (source.width() >= kWarpLanes) return false;
    shape.count = static_cast<unsigned>(
        detail::minOf(detail::roundUp((count / blocks / 16) + 64, Store::kGranule), shape.count));
  }
  if (shape.count == 0) return false;

  const std::size_t bytes =
      CacheShape::bytesFor<Store>(shape.count, shape.tagged ? sizeof(unsigned) : 0, shape.window);
  votive::launch(
      {detail::minOf(detail::ceilDiv(count, detail::maxOf(shape.count, Shape::kTile)), blocks),
       kScatterThreads, bytes, stream},
      scatterThroughCache<T, Op, Source, Table>, source, table, pass, shape);
  return true;
}

template <class T, class Op, class Source, class Table>
void launchDirectly(const Source& source, const Table& table, Pass pass, cudaStream_t stream) {
  votive::launch({detail::minOf(detail::ceilDiv(source.size(), kDirectThreads), 1 << 20),
                  kDirectThreads, 0, stream},
                 scatterDirectly<T, Op, Source, Table>, source, table, pass);
}

/// Several numbers under one operation go faster as a row, with a lane for each.
template <class T, class Op, class Source, class Table>
constexpr bool goesAsRow() {
  if constexpr (Source::kRows || kInPasses<T, Op, Table>) {
    return false;
  } else {
    return kIsOneRun<T, Op> && RunsOf<T, Op>::kNumbers > 2 &&
           stl::is_same_v<decltype(Source::values), const T*>;
  }
}

template <class T, class Op, class Source, class Table>
void scatter(const Source& source, const Table& table, Pass pass, const ScatterLimits& limits,
             cudaStream_t stream) {
  // A wider element would not stay in a thread's registers.
  if constexpr (sizeof(T) <= 256) {
    if (detail::tryScatterThroughCache<T, Op>(source, table, pass, limits, stream)) return;
  }
  if constexpr (goesAsRow<T, Op, Source, Table>()) {
    using Only = RunAt<RunsOf<T, Op>, 0>;
    using Number = typename Only::Number;
    constexpr std::size_t kWidth = Only::kCount;
    const RowSource<decltype(source.keys), Number> rows{
        source.keys,  reinterpret_cast<const Number*>(source.values),
        source.count, source.range,
        kWidth,       kWidth,
        kWidth};
    const UserTable<Number, typename Only::Operation> numbers(
        {reinterpret_cast<Number*>(table.table().data()), pass.size * kWidth});
    detail::launchDirectly<Number, typename Only::Operation>(rows, numbers, pass, stream);
  } else {
    detail::launchDirectly<T, Op>(source, table, pass, stream);
  }
}

/// Whether totals are kept in scratch, and rounded into the user's table once.
template <class T, class Op>
inline constexpr bool kRoundsOnce = RunsOf<T, Op>::kNeedsState || RunsOf<T, Op>::kAnyAddsFloat16;

template <class T, class Op>
std::size_t elementsPerPass(const ScatterLimits& limits) {
  return detail::maxOf(limits.scratchBytes / EncodedTable<T, Op>::kSlotBytes, 1);
}

/// A table too large for the scratch takes several passes over the items.
template <class T, class Op, class Source>
void scatterThroughScratch(const Source& source, Destination<T> out, const Op& op,
                           const ScatterLimits& limits, cudaStream_t stream) {
  using Store = EncodedTable<T, Op>;
  const std::size_t capacity =
      detail::minOf(detail::maxOf(out.size, 1), elementsPerPass<T, Op>(limits));
  const Scratch<char> memory(kCombineByKey, Store::bytesFor(capacity), stream);
  detail::zeroOnStream(kCombineByKey, memory.data(), Store::bytesFor(capacity), stream);
  const Store store(memory.data(), capacity, op);

  bool fresh = true;
  const auto fill = [&](std::size_t first) {
    if (!fresh)
      detail::clearTable(kCombineByKey, ReplicatedTable<T, Op>(SlotMap(capacity), store),
                         memory.data(), stream);
    const ReplicatedTable<T, Op> table(SlotMap(detail::minOf(out.size - first, capacity)), store);
    detail::scatter<T, Op>(source, table, {first, table.map().keys(), fresh}, limits, stream);
    fresh = false;
    return table;
  };

  // No pass writes until all are known to be in range.
  const bool checksFirst = RunsOf<T, Op>::kAnyFixed && capacity < out.size;
  for (std::size_t first = 0; checksFirst && first < out.size; first += capacity) {
    detail::checkFixedRange(kCombineByKey, fill(first), out, first, stream);
  }

  // An empty table gets a pass too, which rejects all keys.
  for (std::size_t first = 0; first < detail::maxOf(out.size, 1); first += capacity) {
    const auto table = fill(first);
    if (!checksFirst) detail::checkFixedRange(kCombineByKey, table, out, first, stream);
    detail::launchTotals(table, out, first, Totals::combine, nullptr, stream);
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
