// Which keys a table has, and what becomes of the others.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/arch/failure.cuh>
#include <votive/detail/core/keys.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

struct KeyOutside {
  VOTIVE_DEVICE static const char* fault() {
    return "key outside the table; give it a `rejected` counter to skip such keys, or use groupBy "
           "for keys that are sparse";
  }
};

/// How the library reaches the table and the keys inside a public view.
struct ViewAccess {
  template <class View>
  VOTIVE_HOST_DEVICE static const auto& table(const View& view) {
    return view.table_;
  }

  template <class View>
  VOTIVE_HOST_DEVICE static const auto& keys(const View& view) {
    return view.keys_;
  }
};

struct KeyRange {
  std::size_t size;
  unsigned long long* rejected;

  template <class Key>
  VOTIVE_DEVICE bool has(Key key) const {
    // A key of 128 bits may not survive the trip.
    const std::size_t index = detail::indexOf(key);
    return index < size &&
           static_cast<decltype(detail::keyValue(key))>(index) == detail::keyValue(key);
  }

  /// Whether the table has `key`. If not, counts it, or without a counter stops the kernel.
  template <class Key>
  VOTIVE_DEVICE bool admits(Key key) const {
    if (has(key)) return true;
    reject(1, static_cast<long long>(detail::keyValue(key)));
    return false;
  }

  /// The same for `count` keys outside the table, of which `key` is one.
  VOTIVE_DEVICE void reject(unsigned long long count, long long key) const {
    if (rejected == nullptr) failOutOfLine<KeyOutside>({"key", key}, {"size", size});
    scoped::reduceAdd<Order::relaxed, Scope::device>(rejected, count, scoped::inGlobal);
  }
};

}  // namespace detail
VOTIVE_END_NAMESPACE
