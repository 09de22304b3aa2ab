// Keys of any integer type: hashing them, and comparing them across a warp.
#pragma once

#include <votive/detail/arch/warp.cuh>
#include <votive/detail/core/values.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// is_integral would leave out __int128 under -std=c++17.
template <class Key>
inline constexpr bool kIsIntegerKey =
    stl::is_enum_v<Key> || (stl::is_convertible_v<Key, long long> &&
                            !stl::is_floating_point_v<Key> && !stl::is_class_v<Key>);

/// A key's value in 32, 64 or 128 bits.
template <class Key>
VOTIVE_DEVICE auto keyValue(Key key) {
  static_assert(kIsIntegerKey<Key>,
                "A key is an integer or an enumeration that names the memory which the call "
                "touches, such as an index into a table. groupBy and GroupTable take other keys.");
  if constexpr (stl::is_enum_v<Key>) {
    return +static_cast<stl::underlying_type_t<Key>>(key);
  } else {
    return +key;
  }
}

/// A negative key gives a huge index.
template <class Key>
VOTIVE_DEVICE std::size_t indexOf(Key key) {
  return static_cast<std::size_t>(detail::keyValue(key));
}

/// Equal values hash alike whatever their types. The top bits are the good ones: multiplying by
/// 2^32 over the golden ratio spreads consecutive keys evenly over them.
template <class Key>
VOTIVE_DEVICE unsigned hashKey(Key key) {
  const auto wide = static_cast<unsigned long long>(detail::keyValue(key));
  return (static_cast<unsigned>(wide) * 0x9e3779b9U) +
         (static_cast<unsigned>(wide >> 32) * 0x85ebca6bU);
}

/// Which of `slots` equal parts of the range of hashes holds `hash`.
VOTIVE_DEVICE unsigned slotOf(unsigned hash, unsigned slots) {
  return static_cast<unsigned>(static_cast<unsigned long long>(hash) * slots >> 32);
}

/// The active lanes with this lane's key, or none if it is not active. All `members` call.
template <class Key>
VOTIVE_DEVICE LaneMask lanesWithKey(Key key, bool active, LaneMask members = kAllLanes) {
  const auto value = detail::keyValue(key);
  const auto words = detail::bitCast<Bits<sizeof(value)>>(value);
  LaneMask peers = ballot(active, members);
  VOTIVE_UNROLL(4)
  for (const unsigned word : words.units) peers &= matchWord(active ? word : 0, members);
  return active ? peers : 0;
}

}  // namespace detail
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
