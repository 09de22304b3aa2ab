#pragma once

#include <votive/atomic/accumulator.cuh>
#include <votive/detail/accumulate/shared_slots.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/keys.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A cache of `Slots` partial totals in shared memory, in front of an Accumulator. A block that
/// adds to the same keys again and again then touches the table once for each.
///
///     using Cache = votive::BlockAccumulator<Mean, Merge, 256>;
///     __shared__ Cache::TempStorage storage;
///     const Cache cache(storage, means);
///     for (auto [i, active] : votive::gridStride(count))
///       if (active) cache.add(keys[i], Mean{values[i], 1});
///     cache.flush();
///
/// A table of up to `Slots` elements fits whole. With a larger one, a slot goes to the first key
/// that asks for it, and the keys that find theirs taken go straight to the table.
template <class T, class Op, std::size_t Slots>
class BlockAccumulator {
  static_assert(Slots >= 1, "A BlockAccumulator has at least one slot.");

  using Slot = typename detail::SharedSlots<T>::Slot;

 public:
  /// Place it in shared memory. It needs no initialisation, and is in use from the constructor
  /// until the last flush.
  struct TempStorage {
    Slot slots[Slots];
    unsigned locks[Slots];
    unsigned tags[Slots];
  };

  /// Every thread of the block constructs it, with the same arguments. Passes two barriers.
  VOTIVE_DEVICE BlockAccumulator(TempStorage& storage, const Accumulator<T, Op>& accumulator)
      : storage_(storage), accumulator_(accumulator) {
    while (copies_ < detail::kWarpLanes && 2 * copies_ * size() <= Slots) copies_ *= 2;
    forEachSlot([&](unsigned slot) { clear(slot); });
  }

  /// As Accumulator::add, from any code, but the table may not show it until the flush.
  template <class Key>
  VOTIVE_DEVICE void add(Key key, const T& value) const {
    if (!accumulator_.keys_.admits(key)) return;
    const std::size_t index = detail::indexOf(key);
    auto slot = static_cast<unsigned>(index);
    if (size() <= Slots) {
      slot = (slot * copies_) + (detail::laneIndex() & (copies_ - 1));
    } else if (slot = slotFor(index); !claim(slot, index)) {
      accumulator_.addAt(index, value);
      return;
    }
    Op op = accumulator_.op_;
    slots().merge(slot, value, accumulator_.identity_, op);
  }

  /// Moves the totals to the table, and leaves the cache empty for more. Every thread of the block
  /// calls. Passes two barriers.
  VOTIVE_DEVICE void flush() const {
    forEachSlot([&](unsigned slot) {
      const Slot total = storage_.slots[slot];
      if (!detail::sameBits(total, accumulator_.identity_)) {
        const std::size_t index = size() <= Slots ? slot / copies_ : storage_.tags[slot];
        accumulator_.addAt(index, detail::bitCast<T>(total));
      }
      clear(slot);
    });
  }

 private:
  // A tag is a key. Keys from here on are never cached.
  static constexpr unsigned kFree = ~0U;

  VOTIVE_DEVICE std::size_t size() const { return accumulator_.keys_.size; }
  VOTIVE_DEVICE detail::SharedSlots<T> slots() const { return {storage_.slots, storage_.locks}; }

  VOTIVE_DEVICE static unsigned slotFor(std::size_t index) {
    return detail::slotOf(detail::hashKey(static_cast<unsigned>(index)), Slots);
  }

  /// Whether the slot belongs to this key, now if not before.
  VOTIVE_DEVICE bool claim(unsigned slot, std::size_t index) const {
    if (index >= kFree) return false;
    const auto key = static_cast<unsigned>(index);
    unsigned* const tag = &storage_.tags[slot];
    unsigned owner = scoped::load<Order::relaxed, Scope::block>(tag, scoped::inShared);
    if (owner == kFree)
      owner =
          scoped::compareAndSwap<Order::relaxed, Scope::block>(tag, kFree, key, scoped::inShared);
    return owner == key || owner == kFree;
  }

  VOTIVE_DEVICE void clear(unsigned slot) const {
    slots().reset(slot, accumulator_.identity_);
    storage_.tags[slot] = kFree;
  }

  template <class Work>
  VOTIVE_DEVICE static void forEachSlot(Work work) {
    detail::collectiveBarrier();
    for (unsigned slot = detail::threadRank(); slot < Slots; slot += detail::blockThreads()) {
      work(slot);
    }
    detail::collectiveBarrier();
  }

  TempStorage& storage_;
  Accumulator<T, Op> accumulator_;

  // Slots that a small table leaves spare hold further copies of it, so that the lanes of a warp
  // collide less.
  unsigned copies_ = 1;
};

VOTIVE_END_NAMESPACE
