#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Specialise this to give `groupBy` and `GroupTable` your own hash and equality. A key with
/// padding needs them. Equal keys have equal hashes. Votive mixes the hash, so it need only tell
/// most keys apart. A group's key is that of any one of its items. Keys that share a hash are
/// searched one by one.
///
///     template <>
///     struct votive::KeyTraits<Order> {
///       __device__ static unsigned long long hash(Order a) { return a.customer * 400 + a.day; }
///       __device__ static bool equal(Order a, Order b) {
///         return a.customer == b.customer && a.day == b.day;
///       }
///     };
///
/// By default keys are compared by their bits, but -0 equals +0 and all NaNs are equal, in members
/// too. A class with floating point must then be a plain struct: up to 16 members, and no
/// constructor, base class, union or bit-field. Any other is a compile error. Two cases escape that
/// check and are compared bit by bit: unnamed bit-fields, and 8-bit floats or 16-bit ones inside a
/// class with a constructor.
template <class Key>
struct KeyTraits {
  /// @cond
  using Unspecialised = void;
  /// @endcond
};

VOTIVE_END_NAMESPACE
