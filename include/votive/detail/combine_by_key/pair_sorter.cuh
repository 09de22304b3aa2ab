// A stable sort of 32-bit keys with 32-bit values: CUB's on a GPU, the standard library's in the
// simulator.
#pragma once

#include <votive/detail/dispatch/cub_call.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/dispatch/scratch.cuh>

#if defined(VOTIVE_SIMULATOR)
#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>
#else
#include <votive/detail/util/hide_macros.cuh>
// CUB does not bear a macro named min or max. GCC takes an empty member of it for uninitialised.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <cub/device/device_radix_sort.cuh>
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

#include <votive/detail/util/restore_macros.cuh>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// A template, so that only a program which sorts compiles the sort.
template <class Word>
class PairSorter {
 public:
  struct Pairs {
    Word* keys;
    Word* values;
  };

  /// For up to `capacity` pairs, whose keys have up to `bits` bits.
  PairSorter(const char* call, unsigned capacity, int bits, cudaStream_t stream)
      : call_(call),
        capacity_(capacity),
        bits_(bits),
        stream_(stream),
        words_(call, std::size_t{4} * capacity, stream),
        workBytes_(measureWork()),
        work_(call, workBytes_, stream) {}

  /// Where the pairs go before a sort.
  Pairs input() const { return {words_.data(), words_.data() + capacity_}; }

  /// Returns where they are after it.
  Pairs sort(unsigned count) const {
    std::size_t bytes = workBytes_;
    return bits_ == 0 ? input() : run(work_.data(), bytes, count);
  }

 private:
  std::size_t measureWork() const {
    std::size_t bytes = 0;
    run(nullptr, bytes, static_cast<unsigned>(capacity_));
    return bytes;
  }

  /// Without `work`, only says how many `bytes` of it are needed.
  Pairs run(void* work, [[maybe_unused]] std::size_t& bytes, unsigned count) const {
    const Pairs pairs = input();
#if defined(VOTIVE_SIMULATOR)
    std::vector<std::pair<Word, Word>> sorted(work != nullptr ? count : 0);
    for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = {pairs.keys[i], pairs.values[i]};
    std::stable_sort(sorted.begin(), sorted.end(),
                     [](auto a, auto b) { return a.first < b.first; });
    for (std::size_t i = 0; i < sorted.size(); ++i)
      std::tie(pairs.keys[i], pairs.values[i]) = sorted[i];
    return pairs;
#else
    cub::DoubleBuffer<Word> keys(pairs.keys, pairs.keys + (2 * capacity_));
    cub::DoubleBuffer<Word> values(pairs.values, pairs.values + (2 * capacity_));
    detail::callCub(call_, stream_, [&](cudaStream_t stream) {
      return cub::DeviceRadixSort::SortPairs(work, bytes, keys, values, count, 0, bits_, stream);
    });
    return {keys.Current(), values.Current()};
#endif
  }

  const char* call_;
  std::size_t capacity_;
  int bits_;
  cudaStream_t stream_;
  Scratch<Word> words_;
  std::size_t workBytes_;
  Scratch<char> work_;
};

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
