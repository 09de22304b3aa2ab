// combineByKey under one of Votive's operations by sort and segmented reduction. It serves wide
// rows, where the sort is cheap beside the data, and tables whose scratch would cost more than
// their items.
//
// The rows' numbers are sorted by key and cut into chunks. A thread goes down a few columns of one
// chunk, and keeps the totals of each run of equal keys to itself. Where totals are rounded once, a
// run that crosses the end of a chunk is gathered in scratch, in the slots of the chunk in which it
// starts.
#pragma once

#include <votive/detail/combine_by_key/column_total.cuh>
#include <votive/detail/combine_by_key/number_items.cuh>
#include <votive/detail/combine_by_key/scatter.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct SortedChunks {
  /// The rows that a thread loads at once. A chunk is a multiple of it.
  static constexpr unsigned kBatch = 8;

  const unsigned* keys;
  const unsigned* rows;  ///< kNoItem for a key outside the table
  unsigned count;
  unsigned length;  ///< of a chunk

  VOTIVE_HOST_DEVICE unsigned chunks() const { return (count + length - 1) / length; }

  /// Whether the run at the start of `chunk` comes from the one before.
  VOTIVE_DEVICE bool continuesInto(unsigned chunk) const {
    return chunk != 0 && chunk < chunks() && keys[(chunk * length) - 1] == keys[chunk * length];
  }

  /// The chunk in which such a run starts.
  VOTIVE_DEVICE unsigned originOf(unsigned chunk) const {
    const unsigned key = keys[chunk * length];
    unsigned origin = chunk - 1;
    const auto reaches = [&](unsigned step) {
      return step <= origin && keys[((origin - step + 1) * length) - 1] == key;
    };
    unsigned step = 1;
    for (; reaches(step); step *= 2) origin -= step;
    while ((step /= 2) != 0) origin -= reaches(step) ? step : 0;
    return origin;
  }
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// For a `T` that is one number, or one pair. Each thread has `Columns` of them.
template <class T, class Op, unsigned Columns, class Source>
__global__ void __launch_bounds__(kSortedThreads)
    reduceSortedRows(Source source, SortedChunks sorted, Destination<T> out,
                     EncodedTable<T, Op> crossing) {
  using Only = RunOfValue<RunAt<RunsOf<T, Op>, 0>, 0>;
  using Code = EncodingOf<Only>;
  constexpr unsigned kBatch = SortedChunks::kBatch;
  const typename Only::Operation op{};

  const unsigned groups = source.width() / Columns;
  const std::size_t thread = (std::size_t{blockIdx.x} * kSortedThreads) + threadIdx.x;
  if (thread / groups >= sorted.chunks()) return;
  const auto chunk = static_cast<unsigned>(thread / groups);
  const unsigned column = static_cast<unsigned>(thread % groups) * Columns;
  const unsigned begin = chunk * sorted.length;
  const unsigned end = minOf(begin + sorted.length, sorted.count);

  using Total = ColumnTotal<T, typename Only::Operation>;
  typename Total::Spill spills[Columns];
  Total totals[Columns];
  VOTIVE_UNROLL(Columns)
  for (unsigned i = 0; i < Columns; ++i) totals[i].attach(spills[i]);

  unsigned runKey = sorted.keys[begin];
  [[maybe_unused]] bool fromBefore = kRoundsOnce<T, Op> && sorted.continuesInto(chunk);
  const auto commit = [&]([[maybe_unused]] bool goesOn) {
    T* const elements = out.data + (runKey * out.pitch) + column;
    if constexpr (!kRoundsOnce<T, Op>) {
      T values[Columns];
      VOTIVE_UNROLL(Columns)
      for (unsigned i = 0; i < Columns; ++i) values[i] = Code::decode(op, totals[i].word());
      detail::mergeNumbers<typename Only::Operation, Columns>(elements, values);
    } else if (fromBefore || goesOn) {
      const std::size_t slot =
          (std::size_t{fromBefore ? sorted.originOf(chunk) : chunk} * source.width()) + column;
      VOTIVE_UNROLL(Columns)
      for (unsigned i = 0; i < Columns; ++i) totals[i].moveTo(crossing, Only{}, slot + i);
    } else {
      T values[Columns];
      VOTIVE_UNROLL(Columns)
      for (unsigned i = 0; i < Columns; ++i) values[i] = elements[i];
      VOTIVE_UNROLL(Columns)
      for (unsigned i = 0; i < Columns; ++i) totals[i].finish(op, values[i]);
      VOTIVE_UNROLL(Columns)
      for (unsigned i = 0; i < Columns; ++i) elements[i] = values[i];
    }
    VOTIVE_UNROLL(Columns)
    for (auto& total : totals) total.clear();
    fromBefore = false;
  };

  VOTIVE_UNROLL(1)
  for (unsigned first = begin; first < end; first += kBatch) {
    // The arrays are padded to whole batches.
    const auto keys = *reinterpret_cast<const Bits<4 * kBatch>*>(sorted.keys + first);
    auto rows = *reinterpret_cast<const Bits<4 * kBatch>*>(sorted.rows + first);
    decltype(source.template loadColumns<Columns>(0, 0)) values[kBatch];
    VOTIVE_UNROLL(kBatch)
    for (unsigned i = 0; i < kBatch; ++i) {
      if (first + i >= end) rows.units[i] = kNoItem;
      values[i] = source.template loadColumns<Columns>(rows.units[i] != kNoItem ? rows.units[i] : 0,
                                                       column);
    }
    VOTIVE_UNROLL(kBatch)
    for (unsigned i = 0; i < kBatch; ++i) {
      if (first + i < end && keys.units[i] != runKey) {
        commit(false);
        runKey = keys.units[i];
      }
      if (rows.units[i] == kNoItem) continue;
      VOTIVE_UNROLL(Columns)
      for (unsigned j = 0; j < Columns; ++j)
        totals[j].add(Code::encode(op, detail::widenedTo<T>(values[i][j])));
    }
  }
  commit(kRoundsOnce<T, Op> && sorted.continuesInto(chunk + 1));
}

