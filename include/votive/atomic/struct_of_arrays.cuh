#pragma once

#include <votive/detail/core/members.cuh>
#include <votive/detail/core/strides.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A table of the aggregate `T` that keeps each member in an array of its own, as gradients mostly
/// are. An Accumulator takes one in place of a Span. It owns nothing.
///
///     struct Gradient { float3 position; float opacity; };
///     const votive::StructOfArrays<Gradient> table(positions, opacities);
///     votive::Accumulator gradients(table, votive::Sum{});
template <class T>
class StructOfArrays {
  static constexpr std::size_t kMembers = detail::partCount<T>();
  static_assert(kMembers != 0, "StructOfArrays takes an aggregate of at most 16 members.");

 public:
  using value_type = T;

  /// The type of member `I`.
  template <std::size_t I>
  using Member = detail::PartType<T, I>;

  StructOfArrays() = default;

  /// One Span, or what converts to one, for each member in order. Throws std::invalid_argument, or
  /// stops the kernel, unless their sizes are equal.
  VOTIVE_DETAIL_MAY_CALL_HOST
  template <class... Arrays,
            class = detail::stl::void_t<decltype(detail::stl::declval<Arrays&>().data())...>>
  VOTIVE_HOST_DEVICE explicit StructOfArrays(Arrays&&... arrays) {
    static_assert(sizeof...(Arrays) == kMembers,
                  "StructOfArrays takes one array for each member of the struct, in order.");
    take<0>(arrays...);
  }

  VOTIVE_HOST_DEVICE std::size_t size() const { return size_; }

  template <std::size_t I>
  VOTIVE_HOST_DEVICE Span<Member<I>> array() const {
    return {static_cast<Member<I>*>(arrays_[I]), size_};
  }

 private:
  VOTIVE_DETAIL_MAY_CALL_HOST
  template <std::size_t I, class First, class... Rest>
  VOTIVE_HOST_DEVICE void take(First& first, Rest&... rest) {
    static_assert(detail::stl::is_convertible_v<First&, Span<Member<I>>>,
                  "Each array of a StructOfArrays has the type of its member, and is not const.");
    const Span<Member<I>> span = first;
    if (I != 0 && span.size() != size_) {
      detail::refuseShape("the arrays of a StructOfArrays differ in size", {"first", size_},
                          {"other", span.size()});
    }
    arrays_[I] = span.data();
    size_ = span.size();
    if constexpr (sizeof...(Rest) != 0 && I + 1 < kMembers) take<I + 1>(rest...);
  }

  void* arrays_[kMembers] = {};
  std::size_t size_ = 0;
};

VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
