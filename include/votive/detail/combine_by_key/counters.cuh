#pragma once

#include <votive/arch/scoped.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// The first of `amount` numbers that no other thread gets from this counter. One of Scope::block
/// lies in shared memory, and any other in global memory.
template <Scope S>
VOTIVE_DEVICE unsigned fetchAddCounter(unsigned& counter, unsigned amount) {
  if constexpr (S == Scope::block) {
    return scoped::fetchAdd<Order::relaxed, S>(&counter, amount, scoped::inShared);
  } else {
    return scoped::fetchAdd<Order::relaxed, S>(&counter, amount, scoped::inGlobal);
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
