// combineByKey under one of Votive's operations by sort and segmented reduction. It serves wide
// rows, where the sort is cheap beside the data, and tables whose scratch would cost more than
// their items.
//
// The rows' numbers are sorted by key and cut into chunks. A thread goes down a few columns of one
// chunk, and keeps the totals of each run of equal keys to itself. Where totals are rounded once, a
// chunk also finishes a run that ends within the next batch of rows. A run that goes further is
// gathered in scratch, in the slots of the chunk in which it starts.
#pragma once

#include <votive/detail/combine_by_key/column_total.cuh>
#include <votive/detail/combine_by_key/number_items.cuh>
#include <votive/detail/combine_by_key/scatter.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct SortedChunks {
  /// The most rows that a thread loads at once. A chunk is a multiple of it.
  static constexpr unsigned kBatch = 8;

  const unsigned* keys;
  const unsigned* rows;  ///< kNoItem for a key outside the table
  unsigned count;
  unsigned length;  ///< of a chunk

  VOTIVE_HOST_DEVICE unsigned chunks() const { return (count + length - 1) / length; }

  /// Whether a run comes from the chunk before, and fills the first batch of `chunk`.
  VOTIVE_DEVICE bool continuesInto(unsigned chunk) const {
    const unsigned first = chunk * length;
    return chunk != 0 && first + kBatch <= count && keys[first - 1] == keys[first + kBatch - 1];
  }

  /// The first row of `chunk` that the chunk before does not take.
  VOTIVE_DEVICE unsigned startOf(unsigned chunk) const {
    const unsigned first = minOf(chunk * length, count);
    if (chunk == 0) return 0;
    unsigned taken = 0;
    VOTIVE_UNROLL(kBatch)
    for (unsigned i = 0; i < kBatch; ++i)
      taken += first + i < count && keys[first + i] == keys[first - 1] ? 1U : 0U;
    return first + (taken % kBatch);
  }

  /// Whether a run starts in `chunk` and continues into the next.
  VOTIVE_DEVICE bool startsCrossing(unsigned chunk) const {
    return continuesInto(chunk + 1) &&
           (chunk == 0 || keys[(chunk * length) - 1] != keys[(chunk + 1) * length]);
  }

  /// The chunk in which the run that continues into `chunk` starts.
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

template <class T, class Op>
using OnlyRunOf = RunOfValue<RunAt<RunsOf<T, Op>, 0>, 0>;

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// For a `T` that is one number, or one pair. Each thread has `Columns` of them.
template <class T, class Op, unsigned Columns, class Source>
__global__ void __launch_bounds__(kSortedThreads, kRoundsOnce<T, Op> ? 4 : 0)
    reduceSortedRows(Source source, SortedChunks sorted, Destination<T> out,
                     EncodedTable<T, Op> crossing) {
  using Only = OnlyRunOf<T, Op>;
  using Code = EncodingOf<Only>;
  // Totals that are rounded once load the table's elements beside the rows, so that a short run
  // does not wait for them. Those take half of the registers.
  constexpr bool kOnce = kRoundsOnce<T, Op>;
  constexpr unsigned kBatch = kOnce ? 4 : SortedChunks::kBatch;
  const typename Only::Operation op{};

  const unsigned groups = source.width() / Columns;
  const std::size_t thread = (std::size_t{blockIdx.x} * kSortedThreads) + threadIdx.x;
  if (thread / groups >= sorted.chunks()) return;
  const auto chunk = static_cast<unsigned>(thread / groups);
  const unsigned column = static_cast<unsigned>(thread % groups) * Columns;
  const unsigned begin = kOnce ? sorted.startOf(chunk) : chunk * sorted.length;
  const unsigned end =
      kOnce ? sorted.startOf(chunk + 1) : minOf(begin + sorted.length, sorted.count);
  if (kOnce && begin == end) return;

  using Total = ColumnTotal<T, typename Only::Operation>;
  typename Total::Spill spills[Columns];
  Total totals[Columns];
  VOTIVE_UNROLL(Columns)
  for (unsigned i = 0; i < Columns; ++i) totals[i].attach(spills[i]);

  using Elements = Bits<Columns * sizeof(T), Columns == 1 ? alignof(T) : Columns * sizeof(T)>;
  const auto elementsOf = [&](unsigned key) { return out.data + (key * out.pitch) + column; };
  const auto loadElements = [&](unsigned key) {
    return kOnce ? *reinterpret_cast<const Elements*>(elementsOf(key)) : Elements{};
  };

  unsigned runKey = sorted.keys[begin];
  [[maybe_unused]] Elements runElements = loadElements(runKey);
  [[maybe_unused]] bool fromBefore = kOnce && sorted.continuesInto(chunk);
  const auto commit = [&]([[maybe_unused]] bool goesOn) {
    if constexpr (!kOnce) {
      T values[Columns];
      VOTIVE_UNROLL(Columns)
      for (unsigned i = 0; i < Columns; ++i) values[i] = Code::decode(op, totals[i].word());
      detail::mergeNumbers<typename Only::Operation, Columns>(elementsOf(runKey), values);
    } else if (fromBefore || goesOn) {
      const std::size_t slot =
          (std::size_t{fromBefore ? sorted.originOf(chunk) : chunk} * source.width()) + column;
      VOTIVE_UNROLL(Columns)
      for (unsigned i = 0; i < Columns; ++i) totals[i].moveTo(crossing, Only{}, slot + i);
    } else {
      auto values = detail::bitCast<Array<T, Columns>>(runElements);
      VOTIVE_UNROLL(Columns)
      for (unsigned i = 0; i < Columns; ++i) totals[i].finish(op, values[i]);
      *reinterpret_cast<Elements*>(elementsOf(runKey)) = detail::bitCast<Elements>(values);
    }
    VOTIVE_UNROLL(Columns)
    for (auto& total : totals) total.clear();
    fromBefore = false;
  };

  VOTIVE_UNROLL(1)
  for (unsigned first = begin - (begin % kBatch); first < end; first += kBatch) {
    // The arrays are padded to whole batches.
    auto keys = *reinterpret_cast<const Bits<4 * kBatch>*>(sorted.keys + first);
    auto rows = *reinterpret_cast<const Bits<4 * kBatch>*>(sorted.rows + first);
    decltype(source.template loadColumns<Columns>(0, 0)) values[kBatch];
    Elements elements[kBatch] = {};
    VOTIVE_UNROLL(kBatch)
    for (unsigned i = 0; i < kBatch; ++i) {
      const unsigned before = i == 0 ? runKey : keys.units[i - 1];
      if (first + i - begin >= end - begin) {
        keys.units[i] = before;
        rows.units[i] = kNoItem;
      }
      values[i] = source.template loadColumns<Columns>(rows.units[i] != kNoItem ? rows.units[i] : 0,
                                                       column);
      if (keys.units[i] != before) elements[i] = loadElements(keys.units[i]);
    }
    VOTIVE_UNROLL(kBatch)
    for (unsigned i = 0; i < kBatch; ++i) {
      if (keys.units[i] != runKey) {
        commit(false);
        runKey = keys.units[i];
        runElements = elements[i];
      }
      if (rows.units[i] == kNoItem) continue;
      VOTIVE_UNROLL(Columns)
      for (unsigned j = 0; j < Columns; ++j)
        totals[j].add(Code::encode(op, detail::widenedTo<T>(values[i][j])));
    }
  }
  commit(kOnce && sorted.continuesInto(chunk + 1));
}

