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
  std::size_t alwaysCached = 1 << 21;

  std::size_t fewestSorted = 1 << 24;  ///< of the values in wide rows
  std::size_t mostSorted = 1 << 24;    ///< of the keys in one sort
};

#ifndef X_FLIGHT
#define X_FLIGHT 8
#endif
#ifndef X_BLOCKS
#define X_BLOCKS 1
#endif
#ifndef X_PREFETCH
#define X_PREFETCH 1
#endif
#ifndef X_TAGGED
#define X_TAGGED 64
#endif

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr unsigned kDirectThreads = 256;
inline constexpr unsigned kScatterThreads = 1024;

/// How many values a thread loads before it uses the first, to cover the latency of memory.
template <class T>
inline constexpr unsigned kValuesInFlight = sizeof(T) <= 4    ? X_FLIGHT
                                            : sizeof(T) <= 16 ? 4
                                            : sizeof(T) <= 32 ? 2
                                                              : 1;

/// Adds a loaded item to `target`, which holds the elements of one pass.
template <class T, bool InPasses, class Source, class Item, class Target>
VOTIVE_DEVICE void addItem(const Source& source, const Item& item, [[maybe_unused]] Pass pass,
                           const Target& target) {
  if constexpr (InPasses) {
    const std::size_t element = source.elementOf(item, pass.rejects) - pass.first;
    if (element < pass.size) target.add(element, detail::widenedTo<T>(item.value));
  } else {
    const std::size_t element = source.elementOf(item, true);
    if (element != kNoElement) target.add(element, detail::widenedTo<T>(item.value));
  }
}

/// Only a table in scratch can be smaller than the user's.
template <class T, class Op, class Table>
inline constexpr bool kInPasses = !stl::is_same_v<Table, UserTable<T, Op>>;

template <class T, class Op, class Source, class Table>
__global__ void __launch_bounds__(kDirectThreads)
    scatterDirectly(Source source, Table table, Pass pass) {
  for (std::size_t first = std::size_t{blockIdx.x} * kDirectThreads;
       first + threadIdx.x < source.size(); first += std::size_t{gridDim.x} * kDirectThreads) {
    detail::addItem<T, kInPasses<T, Op, Table>>(source, source.from(first).load(threadIdx.x), pass,
                                                table);
  }
}

template <class T, class Op, class Source, class Table>
__global__ void __launch_bounds__(kScatterThreads, X_BLOCKS)
    scatterThroughCache(Source source, Table table, Pass pass, CacheShape shape) {
  constexpr unsigned kInFlight = kValuesInFlight<T>;
  constexpr unsigned kTile = kInFlight * kScatterThreads;
  const BlockCache<T, Op, Table> cache(dynamicShared<char>(), shape, pass.size, table);

  // A flush frees the slots for keys that turn common only later.
  const unsigned tilesPerFlush = (16 * shape.count / kTile) + 1;
  unsigned tiles = 0;

  using Item = decltype(source.load(0));
  const std::size_t step = std::size_t{gridDim.x} * kTile;
  for (std::size_t first = std::size_t{blockIdx.x} * kTile; first < source.size(); first += step) {
    const Source tile = source.from(first);
    if (source.size() - first >= kTile) {
      Bits<sizeof(Item)> items[kInFlight];
      VOTIVE_UNROLL(kInFlight)
      for (unsigned i = 0; i < kInFlight; ++i)
        items[i] =
            detail::bitCast<Bits<sizeof(Item)>>(tile.load((i * kScatterThreads) + threadIdx.x));
      VOTIVE_UNROLL(kInFlight)
      for (unsigned i = 0; i < kInFlight; ++i) {
        detail::addItem<T, kInPasses<T, Op, Table>>(source, detail::bitCast<Item>(items[i]), pass,
                                                    cache);
        syncWarp();  // only for speed: a warp that had to wait may otherwise stay split
      }
    } else {
      VOTIVE_UNROLL(1)
      for (unsigned i = threadIdx.x; i < source.size() - first; i += kScatterThreads) {
        detail::addItem<T, kInPasses<T, Op, Table>>(source, tile.load(i), pass, cache);
      }
    }
    if (first + step >= source.size() || (shape.tagged && ++tiles % tilesPerFlush == 0))
      cache.flush();
  }
}

