// Takes a value apart at compile time: an aggregate into its members, an array into its elements.
#pragma once

#include <votive/core/aligned_pair.cuh>
#include <votive/core/array.cuh>
#include <votive/core/pair.cuh>
#include <votive/detail/util/floats.cuh>
#include <votive/detail/util/tuple.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::size_t kMostMembers = 16;

/// Empty braces initialise exactly one member each, an array too.
template <class T, std::size_t Count, class = void>
inline constexpr bool kTakesBraces = false;

template <std::size_t I, class First, class... Rest>
VOTIVE_HOST_DEVICE auto& argumentAt([[maybe_unused]] First& first, [[maybe_unused]] Rest&... rest) {
  if constexpr (I == 0) {
    return first;
  } else {
    return detail::argumentAt<I - 1>(rest...);
  }
}

// C++17 has no pack in a structured binding, so each number of members is spelled out.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define VOTIVE_DETAIL_LIST1(X) X(1)
#define VOTIVE_DETAIL_LIST2(X) VOTIVE_DETAIL_LIST1(X), X(2)
#define VOTIVE_DETAIL_LIST3(X) VOTIVE_DETAIL_LIST2(X), X(3)
#define VOTIVE_DETAIL_LIST4(X) VOTIVE_DETAIL_LIST3(X), X(4)
#define VOTIVE_DETAIL_LIST5(X) VOTIVE_DETAIL_LIST4(X), X(5)
#define VOTIVE_DETAIL_LIST6(X) VOTIVE_DETAIL_LIST5(X), X(6)
#define VOTIVE_DETAIL_LIST7(X) VOTIVE_DETAIL_LIST6(X), X(7)
#define VOTIVE_DETAIL_LIST8(X) VOTIVE_DETAIL_LIST7(X), X(8)
#define VOTIVE_DETAIL_LIST9(X) VOTIVE_DETAIL_LIST8(X), X(9)
#define VOTIVE_DETAIL_LIST10(X) VOTIVE_DETAIL_LIST9(X), X(10)
#define VOTIVE_DETAIL_LIST11(X) VOTIVE_DETAIL_LIST10(X), X(11)
#define VOTIVE_DETAIL_LIST12(X) VOTIVE_DETAIL_LIST11(X), X(12)
#define VOTIVE_DETAIL_LIST13(X) VOTIVE_DETAIL_LIST12(X), X(13)
#define VOTIVE_DETAIL_LIST14(X) VOTIVE_DETAIL_LIST13(X), X(14)
#define VOTIVE_DETAIL_LIST15(X) VOTIVE_DETAIL_LIST14(X), X(15)
#define VOTIVE_DETAIL_LIST16(X) VOTIVE_DETAIL_LIST15(X), X(16)
#define VOTIVE_DETAIL_BRACES(number) \
  {                                  \
  }
