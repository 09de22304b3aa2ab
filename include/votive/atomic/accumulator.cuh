#pragma once

#include <votive/detail/accumulate/key_range.cuh>
#include <votive/detail/accumulate/opaque_table.cuh>
#include <votive/detail/accumulate/user_table.cuh>
#include <votive/detail/core/strides.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A view of your own table in global memory, which threads add to by key from any code and any
/// block: a scatter-add. Make it on the host or in a kernel, and pass it by value.
///
///     votive::Accumulator gradients(span, votive::Sum{});
///     gradients.add(key, value);
///
/// `op` is one of Votive's operations, which go to the hardware's atomics number by number. Or it
/// is a functor of your own that is associative, commutative and pure.
///
/// While adds are under way, an element may show any part of its total, or the identity. Read the
/// table only after they are all done, as in the next kernel.
///
/// All views that add to one table at one time have the same operation, locks and identity. They
/// are all compiled for sm_90 and later, or all for earlier chips.
///
/// @tparam T  The element, or a StructOfArrays of it.
template <class T, class Op>
class Accumulator {
  static constexpr bool kKnown = detail::kIsKnown<Op>;

 public:
  using value_type = typename detail::TableTraits<T>::Value;

  /// `Span<T>`, or the StructOfArrays.
  using Table = typename detail::TableTraits<T>::Table;

  /// For Sum, Min, Max, ArgMin, ArgMax and Fields, on elements of any size. A key outside the table
  /// stops the kernel.
  template <class Given = Op>
  VOTIVE_HOST_DEVICE Accumulator(Table table, Op /*op*/)
      : table_(table), keys_{checkedSize(table), nullptr} {
    static_assert(detail::kIsKnown<Given>,
                  "With a functor of your own, pass its identity after it.");
  }

  /// The same, but `rejected` counts the keys outside the table, and they are skipped.
  template <class Counter,
            class = detail::stl::enable_if_t<
                kKnown && detail::kIsOneOf<Counter, unsigned long long*, decltype(nullptr)>>>
  VOTIVE_HOST_DEVICE Accumulator(Table table, Op /*op*/, Counter rejected)
      : table_(table), keys_{checkedSize(table), rejected} {}

  /// For a functor of your own, where `op(x, identity)` is `x`, and elements that need no locks: of
  /// 1, 2, 4 or 8 bytes, or 16 from sm_90 on, in a table that is aligned to that size. Elements of
  /// 1 or 2 bytes are swapped by the word, as an AtomicRef's are.
  VOTIVE_HOST_DEVICE Accumulator(Table table, Op op, value_type identity)
      : Accumulator(table, op, identity, {}) {
    static_assert(
        kKnown || detail::isAtomicSize(sizeof(T), 16),
        "Elements of this size need locks: use a votive::ScatterTable, which has its own, "
        "or pass a Span of zeroed votive::Mutex<> after the identity.");
  }

  /// For any elements. Where they need `locks`, key k takes number k modulo their count, so all
  /// views of one table have the same. If `rejected` is given, it counts the keys outside the
  /// table, and they are skipped.
  ///
  /// Locks that are not needed are never touched, so portable code for 16 bytes always passes them.
  /// Missing locks are a compile error, or stop the kernel where only the GPU can tell. Votive's
  /// own operations ignore the identity and the locks.
  VOTIVE_HOST_DEVICE Accumulator(Table table, Op op, value_type identity, Span<Mutex<>> locks,
                                 unsigned long long* rejected = nullptr)
      : table_(tableOver(table, op, identity, locks)), keys_{checkedSize(table), rejected} {}

  /// @cond
  template <class Pointer, class... Rest,
            class = detail::stl::enable_if_t<detail::stl::is_pointer_v<Pointer>>>
  VOTIVE_HOST_DEVICE Accumulator(const Pointer& /*table*/, Op op, const Rest&... /*rest*/)
      : Accumulator(Table{}, op, detail::bitCast<value_type>(0U), {}) {
    detail::refusePointer<detail::stl::is_pointer_v<Pointer>>();
  }
  /// @endcond

  /// `table[key] = op(table[key], value)`, for a key of any integer or enumeration type. Lanes of a
  /// warp that have equal keys may combine their values first, and touch the table once.
  template <class Key>
  VOTIVE_DEVICE void add(Key key, const value_type& value) const {
    [[maybe_unused]] const detail::NotWaiting adding{};
    if (keys_.admits(key)) table_.add(detail::indexOf(key), value);
  }

  VOTIVE_HOST_DEVICE Table table() const { return table_.table(); }

 private:
  static_assert((kKnown || detail::stl::is_trivially_copyable_v<T>) && !detail::stl::is_const_v<T>,
                "An accumulator's elements must be trivially copyable, and not const.");
  static_assert(kKnown || !detail::kIsStructOfArrays<T>,
                "A StructOfArrays goes member by member, so it takes Sum, Fields and their like, "
                "and no functor of your own.");

  friend struct detail::ViewAccess;

  using Store =
      detail::stl::conditional_t<kKnown, detail::UserTable<T, Op>, detail::OpaqueTable<T, Op>>;

  /// A negative size would admit every key.
  VOTIVE_HOST_DEVICE static std::size_t checkedSize(Table table) {
    VOTIVE_DETAIL_ON_HOST(if (table.size() > detail::kAddressableBytes) {
      detail::refuseShape("an Accumulator's table has a negative size", {"size", table.size()},
                          {"least", 0});
    })
    return table.size();
  }

  VOTIVE_HOST_DEVICE static Store tableOver(Table table, [[maybe_unused]] const Op& op,
                                            [[maybe_unused]] const value_type& identity,
                                            [[maybe_unused]] Span<Mutex<>> locks) {
    if constexpr (kKnown) {
      return Store(table);
    } else {
      return Store(table, op, identity, locks);
    }
  }

  Store table_;
  detail::KeyRange keys_;
};

/// The identity and the locks may be in braces.
template <class T, class Op>
Accumulator(Span<T>, Op, detail::NonDeduced<T>, Span<Mutex<>> = {}, unsigned long long* = nullptr)
    -> Accumulator<T, Op>;

/// The element type comes from a Span, a DeviceArray or a StructOfArrays.
template <class Range, class Op, class... Rest>
Accumulator(Range, Op, Rest...) -> Accumulator<typename Range::value_type, Op>;

template <class T, class Op, class... Rest>
Accumulator(StructOfArrays<T>, Op, Rest...) -> Accumulator<StructOfArrays<T>, Op>;

/// @cond
template <class T, class Op, class... Rest>
Accumulator(T* const&, Op, Rest...) -> Accumulator<T, Op>;
/// @endcond

VOTIVE_END_NAMESPACE
