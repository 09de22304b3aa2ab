// Which types can be the key of a hash table, and the one pattern of bits that equal keys share.
#pragma once

#include <votive/atomic/key_traits.cuh>
#include <votive/detail/core/members.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::size_t kMostKeyBytes = 32;

template <class Key, class = void>
inline constexpr bool kHasKeyTraits = true;

template <class Key>
inline constexpr bool kHasKeyTraits<Key, typename KeyTraits<Key>::Unspecialised> = false;

template <class T, class... Passed>
VOTIVE_HOST_DEVICE constexpr bool holdsFloats();

/// Initialises one innermost member of an aggregate: any, or only one with floating point. Unlike a
/// structured binding, this also passes through bit-fields and base classes.
template <bool OnlyFloats>
struct Leaf {
  template <class T, class = stl::enable_if_t<!stl::is_aggregate_v<T>>,
            class = stl::enable_if_t<!OnlyFloats || detail::holdsFloats<T>()>>
  VOTIVE_HOST_DEVICE operator T() const;
};

template <class Void, class T, class... Leaves>
inline constexpr bool kTakesLeaves = false;

template <class T, class... Leaves>
inline constexpr bool kTakesLeaves<stl::void_t<decltype(T{Leaves{}...})>, T, Leaves...> = true;

/// Whether floating point can be seen in a `T`, after the leaves that have been `Passed`.
template <class T, class... Passed>
VOTIVE_HOST_DEVICE constexpr bool holdsFloats() {
  if constexpr (kIsArray<T>) {
    return holdsFloats<stl::remove_cv_t<ArrayElement<T>>>();
  } else if constexpr (kIsPair<T>) {
    return holdsFloats<decltype(T::first)>() || holdsFloats<decltype(T::second)>();
  } else if constexpr (!stl::is_aggregate_v<T> || sizeof...(Passed) == kMostKeyBytes) {
    return kIsFloat<T>;
  } else if constexpr (kTakesLeaves<void, T, Passed..., Leaf<true>>) {
    return true;
  } else if constexpr (kTakesLeaves<void, T, Passed..., Leaf<false>>) {
    return holdsFloats<T, Passed..., Leaf<false>>();
  } else {
    return false;
  }
}

/// The bytes of a `T` that are known to be no padding, from part number `First` on.
template <class T, std::size_t First = 0>
VOTIVE_HOST_DEVICE constexpr std::size_t valueBytes() {
  if constexpr (kIsFloat<T> || !holdsFloats<T>()) {
    return kIsFloat<T> || stl::has_unique_object_representations_v<T> ? sizeof(T) : 0;
  } else if constexpr (First == partCount<T>()) {
    return 0;
  } else {
    return valueBytes<stl::remove_cv_t<PartType<T, First>>>() + valueBytes<T, First + 1>();
  }
}

template <class Key>
VOTIVE_HOST_DEVICE constexpr bool checkKey() {
  constexpr bool kFits = movesAsBytes<Key>() && sizeof(Key) <= kMostKeyBytes &&
                         !stl::is_const_v<Key> && !stl::is_array_v<Key>;
  static_assert(kFits,
                "A key is trivially copyable, not const, and has at most 32 bytes. For several "
                "columns, take a struct, a votive::Pair or a votive::Array.");
  if constexpr (kFits && !kHasKeyTraits<Key>) {
    static_assert(valueBytes<Key>() == sizeof(Key),
                  "This key has padding, or floating point in anything but a plain struct of up to "
                  "16 members. Give it your own hash and equality: specialise votive::KeyTraits.");
  }
  return true;
}

/// Turns each -0 in `part` into +0, and each NaN into the same one.
template <class T>
VOTIVE_DEVICE void normaliseFloats([[maybe_unused]] T& part) {
  using Plain = stl::remove_cv_t<T>;
  if constexpr (kIsFloat<Plain>) {
    using Word = BitsWord<Plain>;
    constexpr Word kQuietNaN = kInfinityBits<Plain> | Word{1} << (kFractionBits<Plain> - 1);
    const Word magnitude = detail::magnitudeBits<Plain>(part);
    const Word bits = magnitude == 0                     ? 0
                      : magnitude > kInfinityBits<Plain> ? kQuietNaN
                                                         : detail::bitCast<Word>(part);
    const_cast<Plain&>(part) = detail::bitCast<Plain>(bits);
  } else if constexpr (holdsFloats<Plain>()) {
    detail::forEachIndex<partCount<Plain>()>(
        [&](auto each) { detail::normaliseFloats(detail::partAt<decltype(each)::value>(part)); });
  }
}

}  // namespace detail
VOTIVE_END_NAMESPACE
