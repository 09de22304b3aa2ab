#pragma once

#include <votive/detail/dispatch/operands.cuh>
#include <votive/detail/group_by/sort.cuh>
#include <votive/memory/smart_array.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What `groupBy` and `GroupTable::groups` return: each distinct key once, and its total at the
/// same place. Their order may change from run to run.
///
///     const auto [keys, totals] = votive::groupBy(ids, amounts, votive::Sum{}).sorted();
template <class Key, class T>
struct Groups {
  DeviceArray<Key> keys;
  DeviceArray<T> totals;

  /// A copy in ascending order of the keys, which are integers or enumerations. Waits for `stream`.
  template <class = detail::ThisFile>
  [[nodiscard]] Groups sorted(const StreamRef& stream = {}) const {
    constexpr const char* kCall = "votive::Groups::sorted";
    static_assert(detail::kIsIntegerKey<Key>,
                  "Only groups whose keys are integers or enumerations can be sorted.");
    if (keys.size() != totals.size() || keys.size() > std::size_t{1} << 31) {
      detail::throwError(kCall, {"there are ", keys.size(), " keys and ", totals.size(),
                                 " totals; they must be equally many, and at most 2^31"});
    }
    detail::refuseCapture(kCall, stream.get());
    Groups copy{DeviceArray<Key>(keys.size(), noInit, stream),
                DeviceArray<T>(keys.size(), noInit, stream)};
    if constexpr (detail::kIsIntegerKey<Key>) {
      if (!keys.empty()) {
        detail::sortGroups<Key, T>(kCall, keys, totals, copy.keys.data(), copy.totals.data(),
                                   stream.get());
      }
    }
    return copy;
  }
};

VOTIVE_END_NAMESPACE
