// A table in the user's own layout under one of Votive's operations.
//
// Like every table here, it has `add(index, value)` for any code, which aggregates within the warp
// first. `merge` is for a caller that has done so already.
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

  UserTable() = default;
  VOTIVE_HOST_DEVICE explicit UserTable(Table table) : table_(table) {}

  VOTIVE_HOST_DEVICE Table table() const { return table_; }
  VOTIVE_HOST_DEVICE static Op op() { return {}; }

  VOTIVE_DEVICE void add(std::size_t index, Value value) const {
    // Lanes may hold different tables, so it is their addresses that must agree.
    struct Here {};
    const Element element = locate(index);
    const auto hint = static_cast<unsigned>(reinterpret_cast<std::size_t>(element.parts[0]));
    if (Neighbours::find<Here>(hint, element).aggregate(value, op())) mergeInto(element, value);
  }

  VOTIVE_DEVICE void merge(std::size_t index, const EncodedOf<Value, Op>& value) const {
    mergeInto(locate(index), value.template decode<Value>(op()));
  }

 private:
  static constexpr std::size_t kParts = kIsStructOfArrays<T> ? partCount<Value>() : 1;

  struct Element {
    void* parts[kParts];
  };

  VOTIVE_DEVICE Element locate(std::size_t index) const {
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