/// Where runs are short, hardly any crosses, and zeroing all digits would take far longer.
template <class T, class Op>
__global__ void __launch_bounds__(kSortedThreads)
    clearCrossingRuns(SortedChunks sorted, unsigned width, EncodedTable<T, Op> crossing) {
  const std::size_t slot = (std::size_t{blockIdx.x} * kSortedThreads) + threadIdx.x;
  if (sorted.startsCrossing(static_cast<unsigned>(slot / width)))
    crossing.digits(OnlyRunOf<T, Op>{}, slot, 0).clear();
}

template <class T, class Op>
__global__ void __launch_bounds__(kSortedThreads)
    commitCrossingRuns(SortedChunks sorted, Destination<T> out, EncodedTable<T, Op> crossing) {
  const std::size_t slot = (std::size_t{blockIdx.x} * kSortedThreads) + threadIdx.x;
  const auto chunk = static_cast<unsigned>(slot / out.width);
  if (!sorted.startsCrossing(chunk)) return;
  const unsigned key = sorted.keys[(chunk + 1) * sorted.length];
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
  const auto padded = static_cast<unsigned>(roundUp(count, SortedChunks::kBatch));
  const PairSorter<unsigned> sorter(kCombineByKey, padded, detail::keyBitsOf(source.range.size),
                                    stream);

  votive::launch(threadsFor(count), numberItems<decltype(source.keys)>, source.keys, count,
                 source.range, SortedPass{0, 0, source.range.size}, sorter.input());
  const auto pairs = sorter.sort(count);
  const SortedChunks sorted{pairs.keys, pairs.values, count, static_cast<unsigned>(length)};
  // The padding is loaded and ignored, but compute-sanitizer would report it in the user's program.
  for (unsigned* const words : {pairs.keys, pairs.values}) {
    if (padded != count)
      detail::zeroOnStream(kCombineByKey, words + count, (padded - count) * sizeof(unsigned),
                           stream);
  }

  if constexpr (kRoundsOnce<T, Op>)
    detail::zeroOnStream(kCombineByKey, memory.data(), crossing.bytesBeforeDigits(crossingSlots),
                         stream);
  if constexpr (RunsOf<T, Op>::kAnyExact) {
    votive::launch(threadsFor(crossingSlots), clearCrossingRuns<T, Op>, sorted, source.width(),
                   crossing);
  }
  votive::launch(threadsFor(sorted.chunks() * groups), reduceSortedRows<T, Op, Columns, Source>,
                 source, sorted, out, crossing);
  if constexpr (kRoundsOnce<T, Op>)
    votive::launch(threadsFor(crossingSlots), commitCrossingRuns<T, Op>, sorted, out, crossing);
}

/// Several columns to a thread where the rows allow vector loads. Four exact totals would take too
/// many registers.
template <class T, class Op, class Source>
void reduceSorted(const Source& source, Destination<T> out, const Op& op,
                  const ScatterLimits& limits, cudaStream_t stream) {
  if constexpr (Source::kRows && sizeof(T) <= 4 && !kIsPair<T>) {
    constexpr unsigned kColumns = RunsOf<T, Op>::kAnyExact ? 2 : 4;
    const std::size_t start = reinterpret_cast<std::size_t>(source.values) / sizeof(*source.values);
    const std::size_t table = (reinterpret_cast<std::size_t>(out.data) / sizeof(T)) | out.pitch;
    if ((start | source.pitch | source.width() | (kRoundsOnce<T, Op> ? table : 0)) % kColumns == 0)
      return detail::sortAndReduce<T, Op, kColumns>(source, out, op, limits, stream);
  }
  detail::sortAndReduce<T, Op, 1>(source, out, op, limits, stream);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
