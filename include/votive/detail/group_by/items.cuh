// The items of groupBy, as its kernels read them.
#pragma once

#include <votive/detail/combine_by_key/inputs.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail {

template <class Key, class T, class Keys, class Values>
struct GroupItems {
  Keys keys;
  Values values;
  std::size_t count;

  VOTIVE_HOST_DEVICE GroupItems part(std::size_t first, std::size_t most) const {
    GroupItems rest{keys, values, minOf(count - first, most)};
    rest.keys += first;
    rest.values += first;
    return rest;
  }

  VOTIVE_DEVICE Key keyAt(std::size_t item) const {
    return detail::widenedTo<Key>(detail::loadOnce(keys, item));
  }
  VOTIVE_DEVICE T valueAt(std::size_t item) const {
    return detail::widenedTo<T>(detail::loadOnce(values, item));
  }
};

/// What an array or a `generated` holds, unless the user has `Named` the type.
template <class Named, class Range>
struct ItemType {
  using Type = Named;
};

template <class Range>
struct ItemType<void, Range> {
  using Type = typename decltype(detail::spanOf(std::declval<Range&>()))::value_type;
};

template <class Function>
struct ItemType<void, Generated<Function>> {
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
  static_assert(!__nv_is_extended_device_lambda_closure_type(Function) ||
                    __nv_is_extended_device_lambda_with_preserved_return_type(Function),
                "The host cannot see what a __device__ lambda returns. Give the lambda a trailing "
                "return type, or name the types: groupBy<Key, Total>(...).");
#endif
  using Type = std::decay_t<decltype(std::declval<Function&>()(std::size_t{}))>;
};

template <class Named, class Range>
using ItemOf = typename ItemType<Named, std::remove_cv_t<std::remove_reference_t<Range>>>::Type;

}  // namespace detail
VOTIVE_END_NAMESPACE
