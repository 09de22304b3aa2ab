// Loads, stores and atomics as steps of a simulated thread.
#pragma once

#include <cstdint>
#include <string>
#include <votive/detail/sim/engine/block.cuh>
#include <votive/detail/sim/intrinsics/block.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

/// Gives the intrinsics that make up one scoped operation its line, order and scope.
class ScopedCall {
 public:
  ScopedCall(SourceLine site, Order order, Scope scope) : site_(site) {
    const Block::Uninterrupted block;
    const bool ordered = order != Order::relaxed && mutationAt(site) == Mutation::none;
    block->thread().caller = &site_;
    block->thread().order = ordered ? order : Order::relaxed;
    block->thread().scope = scope;
  }
  ScopedCall(const ScopedCall&) = delete;
  ScopedCall& operator=(const ScopedCall&) = delete;

  ~ScopedCall() {
    const Block::Uninterrupted block(*Block::active());
    block->thread().caller = nullptr;
    block->thread().order = Order::relaxed;
  }

 private:
  SourceLine site_;
};

/// Shows ThreadSanitizer an access to `*address`, and changes nothing there.
template <class T>
void showAccess([[maybe_unused]] const T* address, [[maybe_unused]] bool writes,
                [[maybe_unused]] bool weak) {
  if constexpr (sim::kFindsRaces) {
    using Unit = typename Bits<sizeof(T)>::Unit;
    auto* const units = reinterpret_cast<volatile Unit*>(const_cast<T*>(address));
    watchMemory(true);
    for (volatile Unit* unit = units; unit != units + Bits<sizeof(T)>::kUnits; ++unit) {
      if (weak) {
        const Unit value = *unit;
        if (writes) *unit = value;
      } else if (writes) {
        __atomic_fetch_or(unit, 0, __ATOMIC_RELAXED);
      } else {
        __atomic_load_n(unit, __ATOMIC_RELAXED);
      }
    }
    watchMemory(false);
  }
}

[[noreturn, gnu::cold]] inline void failMisaligned(const Call& call, std::size_t bytes) {
  Block::current().fail("called " + describe(call) + " on an address that is not a multiple of " +
                        std::to_string(bytes));
}

/// One access to memory, from construction until `changed` or `polled`. Other threads may run just
/// before it and just after it.
template <class T>
class MemoryStep {
 public:
  VOTIVE_DETAIL_STEP MemoryStep(const Call& call, const T* address, bool weak = false)
      : thread_(block_->thread()), call_(attribute(call, thread_)), address_(address), weak_(weak) {
    if (reinterpret_cast<std::uintptr_t>(address) % sizeof(T) != 0)
      failMisaligned(call_, sizeof(T));
    block_->yield(call_);
  }

  T read() {
    if (!weak_) block_->races().read(thread_, address_);
    if (!thread_.racesOnPurpose) simulator::showAccess(address_, false, weak_);
    return *address_;
  }

  void write(const T& value) {
    *const_cast<T*>(address_) = value;
    if (!thread_.racesOnPurpose) simulator::showAccess(address_, true, weak_);
    block_->races().wrote(thread_, address_);
  }

  VOTIVE_DETAIL_STEP void changed() {
    thread_.polled = false;
    block_->launch().progress.advance();
    block_->yield(call_);
  }

  /// The access changed nothing. It repeats the one before if address and `value` are the same.
  void polled(const T& value) {
    std::uint64_t identity = 0;
    for (const auto unit : detail::bitCast<Bits<sizeof(T)>>(value).units) {
      identity = (identity + unit) * 0x9e3779b97f4a7c15U;
    }
    thread_.polled = true;
    block_->launch().progress.notePoll(thread_,
                                       identity ^ reinterpret_cast<std::uintptr_t>(address_));
    block_->yield(call_);
  }

 private:
  Block::Uninterrupted block_;
  Thread& thread_;
  Call call_;
  const T* address_;
  bool weak_;
};

template <class T>
bool identical(const T& a, const T& b) {
  return detail::sameBits(detail::bitCast<BitsOf<T>>(a), detail::bitCast<BitsOf<T>>(b));
}

template <class T>
T load(const Call& call, const T* address, bool weak = false) {
  MemoryStep step(call, address, weak);
  const T found = step.read();
  step.polled(found);
  return found;
}

template <class T>
void store(const Call& call, T* address, T value, bool weak = false) {
  MemoryStep step(call, address, weak);
  step.write(value);
  step.changed();
}

template <class T, class Op>
T readModifyWrite(const Call& call, T* address, T operand, Op op) {
  MemoryStep step(call, address);
  const T old = step.read();
  const T result = op(old, operand);
  step.write(result);
  if (simulator::identical(result, old)) {
    step.polled(operand);
  } else {
    step.changed();
  }
  return old;
}

template <class T>
T compareAndSwap(Call call, T* address, T expected, T desired) {
  const auto swap = [=](T old, T value) {
    return simulator::identical(old, expected) ? value : old;
  };
  return simulator::readModifyWrite(call, address, desired, swap);
}

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
