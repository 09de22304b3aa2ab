// A table in which a key may have several slots. Its total is the merge of them all.
#pragma once

#include <votive/detail/accumulate/encoded_table.cuh>
#include <votive/detail/accumulate/opaque_table.cuh>
#include <votive/detail/accumulate/slot_map.cuh>
#include <votive/detail/group/neighbours.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Adjacent lanes that read one key's slots together. Their `count` is a power of two, and if it is
/// more than one, the whole warp takes part.
struct Readers {
  unsigned rank = 0;
  unsigned count = 1;

  /// Leaves each with the merge of all their totals.
  template <class Total, class Merge>
  VOTIVE_DEVICE void share(Total& total, Merge merge) const {
    VOTIVE_UNROLL(1)
    for (unsigned distance = 1; distance < count; distance *= 2) {
      merge(total, detail::shuffle(total, laneIndex() ^ distance));
    }
  }
};

template <class T, class Op>
class ReplicatedTable {
  static constexpr bool kKnown = kIsKnown<Op>;

  /// Some chip needs them for such elements.
  static constexpr std::size_t kLockBytes = isAtomicSize(sizeof(T), 8) ? 0 : sizeof(Mutex<>);

 public:
  using Slots = stl::conditional_t<kKnown, EncodedTable<T, Op>, OpaqueTable<T, Op>>;

  VOTIVE_HOST_DEVICE static constexpr std::size_t slotBytes() {
    if constexpr (kKnown) {
      return Slots::kSlotBytes;
    } else {
      return sizeof(T) + kLockBytes;
    }
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(std::size_t keys) {
    const std::size_t count = SlotMap(keys, slotBytes(), nullptr).slotCount();
    if constexpr (kKnown) {
      return SlotMap::kTagBytes + Slots::bytesFor(count);
    } else {
      return SlotMap::kTagBytes + elementBytes(count) + (count * kLockBytes);
    }
  }

  /// Over `bytesFor(keys)` of memory, whose tags come first.
  VOTIVE_HOST_DEVICE static ReplicatedTable over(void* memory, std::size_t keys, const Op& op,
                                                 [[maybe_unused]] const T& identity) {
    const SlotMap map(keys, slotBytes(), static_cast<unsigned*>(memory));
    char* const start = static_cast<char*>(memory) + SlotMap::kTagBytes;
    const std::size_t count = map.slotCount();
    if constexpr (kKnown) {
      return {map, Slots(start, count, op)};
    } else {
      const Span<Mutex<>> locks(reinterpret_cast<Mutex<>*>(start + elementBytes(count)),
                                kLockBytes != 0 ? count : 0);
      return {map, Slots({reinterpret_cast<T*>(start), count}, op, identity, locks)};
    }
  }

  VOTIVE_HOST_DEVICE ReplicatedTable(const SlotMap& map, const Slots& store)
      : map_(map), store_(store) {}

  VOTIVE_HOST_DEVICE const SlotMap& map() const { return map_; }
  VOTIVE_HOST_DEVICE const Slots& store() const { return store_; }
  VOTIVE_HOST_DEVICE const Op& op() const { return store_.op(); }

  VOTIVE_DEVICE const void* addressOf(std::size_t key) const { return store_.addressOf(key); }

  VOTIVE_DEVICE void add(std::size_t key, const T& value) const {
    struct Here {};
    if constexpr (kKnown && !needsState<T, Op>()) {
      const auto lanes = Neighbours::find<Here>(addressOf(key));
      EncodedOf<T, Op> encoded(op(), value);
      if (lanes.aggregate(encoded, typename EncodedOf<T, Op>::Merge{})) {
        store_.merge(map_.slotFor(key, lanes.repeatsTwice()), encoded);
      }
    } else {
      store_.add(
          map_.slotFor(key, map_.hasHotKeys() &&
                                Neighbours::find<Here>(static_cast<unsigned>(key)).repeatsTwice()),
          value);
    }
  }

  template <class Value>
  VOTIVE_DEVICE void merge(std::size_t key, const Value& value) const {
    store_.merge(map_.slotFor(key, false), value);
  }

  template <class AnyRun>
  VOTIVE_DEVICE auto digits(AnyRun run, std::size_t key, std::size_t i) const {
    return store_.digits(run, map_.slotFor(key, false), i);
  }

  VOTIVE_DEVICE void reportOutOfRange() const { store_.reportOutOfRange(); }

  // The rest are for a time when nothing is being added.

  VOTIVE_DEVICE T identity() const {
    if constexpr (kKnown) {
      return votive::identityOf<T>(op());
    } else {
      return detail::bitCast<T>(store_.identity());
    }
  }

  /// Gives `total` number `i` of one of a key's runs.
  template <class AnyRun>
  VOTIVE_DEVICE void readInto(RunningTotalOf<AnyRun>& total, AnyRun run, std::size_t key,
                              std::size_t i, Readers readers) const {
    map_.forEachSlot(key, readers.rank, readers.count,
                     [&](std::size_t slot) { store_.readInto(total, run, slot, i); });
    readers.share(total, [](auto& own, const auto& other) { own.merge(other); });
  }

  /// `value = op(value, total of key)`. False if a FixedSum is out of range.
  VOTIVE_DEVICE bool combineInto(T& value, std::size_t key, Readers readers = {}) const {
    if constexpr (kKnown) {
      bool valid = !RunsOf<T, Op>::kAnyFixed || store_.status()->outOfRange == 0;
      const auto finish = [&](auto run, const auto& each, auto* numbers) {
        VOTIVE_UNROLL(1)
        for (std::size_t i = 0; i < decltype(run)::kCount; ++i) {
          RunningTotalOf<decltype(run)> total;
          this->readInto(total, run, key, i, readers);
          valid = total.finish(each, numbers[i]) && valid;
        }
      };
      detail::forEachRun(op(), finish, value);
      return valid;
    } else {
      using Raw = typename Slots::Raw;
      Op functor = op();
      const auto merge = [&](Raw& total, Raw other) {
        if (detail::sameBits(other, store_.identity())) return;
        total = detail::mergedBits(total, detail::bitCast<T>(other), functor);
      };
      Raw total = store_.identity();
      map_.forEachSlot(key, readers.rank, readers.count,
                       [&](std::size_t slot) { merge(total, rawSlots()[slot]); });
      readers.share(total, merge);
      auto result = detail::bitCast<Raw>(value);
      merge(result, total);
      detail::overwrite(value, detail::bitCast<T>(result));
      return true;
    }
  }

  /// A FixedSum out of range stops the kernel.
  VOTIVE_DEVICE T checkedTotal(std::size_t key) const {
    T value = identity();
    if (!combineInto(value, key)) detail::failOutOfFixedRange(key);
    return value;
  }

  /// What zeroing the memory up to the digits leaves undone. The threads of a grid share the work.
  VOTIVE_DEVICE void reset(std::size_t thread, std::size_t threads) const {
    if constexpr (kKnown) {
      store_.clearDigits(thread, threads);
    } else {
      for (std::size_t slot = thread; slot < map_.slotCount(); slot += threads)
        rawSlots()[slot] = store_.identity();
    }
  }

 private:
  VOTIVE_HOST_DEVICE static constexpr std::size_t elementBytes(std::size_t count) {
    return roundUp(count * sizeof(T), kPartAlignment);
  }
  VOTIVE_DEVICE Bits<sizeof(T)>* rawSlots() const {
    return reinterpret_cast<Bits<sizeof(T)>*>(store_.table().data());
  }

  SlotMap map_;
  Slots store_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
