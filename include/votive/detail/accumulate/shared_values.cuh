// The slots of a BlockCache for a functor of the user's: whole values, each with a lock.
#pragma once

#include <votive/detail/accumulate/cache_shape.cuh>
#include <votive/detail/accumulate/shared_slots.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T>
class SharedValues {
  using Slot = typename SharedSlots<T>::Slot;

 public:
  static constexpr unsigned kLeastWindow = 1;
  static constexpr unsigned kMostWindow = 1;
  static constexpr unsigned kMostCopies = kWarpLanes;
  static constexpr unsigned kGranule = 1;
  static constexpr unsigned kHeaderBytes = 0;
  static constexpr std::size_t kAlignment = maxOf(alignof(Slot), sizeof(unsigned));

  VOTIVE_HOST_DEVICE static constexpr unsigned slotBytes(unsigned /*window*/) {
    return sizeof(T) + sizeof(unsigned);
  }

  VOTIVE_DEVICE SharedValues(char* memory, const CacheShape& shape)
      : store_{reinterpret_cast<Slot*>(memory),
               reinterpret_cast<unsigned*>(memory + roundUp(shape.count * sizeof(T), 4))},
        count_(shape.count) {}

  template <class Table>
  VOTIVE_DEVICE void reset(const Table& table) const {
    for (unsigned slot = threadRank(); slot < count_; slot += blockThreads())
      store_.reset(slot, table.store().identity());
  }

  template <class Table>
  VOTIVE_DEVICE void merge(unsigned slot, const T& value, const Table& table,
                           std::size_t /*index*/) const {
    auto op = table.op();
    store_.merge(slot, value, table.store().identity(), op);
  }

  template <class Table>
  VOTIVE_DEVICE void drain(unsigned first, unsigned copies, const Table& table,
                           std::size_t index) const {
    auto op = table.op();
    const Slot identity = table.store().identity();
    Slot total = identity;
    for (unsigned copy = 0; copy < copies; ++copy) {
      const unsigned slot = first + ((copy + threadRank()) & (copies - 1));
      const Slot part = store_.slots[slot];
      if (detail::sameBits(part, identity)) continue;
      total = detail::sameBits(total, identity)
                  ? part
                  : detail::mergedBits(total, detail::bitCast<T>(part), op);
      store_.reset(slot, identity);
    }
    if (!detail::sameBits(total, identity)) table.merge(index, detail::bitCast<T>(total));
  }

 private:
  SharedSlots<T> store_;
  unsigned count_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
