// Reading a ReplicatedTable's totals, and emptying it, from the host.
#pragma once

#include <votive/core/grid_stride.cuh>
#include <votive/detail/accumulate/replicated_table.cuh>
#include <votive/detail/dispatch/kernel_compiler.cuh>
#include <votive/detail/dispatch/scratch.cuh>
#include <votive/runtime/launch.cuh>
#include <votive/runtime/stream.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The user's table. Of each `pitch` elements, the first `width` belong to it.
template <class T>
struct Destination {
  T* data;
  std::size_t size;
  std::size_t width = 1;
  std::size_t pitch = 1;

  VOTIVE_DEVICE bool has(std::size_t element) const {
    return width == pitch || element % pitch < width;
  }
};

/// For a table's constructor that takes a stream where another takes an identity.
template <class Other>
using IfStream = std::enable_if_t<std::is_convertible_v<const Other&, StreamRef> &&
                                  !std::is_arithmetic_v<Other>>;

[[noreturn]] inline void throwOutOfFixedRange(const char* call) {
  throwError(call, {"an item or a total of a FixedSum is NaN, or 2^62 quanta or more. Take a "
                    "larger quantum, or ExactSum"});
}

enum class Totals {
  check,    ///< writes nothing
  write,    ///< over whatever is there
  combine,  ///< with what is there
};

