#pragma once

#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Specialise this to give `groupBy` and `GroupTable` your own hash and equality. A key with
/// padding needs them. Equal keys have equal hashes. Votive mixes the hash, so it need only tell
/// most keys apart. A group's key is that of any one of its items.
///
///     template <>
///     struct votive::KeyTraits<Order> {
///       __device__ static unsigned long long hash(Order a) { return a.customer * 400 + a.day; }
///       __device__ static bool equal(Order a, Order b) {
///         return a.customer == b.customer && a.day == b.day;
///       }
///     };
template <class Key>
struct KeyTraits {
  /// @cond
  using Unspecialised = void;
  /// @endcond
};

VOTIVE_END_NAMESPACE