#define VOTIVE_DETAIL_NAME(number) member##number
#define VOTIVE_DETAIL_MEMBERS(count)                                                               \
  template <class T>                                                                               \
  inline constexpr bool kTakesBraces<                                                              \
      T, count, stl::void_t<decltype(T{VOTIVE_DETAIL_LIST##count(VOTIVE_DETAIL_BRACES)})>> = true; \
  template <std::size_t I, class T>                                                                \
  VOTIVE_HOST_DEVICE auto& memberAt(T& object, Index<count>) {                                     \
    auto& [VOTIVE_DETAIL_LIST##count(VOTIVE_DETAIL_NAME)] = object;                                \
    return detail::argumentAt<I>(VOTIVE_DETAIL_LIST##count(VOTIVE_DETAIL_NAME));                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

VOTIVE_DETAIL_MEMBERS(1)
VOTIVE_DETAIL_MEMBERS(2)
VOTIVE_DETAIL_MEMBERS(3)
VOTIVE_DETAIL_MEMBERS(4)
VOTIVE_DETAIL_MEMBERS(5)
VOTIVE_DETAIL_MEMBERS(6)
VOTIVE_DETAIL_MEMBERS(7)
VOTIVE_DETAIL_MEMBERS(8)
VOTIVE_DETAIL_MEMBERS(9)
VOTIVE_DETAIL_MEMBERS(10)
VOTIVE_DETAIL_MEMBERS(11)
VOTIVE_DETAIL_MEMBERS(12)
VOTIVE_DETAIL_MEMBERS(13)
VOTIVE_DETAIL_MEMBERS(14)
VOTIVE_DETAIL_MEMBERS(15)
VOTIVE_DETAIL_MEMBERS(16)

template <class T>
inline constexpr bool kTakesBraces<
    T, kMostMembers + 1, stl::void_t<decltype(T{VOTIVE_DETAIL_LIST16(VOTIVE_DETAIL_BRACES), {}})>> =
    true;

/// Zero for what is no aggregate, or has too many members.
template <class T, std::size_t Count = 0>
VOTIVE_HOST_DEVICE constexpr std::size_t memberCount() {
  if constexpr (!stl::is_class_v<T> || !stl::is_aggregate_v<T> || Count > kMostMembers) {
    return 0;
  } else if constexpr (kTakesBraces<T, Count + 1>) {
    return memberCount<T, Count + 1>();
  } else {
    return Count;
  }
}

template <class T>
inline constexpr bool kIsPair = false;

template <class First, class Second>
inline constexpr bool kIsPair<Pair<First, Second>> = true;

template <class First, class Second>
inline constexpr bool kIsPair<AlignedPair<First, Second>> = true;

/// The elements of a C array, an Array, a standard array or a pair of halves; otherwise void.
template <class T, class = void>
struct ArrayTraits {
  using Element = HalfOfPair<T>;
};

template <class T, std::size_t Count>
struct ArrayTraits<T[Count]> {
  using Element = T;
};

template <class T, std::size_t Count>
struct ArrayTraits<Array<T, Count>> {
  using Element = T;
};

template <template <class, std::size_t> class Standard, class T, std::size_t Count>
struct ArrayTraits<Standard<T, Count>,
                   stl::enable_if_t<sizeof(Standard<T, Count>) == Count * sizeof(T) &&
                                    stl::is_aggregate_v<Standard<T, Count>> &&
                                    stl::is_same_v<typename Standard<T, Count>::value_type, T>>> {
  using Element = T;
};

template <class T>
using ArrayElement = typename ArrayTraits<stl::remove_cv_t<T>>::Element;

template <class T>
inline constexpr bool kIsArray = !stl::is_void_v<ArrayElement<T>>;

/// The number of elements or members, and 0 for a type that cannot be taken apart.
template <class T>
VOTIVE_HOST_DEVICE constexpr std::size_t partCount() {
  if constexpr (kIsArray<T>) {
    constexpr std::size_t kBytes = sizeof(T);
    return kBytes / sizeof(ArrayElement<T>);
  } else if constexpr (kIsPair<T>) {
    return 2;
  } else {
    return kIsFloat<T> ? 0 : memberCount<T>();
  }
}

/// The start of an object that holds nothing but `Element`s.
template <class Element, class T>
VOTIVE_HOST_DEVICE auto* elementsOf(T& object) {
  using Same = stl::conditional_t<stl::is_const_v<T>, const Element, Element>;
  return reinterpret_cast<Same*>(__builtin_addressof(object));
}

template <std::size_t I, class T>
VOTIVE_HOST_DEVICE auto& partAt(T& object) {
  if constexpr (kIsArray<T>) {
    return detail::elementsOf<ArrayElement<T>>(object)[I];
  } else {
    return detail::memberAt<I>(object, Index<partCount<stl::remove_cv_t<T>>()>{});
  }
}

template <class T, std::size_t I>
using PartType = stl::remove_reference_t<decltype(detail::partAt<I>(stl::declval<T&>()))>;

/// CUDA gives its pairs of halves a copy constructor, though all it does is copy their bytes. So
/// they count as trivially copyable here, also as the members from `First` on.
template <class T, std::size_t First = 0>
VOTIVE_HOST_DEVICE constexpr bool movesAsBytes() {
  if constexpr (stl::is_trivially_copyable_v<T> ||
                !stl::is_void_v<HalfOfPair<stl::remove_cv_t<T>>>) {
    return true;
  } else if constexpr (!stl::is_trivially_destructible_v<T> || partCount<T>() == 0) {
    return false;
  } else if constexpr (First + 1 == partCount<T>() || kIsArray<T>) {
    return movesAsBytes<PartType<T, First>>();
  } else {
    return movesAsBytes<PartType<T, First>>() && movesAsBytes<T, First + 1>();
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
