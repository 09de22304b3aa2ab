#pragma once

#include <votive/atomic/accumulator.cuh>
#include <votive/atomic/group_view.cuh>
#include <votive/atomic/scatter_view.cuh>
#include <votive/detail/accumulate/any_table.cuh>
#include <votive/detail/accumulate/block_cache.cuh>
#include <votive/detail/accumulate/flush_check.cuh>

VOTIVE_BEGIN_NAMESPACE

/// In place of a BlockAccumulator's number of slots: its memory is sized at run time.
inline constexpr std::size_t kDynamicSlots = ~std::size_t{0};

/// A cache of partial totals in shared memory, in front of an Accumulator or a table's view:
/// privatization. A block that adds to the same keys again and again then touches the table once
/// for each.
///
///     using Cache = votive::BlockAccumulator<float, votive::Sum, 256>;
///     __shared__ Cache::TempStorage storage;
///     const Cache cache(storage, table);
///     for (auto [i, active] : votive::gridStride(count))
///       if (active) cache.add(keys[i], values[i]);
///     cache.flush();
///
/// A table of up to `Slots` elements fits whole. With a larger one, a slot goes to the first key
/// that asks for it, and the keys that find theirs taken go straight to the table.
///
/// In front of a GroupView, `GroupKey` is the type of its keys. For a struct of arrays, `T` is the
/// StructOfArrays.
template <class T, class Op, std::size_t Slots = kDynamicSlots, class GroupKey = void>
class BlockAccumulator {
  static_assert(Slots >= 1, "A BlockAccumulator has at least one slot.");

 public:
  using value_type = typename detail::TableTraits<T>::Value;

 private:
  using Cache = detail::BlockCache<value_type, Op, detail::AnyTable<T, Op>>;
  using Store = typename Cache::Store;

  static constexpr bool kDynamic = Slots == kDynamicSlots;
  static constexpr bool kHashed = !detail::stl::is_void_v<GroupKey>;

 public:
  /// Place it in shared memory. It needs no initialisation, and is in use from the constructor
  /// until the last flush.
  struct alignas(Store::kAlignment) TempStorage {
    unsigned char
        bytes[detail::CacheShape::bytesFor<Store>(kDynamic ? 1 : Slots, sizeof(unsigned))];
  };

  /// The shared memory in which a table of `keyCount` elements fits whole, without tags. More is
  /// used for up to 128 copies of it, on which threads collide less.
  VOTIVE_HOST_DEVICE static constexpr std::size_t bytesFor(std::size_t keyCount) {
    return detail::CacheShape::bytesFor<Store>(detail::maxOf(keyCount, 1), 0);
  }

  /// Every thread of the block constructs it, with the same arguments. Passes two barriers.
  VOTIVE_DEVICE BlockAccumulator(TempStorage& storage, const Accumulator<T, Op>& accumulator)
      : BlockAccumulator(fixed(storage), sizeof(storage), accumulator) {}

  template <class View,
            class = detail::stl::enable_if_t<detail::stl::is_same_v<View, ScatterView<T, Op>>>>
  VOTIVE_DEVICE BlockAccumulator(TempStorage& storage, const View& view)
      : BlockAccumulator(fixed(storage), sizeof(storage), view) {}

  template <class Key>
  VOTIVE_DEVICE BlockAccumulator(TempStorage& storage, const GroupView<Key, T, Op>& view)
      : BlockAccumulator(fixed(storage), sizeof(storage), view) {}

  /// The same over `bytes` of shared memory that is aligned to 16 bytes, for any kind of view.
  /// If not even a few slots fit, it stops the kernel.
  ///
  ///     const votive::BlockAccumulator<float, votive::Sum> cache(shared, bytes, table);
  template <class View>
  VOTIVE_DEVICE BlockAccumulator(void* shared, std::size_t bytes, const View& view)
      : keys_(detail::ViewAccess::keys(view)),
        cache_(shared, checkedShape(shared, bytes, keys_.size), keys_.size,
               detail::asAnyTable<T, Op>(detail::ViewAccess::table(view))) {}

  template <class Key>
  VOTIVE_DEVICE BlockAccumulator(void* shared, std::size_t bytes, const GroupView<Key, T, Op>& view)
      : keys_(groupsOf(view)),
        cache_(shared, checkedShape(shared, bytes, keys_.keys.count()), keys_.keys.count(),
               detail::asAnyTable<T, Op>(detail::ViewAccess::table(view).totals)) {}

  /// As the view's `add`, from any code, but the table may not show it until the flush.
  template <class Key, bool Dense = !kHashed, class = detail::stl::enable_if_t<Dense>>
  VOTIVE_DEVICE void add(Key key, const value_type& value) const {
    [[maybe_unused]] const detail::NotWaiting adding{};
    unflushed_.noteAdd();
    if (keys_.admits(key)) cache_.add(detail::indexOf(key), value);
  }

  /// The same in front of a GroupView. The key enters the table at once, or is refused.
  template <bool Hashed = kHashed, class Key = detail::stl::enable_if_t<Hashed, GroupKey>>
  VOTIVE_DEVICE bool add(const detail::NonDeduced<Key>& key, const value_type& value) const {
    [[maybe_unused]] const detail::NotWaiting adding{};
    unflushed_.noteAdd();
    const unsigned slot = keys_.insert(key);
    if (slot != detail::kNoSlot) cache_.add(slot, value);
    return slot != detail::kNoSlot;
  }

  /// Moves the totals to the table, and leaves the cache empty for more. Every thread of the block
  /// calls. Passes two barriers. With VOTIVE_CHECKS, an add that no flush follows is reported.
  VOTIVE_DEVICE void flush() const {
    cache_.flush();
    unflushed_.noteFlush();
  }

 private:
  VOTIVE_DEVICE static void* fixed(TempStorage& storage) {
    static_assert(!kDynamic,
                  "Give this BlockAccumulator its number of slots, or shared memory and its size.");
    return storage.bytes;
  }

  template <class Key>
  VOTIVE_DEVICE static const auto& groupsOf(const GroupView<Key, T, Op>& view) {
    static_assert(detail::stl::is_same_v<Key, GroupKey>,
                  "In front of a GroupView, name the type of its keys: "
                  "BlockAccumulator<T, Op, Slots, Key>.");
    return detail::ViewAccess::table(view).groups;
  }

  VOTIVE_DEVICE static detail::CacheShape checkedShape(const void* shared, std::size_t bytes,
                                                       std::size_t keyCount) {
    constexpr std::size_t kMostBytes = 1 << 24;
    const auto shape = detail::CacheShape::plan<Store>(keyCount, static_cast<unsigned>(bytes));
    if (((shape.tagged && shape.count == 0) || bytes > kMostBytes ||
         reinterpret_cast<std::size_t>(shared) % Store::kAlignment != 0)) {
      detail::failInAnyBuild(
          "a BlockAccumulator's shared memory is misaligned, or its size is out of range",
          {"bytes", bytes}, {"least", sizeof(TempStorage)});
    }
    return shape;
  }

  detail::stl::conditional_t<kHashed, detail::GroupIndex<GroupKey>, detail::KeyRange> keys_;
  Cache cache_;
  detail::FlushCheck<> unflushed_;
};

VOTIVE_END_NAMESPACE
