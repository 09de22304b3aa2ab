// Estimates the number of distinct keys by HyperLogLog, in one pass over the keys.
#pragma once

#include <vector>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/dispatch/scratch.cuh>
#include <votive/detail/hash/key_slots.cuh>
#include <votive/runtime/launch.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// The standard error is 1.04 over the root of this: 2.3%.
inline constexpr unsigned kSketchRegisters = 2048;
inline constexpr unsigned kSketchThreads = 512;
inline constexpr unsigned kSketchInFlight = 4;

/// Each register keeps the most leading zeros among its keys' hashes, plus one.
template <class Key, class Items>
__global__ void __launch_bounds__(kSketchThreads) sketchKeys(Items items, unsigned* sketch) {
  [[maybe_unused]] const NotWaiting adding{};
  __shared__ unsigned ranks[kSketchRegisters];
  for (unsigned i = threadIdx.x; i < kSketchRegisters; i += kSketchThreads) ranks[i] = 0;
  syncBlock();
  for (std::size_t first = gridRank(); first < items.count;
       first += kSketchInFlight * gridThreads()) {
    Bits<sizeof(Key)> keys[kSketchInFlight];
    VOTIVE_UNROLL(kSketchInFlight)
    for (unsigned i = 0; i < kSketchInFlight; ++i) {
      keys[i] = detail::bitCast<Bits<sizeof(Key)>>(
          items.keyAt(detail::minOf(first + (i * gridThreads()), items.count - 1)));
    }
    VOTIVE_UNROLL(kSketchInFlight)
    for (const auto& bits : keys) {
      const HashedKey<Key> key(detail::bitCast<Key>(bits), 1);
      const unsigned rank = 32 - detail::highestBit(key.high());
      unsigned* const most = ranks + (key.low() % kSketchRegisters);
      if (rank > scoped::load<Order::relaxed, Scope::block>(most, scoped::inShared))
        scoped::reduceMax<Order::relaxed, Scope::block>(most, rank, scoped::inShared);
    }
  }
  syncBlock();
  for (unsigned i = threadIdx.x; i < kSketchRegisters; i += kSketchThreads)
    scoped::reduceMax<Order::relaxed>(sketch + i, ranks[i], scoped::inGlobal);
}

/// Waits for the stream. Below 5,000 keys the estimate is too high, by at most 1,500.
template <class Key, class Items>
std::size_t estimateGroups(const char* call, const Items& items, cudaStream_t stream) {
  std::vector<unsigned> ranks(kSketchRegisters);
  const Scratch<unsigned> sketch(call, ranks.size(), stream);
  detail::zeroOnStream(call, sketch.data(), ranks.size() * sizeof(unsigned), stream);
  const std::size_t blocks = detail::minOf(
      detail::ceilDiv(items.count, kSketchInFlight * kSketchThreads), 4 * multiprocessors(call));
  votive::launch({blocks, kSketchThreads, 0, stream}, sketchKeys<Key, Items>, items, sketch.data());
  detail::copyOnStream(call, ranks.data(), sketch.data(), ranks.size() * sizeof(unsigned), stream);
  detail::waitForStream(call, stream);

  double sum = 0;
  for (const unsigned rank : ranks) sum += 1 / static_cast<double>(1ULL << rank);
  constexpr double kBias = 0.7213;
  return static_cast<std::size_t>(kBias * kSketchRegisters * kSketchRegisters / sum);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