inline namespace VOTIVE_DETAIL_ARCHITECTURES {

inline constexpr unsigned kTotalsThreads = 256;

inline LaunchConfig threadsOver(std::size_t count, cudaStream_t stream) {
  return {minOf(maxOf(ceilDiv(count, kTotalsThreads), 1), 1 << 20), kTotalsThreads, 0, stream};
}

/// The lanes that read one key: enough that none has many copies to read in turn.
inline unsigned readersFor(const SlotMap& map) {
  return minOf(maxOf(map.copies() / 8, 1), kWarpLanes);
}

/// Calls `visit(key, readers, writes)` in whole warps. Only one lane `writes` for each key.
template <class Visit>
VOTIVE_DEVICE void forEachKey(std::size_t keys, unsigned readers, Visit visit) {
  for (const auto [thread, active] : gridStride(keys * readers)) {
    const Readers group{static_cast<unsigned>(thread) & (readers - 1), readers};
    if (active || readers > 1)
      visit(minOf(thread >> highestBit(readers), keys - 1), group, active && group.rank == 0);
  }
}

/// Key k of `table` is element `first + k`. A FixedSum out of range sets `failed`, or without that
/// stops the kernel.
template <class T, class Op>
__global__ void __launch_bounds__(kTotalsThreads)
    readTotals(ReplicatedTable<T, Op> table, unsigned readers, Destination<T> out,
               std::size_t first, Totals mode, unsigned* failed) {
  detail::forEachKey(table.map().keys(), readers, [&](std::size_t key, Readers group, bool writes) {
    writes = writes && out.has(first + key);
    const bool reads = writes && out.data != nullptr && mode != Totals::write;
    T value = reads ? out.data[first + key] : table.identity();
    const auto before = detail::bitCast<Bits<sizeof(T)>>(value);
    const bool valid = table.combineInto(value, key, group);
    if (!writes) return;
    if (!valid) {
      if (failed == nullptr) failOutOfFixedRange(first + key);
      scoped::store<Order::relaxed>(failed, 1);
    } else if (mode == Totals::write ||
               (mode == Totals::combine &&
                !detail::sameBits(before, detail::bitCast<Bits<sizeof(T)>>(value)))) {
      detail::overwrite(out.data[first + key], value);
    }
  });
}

inline constexpr unsigned kTotalsInFlight = 4;

/// The same with several loads in flight, where only hot keys have copies and no total can fail.
template <class T, class Op>
__global__ void __launch_bounds__(kTotalsThreads)
    readLoneTotals(ReplicatedTable<T, Op> table, T* out, Totals mode) {
  const std::size_t keys = table.map().keys();
  const ReplicatedTable<T, Op> lone(SlotMap(keys), table.store());
  const std::size_t start =
      (std::size_t{blockIdx.x} * kTotalsInFlight * kTotalsThreads) + threadIdx.x;
  const auto keyAt = [&](unsigned i) { return start + (i * kTotalsThreads); };

  using Raw = Bits<sizeof(T)>;
  Raw before[kTotalsInFlight];
  Raw after[kTotalsInFlight];
  const auto read = [&](const auto& from, unsigned i) {
    auto value = detail::bitCast<T>(before[i]);
    from.combineInto(value, detail::minOf(keyAt(i), keys - 1));
    after[i] = detail::bitCast<Raw>(value);
  };
  VOTIVE_UNROLL(kTotalsInFlight)
  for (unsigned i = 0; i < kTotalsInFlight; ++i) {
    const bool reads = mode == Totals::combine && keyAt(i) < keys;
    before[i] = detail::bitCast<Raw>(reads ? out[keyAt(i)] : table.identity());
    read(lone, i);
  }
  VOTIVE_UNROLL(kTotalsInFlight)
  for (unsigned i = 0; i < kTotalsInFlight; ++i) {
    if (keyAt(i) >= keys) return;
    if (table.map().isHot(keyAt(i))) read(table, i);
    if (mode == Totals::write || !detail::sameBits(before[i], after[i]))
      detail::overwrite(out[keyAt(i)], detail::bitCast<T>(after[i]));
  }
}

template <class T, class Op>
void launchTotals(const ReplicatedTable<T, Op>& table, Destination<T> out, std::size_t first,
                  Totals mode, unsigned* failed, cudaStream_t stream) {
  if constexpr (kIsKnown<Op> && !needsState<T, Op>() && sizeof(T) <= 8) {
    if (table.map().copies() == 1 && table.map().keys() != 0 && out.width == out.pitch) {
      return votive::launch({detail::ceilDiv(table.map().keys(), kTotalsInFlight * kTotalsThreads),
                             kTotalsThreads, 0, stream},
                            readLoneTotals<T, Op>, table, out.data + first, mode);
    }
  }
  const unsigned readers = detail::readersFor(table.map());
  votive::launch(detail::threadsOver(table.map().keys() * readers, stream), readTotals<T, Op>,
                 table, readers, out, first, mode, failed);
}

/// For a table with a FixedSum: waits for the stream, and throws if combining with `out` would
/// leave the range. A graph cannot wait, so there the kernel that writes the totals stops instead.
template <class T, class Op>
void checkFixedRange([[maybe_unused]] const char* call,
                     [[maybe_unused]] const ReplicatedTable<T, Op>& table,
                     [[maybe_unused]] Destination<T> out, [[maybe_unused]] std::size_t first,
                     [[maybe_unused]] cudaStream_t stream) {
  if constexpr (needsState<T, Op>()) {
    if (!RunsOf<T, Op>::kAnyFixed || isCapturing(call, stream)) return;
    const Scratch<unsigned> flag(call, 1, stream);
    zeroOnStream(call, flag.data(), sizeof(unsigned), stream);
    detail::launchTotals(table, out, first, Totals::check, flag.data(), stream);
    if (detail::readOnStream(call, flag.data(), stream) != 0) throwOutOfFixedRange(call);
  }
}

template <class T, class Op>
__global__ void __launch_bounds__(kTotalsThreads) resetTable(ReplicatedTable<T, Op> table) {
  table.reset((std::size_t{blockIdx.x} * kTotalsThreads) + threadIdx.x,
              std::size_t{gridDim.x} * kTotalsThreads);
}

template <class T, class Op>
void launchReset(const ReplicatedTable<T, Op>& table, cudaStream_t stream) {
  votive::launch(detail::threadsOver(table.map().slotCount() / 4, stream), resetTable<T, Op>,
                 table);
}

/// Empties a table that has been in use. `memory` is where it starts.
template <class T, class Op>
void clearTable(const char* call, const ReplicatedTable<T, Op>& table, void* memory,
                cudaStream_t stream) {
  const std::size_t count = table.map().slotCount();
  if constexpr (!kIsKnown<Op> || needsState<T, Op>()) detail::launchReset(table, stream);
  const char* end = static_cast<const char*>(memory) + SlotMap::kTagBytes;
  if constexpr (kIsKnown<Op>) {
    end = reinterpret_cast<const char*>(table.store().status()) +
          EncodedTable<T, Op>::bytesBeforeDigits(count);
  }
  zeroOnStream(call, memory, static_cast<std::size_t>(end - static_cast<const char*>(memory)),
               stream);
}

}  // namespace VOTIVE_DETAIL_ARCHITECTURES

}  // namespace detail
VOTIVE_END_NAMESPACE
