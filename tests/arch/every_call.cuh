// Every scoped operation behind one kernel, and what each must do to its cell.
#pragma once

#include <algorithm>
#include <type_traits>

#include "support/device_test.cuh"

namespace test {

using votive::Order;
using votive::Scope;
using votive::detail::bitCast;
using Op = votive::detail::Operation;

/// Holds a value of any type in its leading bytes.
struct alignas(16) Wide {
  unsigned long long low, high;
};

/// One thread's call, and its answer.
struct Call {
  Op op;
  bool returns;  // a load rather than a store, a fetch rather than a reduction
  bool made;     // false if the type or the chip has no such call
  Wide operand, expected, found;
};

#define ARITHMETIC(name, Name)                                                              \
  if (op == Op::name && returns) return answer(fetch##Name<O, S>(cell, operand, hints...)); \
  if (op == Op::name) {                                                                     \
    reduce##Name<kWrite, S>(cell, operand, hints...);                                       \
    return true;                                                                            \
  }

/// Returns whether there is such a call. `O` is relaxed, or acqRel for the strongest that fits.
template <Order O, Scope S, class T, class... Hints>
__device__ bool make(Call& call, T* cell, Hints... hints) {
  using namespace votive::scoped;
  namespace chip = votive::detail;
  [[maybe_unused]] constexpr Order kRead = O == Order::relaxed ? O : Order::acquire;
  [[maybe_unused]] constexpr Order kWrite = O == Order::relaxed ? O : Order::release;
  constexpr bool kExchanges = sizeof(T) >= 4 && sizeof(T) <= chip::kWidestAtomicBytes;

  const Op op = call.op;
  const bool returns = call.returns;
  const auto operand = bitCast<T>(call.operand);
  const auto answer = [&](T found) {
    call.found = bitCast<Wide>(found);
    return true;
  };

  if (op == Op::weak && returns) return answer(loadWeak(cell, hints...));
  if (op == Op::weak) {
    storeWeak(cell, operand, hints...);
    return true;
  }
  if constexpr (sizeof(T) <= chip::kWidestOrderedBytes) {
    if (op == Op::ordered && returns) return answer(load<kRead, S>(cell, hints...));
    if (op == Op::ordered) {
      store<kWrite, S>(cell, operand, hints...);
      return true;
    }
  }
  if constexpr (kExchanges) {
    if (op == Op::exchange && returns) return answer(exchange<O, S>(cell, operand, hints...));
  }
  if constexpr (kExchanges || (sizeof(T) == 2 && chip::kHasShortCompareAndSwap)) {
    if (op == Op::compareAndSwap && returns) {
      const auto expected = bitCast<T>(call.expected);
      if constexpr (sizeof...(Hints) > 1) {  // it takes no policy
        return answer(compareAndSwap<O, S>(cell, expected, operand, inGlobal));
      } else {
        return answer(compareAndSwap<O, S>(cell, expected, operand, hints...));
      }
    }
  }
  if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= 4) {
    ARITHMETIC(add, Add)
  }
  if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
    ARITHMETIC(min, Min)
    ARITHMETIC(max, Max)
    ARITHMETIC(bitAnd, And)
    ARITHMETIC(bitOr, Or)
    ARITHMETIC(bitXor, Xor)
  }
  if constexpr (std::is_same_v<T, unsigned>) {
    ARITHMETIC(inc, Inc)
    ARITHMETIC(dec, Dec)
  }
  return false;
}

#undef ARITHMETIC

/// Where the cells lie, and whether the calls say so.
struct Route {
  bool shared, named;
};

inline constexpr unsigned kMostCells = 64;

/// Thread `i` of the grid makes `calls[i]` on cell `i % count`. Shared cells need a single block.
template <class T>
__global__ void makeCalls(Call* calls, void* memory, unsigned count, Route route) {
  namespace cache = votive::cache;
  __shared__ T staged[kMostCells];
  T* const cells = static_cast<T*>(memory);
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (route.shared && i < count) staged[i] = cells[i];
  __syncthreads();

  Call& call = calls[i];
  T* const cell = (route.shared ? staged : cells) + (i % count);
  if (!route.named) {
    call.made = make<Order::relaxed, Scope::device>(call, cell);
  } else if (route.shared) {
    call.made = make<Order::acqRel, Scope::block>(call, cell, votive::scoped::inShared);
  } else {
    constexpr Scope kWidest = votive::detail::kHasSystemAtomics ? Scope::system : Scope::device;
    call.made = make<Order::acqRel, kWidest>(call, cell, votive::scoped::inGlobal,
                                             cache::fractionalPolicy(cache::l2EvictLast, 0.5F));
  }

  __syncthreads();
  if (route.shared && i < count) cells[i] = staged[i];
}

/// What a cell that held `before` holds after `call`.
template <class T>
Wide serially(Wide before, const Call& call) {
  const auto old = bitCast<T>(before);
  const auto operand = bitCast<T>(call.operand);
  const auto as = [](T value) { return bitCast<Wide>(value); };
  if constexpr (std::is_integral_v<T>) {
    if (call.op == Op::add) return as(static_cast<T>(before.low + call.operand.low));
    if (call.op == Op::min) return as(std::min(old, operand));
    if (call.op == Op::max) return as(std::max(old, operand));
    if (call.op == Op::bitAnd) return as(old & operand);
    if (call.op == Op::bitOr) return as(old | operand);
    if (call.op == Op::bitXor) return as(old ^ operand);
  } else if constexpr (std::is_floating_point_v<T>) {
    if (call.op == Op::add) return as(old + operand);
  }
  if constexpr (std::is_same_v<T, unsigned>) {
    if (call.op == Op::inc) return as(old >= operand ? 0 : old + 1);
    if (call.op == Op::dec) return as(old == 0 || old > operand ? operand : old - 1);
  }
  if (call.op == Op::compareAndSwap) {
    return before.low == call.expected.low && before.high == call.expected.high ? as(operand)
                                                                                : before;
  }
  return call.returns && call.op != Op::exchange ? before : as(operand);
}

}  // namespace test
