// The items of combineByKey under one of Votive's operations: a value for each key, or a row of
// them.
//
// A source numbers its values from 0 to `size()`, and the elements of the table from 0 to the
// destination's `size`. For rows, both count along a row first.
#pragma once

#include <votive/detail/accumulate/key_range.cuh>
#include <votive/detail/combine_by_key/inputs.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Input>
inline constexpr std::size_t kBytesRead = 0;

template <class T>
inline constexpr std::size_t kBytesRead<const T*> = sizeof(T);

template <class Key, class Value>
struct LoadedItem {
  Key key;
  unsigned column;
  Value value;
};

template <class Keys, class Values>
struct ItemSource {
  static constexpr bool kRows = false;
  static constexpr std::size_t kItemBytes = kBytesRead<Keys> + kBytesRead<Values>;

  Keys keys;
  Values values;
  std::size_t count;  ///< of keys
  KeyRange range;

  VOTIVE_HOST_DEVICE static constexpr unsigned width() { return 1; }
  VOTIVE_HOST_DEVICE std::size_t size() const { return count; }

  /// A source whose value 0 is this one's `first`.
  VOTIVE_DEVICE ItemSource from(std::size_t first) const {
    ItemSource rest = *this;
    rest.keys += first;
    rest.values += first;
    return rest;
  }

  VOTIVE_DEVICE auto load(unsigned item) const {
    auto key = detail::loadOnce(keys, item);
    auto value = detail::loadOnce(values, item);
    return LoadedItem<decltype(key), decltype(value)>{key, 0, value};
  }

  /// For an item whose key is in range.
  template <class Item>
  VOTIVE_DEVICE static std::size_t elementOf(const Item& item) {
    return detail::indexOf(item.key);
  }

  /// `Count` adjacent values of a row, which are aligned as a whole.
  template <std::size_t Count>
  VOTIVE_DEVICE auto loadColumns(std::size_t row, unsigned /*column*/) const {
    auto value = detail::loadOnce(values, row);
    return Array<decltype(value), Count>(value);
  }
};

template <class Keys, class Value>
struct RowSource {
  static constexpr bool kRows = true;
  static constexpr std::size_t kItemBytes = sizeof(unsigned) + sizeof(Value);

  /// `load` takes offsets below this.
  static constexpr unsigned kReach = 1 << 14;

  Keys keys;
  const Value* values;
  std::size_t count;  ///< of keys and rows
  KeyRange range;
  unsigned columns;
  std::size_t pitch;       ///< of the values, in values
  std::size_t tablePitch;  ///< in elements
  unsigned long long reciprocal = (1ULL << 32) / columns + 1;
  unsigned firstColumn = 0;

  VOTIVE_HOST_DEVICE unsigned width() const { return columns; }
  VOTIVE_HOST_DEVICE std::size_t size() const { return count * columns; }

  VOTIVE_DEVICE RowSource from(std::size_t first) const {
    RowSource rest = *this;
    const std::size_t row = first / columns;
    rest.keys += row;
    rest.values += row * pitch;
    rest.firstColumn = static_cast<unsigned>(first - (row * columns));
    return rest;
  }

  VOTIVE_DEVICE auto load(unsigned offset) const {
    // The reciprocal is exact for a narrow row, and a wide one ends at most once within reach.
    const unsigned place = firstColumn + offset;
    const unsigned row = columns <= kReach  ? static_cast<unsigned>(place * reciprocal >> 32)
                         : place >= columns ? 1
                                            : 0;
    const unsigned column = place - (row * columns);
    auto key = keys[row];
    return LoadedItem<decltype(key), Value>{key, column,
                                            detail::loadOnce(values, (row * pitch) + column)};
  }

  template <class Item>
  VOTIVE_DEVICE std::size_t elementOf(const Item& item) const {
    return (detail::indexOf(item.key) * tablePitch) + item.column;
  }

  template <std::size_t Count>
  VOTIVE_DEVICE Array<Value, Count> loadColumns(std::size_t row, unsigned column) const {
    using Vector = Bits<Count * sizeof(Value), Count == 1 ? alignof(Value) : Count * sizeof(Value)>;
    const auto* const vector = reinterpret_cast<const Vector*>(values + (row * pitch) + column);
    return detail::bitCast<Array<Value, Count>>(detail::loadOnce(vector, 0));
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
