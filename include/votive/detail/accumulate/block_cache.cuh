// Privatization: a block's partial totals in shared memory, in front of a table in global memory.
//
// A small table fits whole. With a larger one, a slot goes to the first key that asks for it, which
// is mostly a common one, and keys that find theirs taken go straight to the table.
#pragma once

#include <votive/detail/accumulate/shared_values.cuh>
#include <votive/detail/accumulate/shared_words.cuh>
#include <votive/detail/group/neighbours.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class T, class Op, bool Known = kIsKnown<Op>>
struct CacheStore {
  using Type = SharedValues<T>;
};

template <class T, class Op>
struct CacheStore<T, Op, true> {
  using Type = SharedWords<T, Op>;
};

/// Every thread of the block constructs it and calls `flush`. Each of those passes two barriers.
template <class T, class Op, class Table>
class BlockCache {
 public:
  using Store = typename CacheStore<T, Op>::Type;

  VOTIVE_DEVICE BlockCache(void* memory, const CacheShape& shape, std::size_t keys,
                           const Table& table)
      : memory_(static_cast<char*>(memory)),
        shape_(shape),
        keys_(static_cast<unsigned>(keys)),
        copy_(ownCopy(shape)),
        table_(table) {
    collectiveBarrier();
    store().reset(table_);
    for (unsigned slot = threadRank(); shape_.tagged && slot < shape_.count; slot += blockThreads())
      tags()[slot] = 0;
    collectiveBarrier();
  }

  /// A caller that has seen no lanes share keys may spare the search for them.
  VOTIVE_DEVICE void add(std::size_t index, const T& value,
                         [[maybe_unused]] bool mayRepeat = true) const {
    if constexpr (kIsKnown<Op>) {
      EncodedOf<T, Op> item(table_.op(), value);
      if constexpr (!RunsOf<T, Op>::kNeedsState) {
        struct Here {};
        if (mayRepeat && aggregates() &&
            !Neighbours::find<Here>(table_.addressOf(index))
                 .aggregate(item, typename EncodedOf<T, Op>::Merge{}))
          return;
      }
      merge(index, item);
    } else {
      merge(index, value);
    }
  }

  /// Warp aggregation pays for what may miss the cache, and for floats that share a slot, since
  /// shared memory adds those by compare-and-swap.
  VOTIVE_DEVICE bool aggregates() const {
    return !RunsOf<T, Op>::kNeedsState &&
           (shape_.tagged || (RunsOf<T, Op>::kAnyAddsFloats && shape_.copies < 8));
  }

  VOTIVE_DEVICE void flush() const {
    collectiveBarrier();
    for (unsigned i = threadRank(); i < (shape_.tagged ? shape_.count : keys_);
         i += blockThreads()) {
      const unsigned above = shape_.tagged ? tags()[i] : i + 1;
      if (above == 0) continue;
      if (shape_.tagged) tags()[i] = 0;
      store().drain(i * shape_.copies, shape_.copies, table_, above - 1);
    }
    collectiveBarrier();
  }

 private:
  VOTIVE_DEVICE Store store() const { return {memory_, shape_}; }

  /// By way of a shuffle, or the compiler would save a register and read threadIdx for each item.
  VOTIVE_DEVICE static unsigned ownCopy(const CacheShape& shape) {
    return (warpUniform(threadRank() - laneIndex()) + laneIndex()) & (shape.copies - 1);
  }

  /// A tag is a key plus one. They follow the slots.
  VOTIVE_DEVICE unsigned* tags() const {
    return reinterpret_cast<unsigned*>(memory_ + CacheShape::bytesFor<Store>(shape_.count, 0));
  }

  template <class Item>
  VOTIVE_DEVICE void merge(std::size_t index, const Item& item) const {
    const auto key = static_cast<unsigned>(index);
    unsigned slot = (key * shape_.copies) + copy_;
    if (shape_.tagged) {
      slot = shape_.slotFor(key);
      if (index >= ~0U || !detail::claimTag(tags() + slot, key + 1)) {
        table_.merge(index, item);
        return;
      }
    }
    store().merge(slot, item, table_, index);
  }

  char* memory_;
  CacheShape shape_;
  unsigned keys_;  // of a table that fits
  unsigned copy_;
  Table table_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
