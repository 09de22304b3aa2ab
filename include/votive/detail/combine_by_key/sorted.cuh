// combineByKey without atomics: sorts the items' numbers by key, then combines each run of equal
// keys. Which values meet in which order depends on the keys alone, so every run gives the same
// bits. (cub::DeviceReduce::ReduceByKey does not promise that.)
#pragma once

#include <votive/detail/combine_by_key/number_items.cuh>
#include <votive/detail/combine_by_key/params.cuh>
#include <votive/detail/dispatch/scratch.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// The sorted items that one thread combines.
inline constexpr unsigned kItemsPerThread = 8;

/// A pass takes this many items and elements at most, which bounds the scratch and lets both be
/// counted in 32 bits.
struct SortedLimits {
  std::size_t items = std::size_t{1} << 24;
  std::size_t elements = std::size_t{1} << 32;
};

/// Sorted keys, each with the number of an item or else with a partial total.
template <class T>
struct SortedRuns {
  unsigned count;
  unsigned* keys;
  const unsigned* items;
  Bits<sizeof(T)>* totals;
};

/// Each thread combines a stretch of `in`. Only one thread sees a run end, so that one commits its
/// part of it. The part at the end of a stretch goes to `out`, for another round.
template <class Keys, class Values, class T, class Op>
__global__ void __launch_bounds__(kSortedThreads)
    combineRuns(ReduceByKeyParams<Keys, Values, T, Op> job, SortedPass pass, SortedRuns<T> in,
                SortedRuns<T> out) {
  constexpr unsigned kInFlight = ReduceByKeyParams<Keys, Values, T, Op>::kInFlight;
  const unsigned stretch = (blockIdx.x * kSortedThreads) + threadIdx.x;
  if (stretch >= out.count) return;
  const unsigned end = detail::minOf((stretch + 1) * kItemsPerThread, in.count);
  const auto valueAt = [&](unsigned place) {
    if (in.items == nullptr) return in.totals[place];
    const unsigned item = in.items[place];
    return item != kNoItem ? job.valueAt(pass.firstItem + item) : job.identity;
  };

  unsigned runKey = in.keys[stretch * kItemsPerThread];
  auto run = job.identity;
  VOTIVE_UNROLL(1)
  for (unsigned first = stretch * kItemsPerThread; first < end; first += kInFlight) {
    decltype(run) values[kInFlight];
    VOTIVE_UNROLL(4)
    for (unsigned i = 0; i < kInFlight; ++i) values[i] = valueAt(minOf(first + i, end - 1));
    VOTIVE_UNROLL(4)
    for (unsigned i = 0; i < kInFlight; ++i) {
      if (first + i >= end) break;
      const unsigned key = in.keys[first + i];
      if (key != runKey) job.commit(pass.firstElement + runKey, run);
      run = key == runKey ? job.merged(run, values[i]) : values[i];
      runKey = key;
    }
  }

  if (out.count == 1) {
    job.commit(pass.firstElement + runKey, run);
  } else {
    out.keys[stretch] = runKey;
    out.totals[stretch] = run;
  }
}

/// For a table that is not empty.
template <class Keys, class Values, class T, class Op>
void combineSorted(const ReduceByKeyParams<Keys, Values, T, Op>& job, cudaStream_t stream,
                   SortedLimits limits = {}) {
  const auto capacity = static_cast<unsigned>(detail::minOf(job.count, limits.items));
  const PairSorter<unsigned> sorter(
      kCombineByKey, capacity, detail::keyBitsOf(detail::minOf(job.range.size, limits.elements)),
      stream);

  // The rounds write to two buffers in turn, the first of which takes the first round's output.
  const std::size_t firstRound = ceilDiv(capacity, kItemsPerThread);
  const std::size_t carried = firstRound + ceilDiv(firstRound, kItemsPerThread);
  const Scratch<unsigned> keys(kCombineByKey, carried, stream);
  const Scratch<Bits<sizeof(T)>> totals(kCombineByKey, carried, stream);

  const auto threadsFor = [&](unsigned count) {
    return LaunchConfig(ceilDiv(count, kSortedThreads), kSortedThreads, 0, stream);
  };
  const auto runPass = [&](SortedPass pass) {
    const auto count = static_cast<unsigned>(detail::minOf(job.count - pass.firstItem, capacity));
    votive::launch(threadsFor(count), numberItems<Keys>, job.keys, count, job.range, pass,
                   sorter.input());
    const auto sorted = sorter.sort(count);

    SortedRuns<T> in{count, sorted.keys, sorted.values, nullptr};
    std::size_t offset = 0;
    do {
      const SortedRuns<T> out{static_cast<unsigned>(detail::ceilDiv(in.count, kItemsPerThread)),
                              keys.data() + offset, nullptr, totals.data() + offset};
      votive::launch(threadsFor(out.count), combineRuns<Keys, Values, T, Op>, job, pass, in, out);
      in = out;
      offset = firstRound - offset;
    } while (in.count > 1);
  };
  for (std::size_t element = 0; element < job.range.size; element += limits.elements) {
    for (std::size_t item = 0; item < job.count; item += capacity) {
      runPass({item, element, limits.elements});
    }
  }
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