template <class T, class Op, class Source, class Table>
void scatter(const Source& source, const Table& table, Pass pass, const ScatterLimits& limits,
             cudaStream_t stream) {
  const std::size_t count = source.size();
  if (count >=
      minOf(maxOf(limits.fewestCached, 256 * minOf(pass.size, count)), limits.alwaysCached)) {
    // Loads in flight need some of the memory as L1. Beyond what a table needs, little more helps.
    using Store = typename CacheStore<T, Op>::Type;
    const std::size_t most =
        minOf(minOf(limits.sharedBytes, mostSharedBytes(kCombineByKey)), (195 << 10) / X_BLOCKS);
    const auto plan = [&](std::size_t bytes) {
      return CacheShape::plan<Store>(pass.size, static_cast<unsigned>(minOf(bytes, most)));
    };
    CacheShape shape = plan(needsState<T, Op>() ? most : X_TAGGED << 10);
    if (shape.tagged && !plan(most).tagged) shape = plan(most);
    if (shape.count != 0) {
      const std::size_t share = maxOf(kValuesInFlight<T> * kScatterThreads, shape.count);
      const std::size_t bytes = CacheShape::bytesFor<Store>(
          shape.count, shape.tagged ? sizeof(unsigned) : 0, shape.window);
      votive::launch({minOf(ceilDiv(count, share), X_BLOCKS * multiprocessors(kCombineByKey)),
                      kScatterThreads, bytes, stream},
                     scatterThroughCache<T, Op, Source, Table>, source, table, pass, shape);
      return;
    }
  }
  votive::launch({minOf(ceilDiv(count, kDirectThreads), 1 << 20), kDirectThreads, 0, stream},
                 scatterDirectly<T, Op, Source, Table>, source, table, pass);
}

/// Whether totals are kept in scratch, and rounded into the user's table once.
template <class T, class Op>
inline constexpr bool kRoundsOnce = RunsOf<T, Op>::kNeedsState || RunsOf<T, Op>::kAnyAddsFloat16;

template <class T, class Op>
std::size_t elementsPerPass(const ScatterLimits& limits) {
  return maxOf(limits.scratchBytes / EncodedTable<T, Op>::kSlotBytes, 1);
}

/// A table too large for the scratch takes several passes over the items.
template <class T, class Op, class Source>
void scatterThroughScratch(const Source& source, Destination<T> out, const Op& op,
                           const ScatterLimits& limits, cudaStream_t stream) {
  using Store = EncodedTable<T, Op>;
  const std::size_t capacity = minOf(maxOf(out.size, 1), elementsPerPass<T, Op>(limits));
  const Scratch<char> memory(kCombineByKey, Store::bytesFor(capacity), stream);
  zeroOnStream(kCombineByKey, memory.data(), Store::bytesFor(capacity), stream);
  const Store store(memory.data(), capacity, op);

  bool fresh = true;
  const auto fill = [&](std::size_t first) {
    if (!fresh)
      detail::clearTable(kCombineByKey, ReplicatedTable<T, Op>(SlotMap(capacity), store),
                         memory.data(), stream);
    const ReplicatedTable<T, Op> table(SlotMap(minOf(out.size - first, capacity)), store);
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
  for (std::size_t first = 0; first < maxOf(out.size, 1); first += capacity) {
    const auto table = fill(first);
    if (!checksFirst) detail::checkFixedRange(kCombineByKey, table, out, first, stream);
    detail::launchTotals(table, out, first, Totals::combine, nullptr, stream);
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
