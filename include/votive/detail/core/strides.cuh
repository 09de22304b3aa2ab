// Shapes that come from outside, such as a tensor's, which every build checks.
#pragma once

#include <votive/detail/arch/failure.cuh>
#include <votive/detail/util/arithmetic.cuh>
#include <votive/detail/util/foreign.cuh>

#if !defined(__CUDACC_RTC__)
#include <stdexcept>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// Throws std::invalid_argument on the host, or stops the kernel.
[[noreturn]] VOTIVE_HOST_DEVICE void refuseShape(const char* fault, Evidence a, Evidence b) {
#if defined(__cpp_exceptions) && !defined(__CUDACC_RTC__)
  VOTIVE_DETAIL_ON_HOST({
    char message[256];
    std::snprintf(message, sizeof(message), "votive: %s (%s %lld, %s %lld)", fault, a.name, a.value,
                  b.name, b.value);
    throw std::invalid_argument(message);
  })
#endif
  fail(fault, a, b);
}

/// One integer for each dimension: in braces, in a C array, or in anything with size() and [].
struct PerDimension {
  static constexpr std::size_t kMost = 3;

  std::size_t count;
  long long values[kMost] = {};  ///< the first of them

  template <class... Integers, class = stl::enable_if_t<(stl::is_integral_v<Integers> && ...)>>
  VOTIVE_HOST_DEVICE PerDimension(Integers... integers) : count(sizeof...(Integers)) {
    const long long list[] = {static_cast<long long>(integers)..., 0};
    take(list);
  }

  template <class Integer, std::size_t Count>
  VOTIVE_HOST_DEVICE PerDimension(const Integer (&list)[Count]) : count(Count) {
    take(list);
  }

  VOTIVE_DETAIL_MAY_CALL_HOST
  template <class List, class = decltype(stl::declval<const List&>().size())>
  VOTIVE_HOST_DEVICE PerDimension(const List& list) : count(static_cast<std::size_t>(list.size())) {
    take(list);
  }

 private:
  VOTIVE_DETAIL_MAY_CALL_HOST
  template <class List>
  VOTIVE_HOST_DEVICE void take(const List& list) {
    static_assert(stl::is_integral_v<stl::decay_t<decltype(list[0])>>,
                  "Sizes and strides are integers.");
    for (std::size_t i = 0; i < count && i < kMost; ++i) {
      values[i] = static_cast<long long>(list[i]);
    }
  }
};

/// The extents of a grid, and the bytes from one cell to the next along each axis. Both are x
/// first.
struct PitchedShape {
  long long extents[3] = {1, 1, 1};
  std::size_t steps[3] = {};
};

/// From sizes and strides that are outermost first, and in elements.
VOTIVE_HOST_DEVICE PitchedShape pitchedShapeOf(std::size_t rank, std::size_t cellBytes,
                                               const PerDimension& sizes,
                                               const PerDimension& strides) {
  if (sizes.count != rank || strides.count != rank) {
    refuseShape(
        "a PitchedSpan needs one size and one stride for each of its dimensions",
        sizes.count != rank ? Evidence("sizes", sizes.count) : Evidence("strides", strides.count),
        {"dimensions", rank});
  }

  PitchedShape shape;
  bool empty = false;
  for (std::size_t dimension = 0; dimension < rank; ++dimension) {
    const long long size = sizes.values[dimension];
    if (size < 0) refuseShape("a size is negative", {"dimension", dimension}, {"size", size});
    shape.extents[rank - 1 - dimension] = size;
    empty = empty || size == 0;
  }
  if (empty) return shape;

  const auto mostCells = static_cast<long long>(kAddressableBytes / cellBytes);
  long long reach = 1;  // from the first cell of the axes so far to just beyond their last
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const std::size_t dimension = rank - 1 - axis;
    const long long size = shape.extents[axis];
    long long stride = strides.values[dimension];
    // One that is never stepped along is kept only if it is sound, for the sake of ghost cells.
    if (size == 1 && (axis == 0 || stride < reach || stride > mostCells)) stride = reach;
    if (axis == 0 && stride != 1) {
      refuseShape("the cells of a row must be adjacent: make a contiguous copy", {"stride", stride},
                  {"needed", 1});
    }
    if (stride < reach) {
      refuseShape(
          "rows and planes must follow each other without overlap, as those of a flipped, "
          "broadcast or permuted tensor do not: make a contiguous copy",
          {"stride", stride}, {"least", reach});
    }
    if (size - 1 > (mostCells - reach) / stride) {
      refuseShape("the grid spreads over more than 2^56 bytes", {"size", size}, {"stride", stride});
    }
    shape.steps[axis] = static_cast<std::size_t>(stride) * cellBytes;
    reach += (size - 1) * stride;
  }
  return shape;
}

}  // namespace detail
VOTIVE_END_NAMESPACE
