// A table in the user's own layout under one of Votive's operations.
//
// Like every table here, it has `add(index, value)` for any code, which aggregates within the warp
// first. `merge` is for a caller that has done so already. Lanes may hold different tables, so it
// is their `addressOf(index)` that must agree.
#pragma once

#include <votive/atomic/struct_of_arrays.cuh>
#include <votive/detail/accumulate/encoding.cuh>
#include <votive/detail/group/neighbours.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// What an element of the table `T` is, and how the table is passed.
template <class T>
struct TableTraits {
  using Value = T;
  using Table = Span<T>;
};

template <class T>
struct TableTraits<StructOfArrays<T>> {
  using Value = T;
  using Table = StructOfArrays<T>;
};

template <class T>
inline constexpr bool kIsStructOfArrays = !stl::is_same_v<typename TableTraits<T>::Value, T>;

template <class T, class Op>
class UserTable {
 public:
  using Value = typename TableTraits<T>::Value;
  using Table = typename TableTraits<T>::Table;

  static constexpr std::size_t kParts = kIsStructOfArrays<T> ? partCount<Value>() : 1;

  struct Element {
    void* parts[kParts];
  };

  UserTable() = default;
  VOTIVE_HOST_DEVICE explicit UserTable(Table table) : table_(table) { requireRoom<Value, Op>(); }

  VOTIVE_HOST_DEVICE Table table() const { return table_; }
  VOTIVE_HOST_DEVICE static Op op() { return {}; }

  VOTIVE_DEVICE Element addressOf(std::size_t index) const {
    if constexpr (kIsStructOfArrays<T>) {
      Element element{};
      detail::forEachIndex<kParts>([&](auto part) {
        constexpr std::size_t kPart = decltype(part)::value;
        element.parts[kPart] = table_.template array<kPart>().data() + index;
      });
      return element;
    } else {
      return {{table_.data() + index}};
    }
  }

  /// For one number, the aggregation is many times the code of the atomic. So a kernel that adds at
  /// many places gets one copy of it. The call costs nothing beside the atomic.
  VOTIVE_DEVICE void add(std::size_t index, const Value& value) const {
    if constexpr (isNumber<Value>()) {
      addOutOfLine(addressOf(index), value);
    } else {
      addTo(addressOf(index), value);
    }
  }

  VOTIVE_DEVICE void merge(std::size_t index, const EncodedOf<Value, Op>& value) const {
    mergeInto(addressOf(index), value.template decode<Value>(op()));
  }

 private:
  VOTIVE_DEVICE static void addTo(const Element& element, Value value) {
    struct Here {};
    if (Neighbours::find<Here>(element).aggregate(value, op())) mergeInto(element, value);
  }

  VOTIVE_DETAIL_OUT_OF_LINE static void addOutOfLine(Element element, Value value) {
    addTo(element, value);
  }

  VOTIVE_DEVICE static void mergeInto(const Element& element, const Value& value) {
    const Op whole = op();
    if constexpr (kIsStructOfArrays<T>) {
      detail::forEachIndex<kParts>([&](auto part) {
        constexpr std::size_t kPart = decltype(part)::value;
        detail::mergeInHardware(detail::operationAt<Value, kPart>(whole),
                                *static_cast<PartType<Value, kPart>*>(element.parts[kPart]),
                                detail::partAt<kPart>(value));
      });
    } else {
      detail::mergeInHardware(whole, *static_cast<Value*>(element.parts[0]), value);
    }
  }

  Table table_;
};

}  // namespace detail
VOTIVE_END_NAMESPACE