template <class T, class Op>
__global__ void __launch_bounds__(kSortedThreads)
    commitCrossingRuns(SortedChunks sorted, Destination<T> out, EncodedTable<T, Op> crossing) {
  const std::size_t slot = (std::size_t{blockIdx.x} * kSortedThreads) + threadIdx.x;
  const auto chunk = static_cast<unsigned>(slot / out.width);
  if (!sorted.continuesInto(chunk + 1)) return;
  const unsigned key = sorted.keys[(chunk + 1) * sorted.length];
  if (chunk != 0 && sorted.keys[(chunk * sorted.length) - 1] == key) return;
  ReplicatedTable<T, Op>(SlotMap(crossing.size()), crossing)
      .combineInto(out.data[(key * out.pitch) + (slot % out.width)], slot);
}

/// Whether `reduceSorted` can take these types, and would ever be chosen for them.
template <class T, class Op, class Source>
inline constexpr bool kMaySort =
    kIsOneRun<T, Op> && stl::is_same_v<T, typename RunAt<RunsOf<T, Op>, 0>::Number> &&
    !RunsOf<T, Op>::kAnyFixed && (Source::kRows || kRoundsOnce<T, Op>);

/// The elements that the runs which cross chunks may take. The sort has the rest of the scratch.
template <class T, class Op>
std::size_t mostCrossing(const ScatterLimits& limits) {
  return elementsPerPass<T, Op>(limits) / 3;
}

template <class T, class Op, class Source>
bool sortingPays(const Source& source, const Destination<T>& out, const ScatterLimits& limits) {
  if (source.count > limits.mostSorted || source.range.size > std::size_t{1} << 32) return false;
  const bool wide = source.width() >= (RunsOf<T, Op>::kAnyExact ? 16 : 48) &&
                    source.size() >= limits.fewestSorted;
  if constexpr (kRoundsOnce<T, Op>) {
    const bool sparse = out.size / 16 > detail::maxOf(source.size(), limits.alwaysCached / 8) ||
                        out.size > elementsPerPass<T, Op>(limits);
    return (wide || sparse) && source.width() <= mostCrossing<T, Op>(limits);
  } else {
    return wide && source.count >= source.range.size / 2;  // else few keys repeat
  }
}

template <class T, class Op, unsigned Columns, class Source>
void sortAndReduce(const Source& source, Destination<T> out, const Op& op,
                   const ScatterLimits& limits, cudaStream_t stream) {
  const auto count = static_cast<unsigned>(source.count);
  const auto threadsFor = [&](std::size_t threads) {
    return LaunchConfig(ceilDiv(threads, kSortedThreads), kSortedThreads, 0, stream);
  };

  // Long chunks commit seldom, but the GPU needs enough threads.
  const std::size_t groups = source.width() / Columns;
  std::size_t length = minOf(maxOf(count * groups >> 18, 1), 128);
  if constexpr (kRoundsOnce<T, Op>)
    length =
        detail::maxOf(length, detail::ceilDiv(count, mostCrossing<T, Op>(limits) / source.width()));
  length = roundUp(length, SortedChunks::kBatch);
  const std::size_t crossingSlots =
      kRoundsOnce<T, Op> ? ceilDiv(count, length) * source.width() : 0;

  const std::size_t bytes = EncodedTable<T, Op>::bytesFor(crossingSlots);
  const Scratch<char> memory(kCombineByKey, bytes, stream);
  const EncodedTable<T, Op> crossing(memory.data(), crossingSlots, op);
  const PairSorter<unsigned> sorter(kCombineByKey,
                                    static_cast<unsigned>(roundUp(count, SortedChunks::kBatch)),
                                    detail::keyBitsOf(source.range.size), stream);

  votive::launch(threadsFor(count), numberItems<decltype(source.keys)>, source.keys, count,
                 source.range, SortedPass{0, 0, source.range.size}, sorter.input());
  const auto pairs = sorter.sort(count);
  const SortedChunks sorted{pairs.keys, pairs.values, count, static_cast<unsigned>(length)};

  if constexpr (kRoundsOnce<T, Op>) zeroOnStream(kCombineByKey, memory.data(), bytes, stream);
  votive::launch(threadsFor(sorted.chunks() * groups), reduceSortedRows<T, Op, Columns, Source>,
                 source, sorted, out, crossing);
  if constexpr (kRoundsOnce<T, Op>)
    votive::launch(threadsFor(crossingSlots), commitCrossingRuns<T, Op>, sorted, out, crossing);
}

/// Four columns to a thread where the rows allow vector loads.
template <class T, class Op, class Source>
void reduceSorted(const Source& source, Destination<T> out, const Op& op,
                  const ScatterLimits& limits, cudaStream_t stream) {
  if constexpr (Source::kRows && sizeof(T) <= 4 && !kIsPair<T>) {
    const std::size_t start = reinterpret_cast<std::size_t>(source.values) / sizeof(*source.values);
    if ((start | source.pitch | source.width()) % 4 == 0)
      return detail::sortAndReduce<T, Op, 4>(source, out, op, limits, stream);
  }
  detail::sortAndReduce<T, Op, 1>(source, out, op, limits, stream);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
