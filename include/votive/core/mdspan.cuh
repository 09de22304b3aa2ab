// Conversions to and from cuda::std::mdspan. No other header includes this one, since mdspan is
// slow to compile. What cannot be converted throws std::invalid_argument, or stops the kernel.
#pragma once

#if defined(VOTIVE_SIMULATOR)
#error "The simulator has no cuda::std::mdspan, whose headers bring in CUDA's own: use fromStrides."
#endif

#include <votive/core/pitched_span.cuh>
#include <votive/core/span.cuh>

#include <votive/detail/util/hide_macros.cuh>
// libcu++ does not bear a macro named min or max.
#include <cuda/std/array>
#include <cuda/std/mdspan>

#include <votive/detail/util/restore_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

/// Which index of an mdspan runs along a row: `matrix(y, x)` or `matrix(x, y)` is `view(x, y)`.
enum class IndexOrder { xLast, xFirst };

namespace detail {

template <class Layout>
inline constexpr IndexOrder kIndexOrderOf =
    stl::is_same_v<Layout, ::cuda::std::layout_left> ? IndexOrder::xFirst : IndexOrder::xLast;

template <class T, std::size_t Rank, class Layout>
using Mdspan = ::cuda::std::mdspan<T, ::cuda::std::dextents<std::size_t, Rank>, Layout>;

/// In cells, x first. An axis that is never stepped along gets the stride that it would have
/// without a gap, since its pitch may be one that layout_stride forbids.
template <class T, int Rank>
VOTIVE_HOST_DEVICE ::cuda::std::array<std::size_t, 3> stridesOf(PitchedSpan<T, Rank> view) {
  const auto strideOf = [&](std::size_t extent, std::size_t pitch, std::size_t packed) {
    if (extent == 1 || view.empty()) return maxOf(packed, 1);
    if (pitch % sizeof(T) != 0 || pitch / sizeof(T) < packed) {
      refuseShape("an mdspan needs pitches of whole cells, and no less than a row or a plane",
                  {"pitch", pitch}, {"cell bytes", sizeof(T)});
    }
    return pitch / sizeof(T);
  };
  const std::size_t row = strideOf(view.height(), view.pitchBytes(), view.width());
  return {1, row, strideOf(view.depth(), view.planePitchBytes(), row * view.height())};
}

}  // namespace detail

/// The cells of an mdspan with the default accessor. x is its last index, or its first for
/// layout_left. Checked as PitchedSpan::fromStrides is.
///
///     cuda::std::mdspan matrix(pointer, height, width);
///     votive::PitchedSpan<float, 2> image = votive::toPitchedSpan(matrix);
template <class T, class Sizes, class Layout>
VOTIVE_HOST_DEVICE auto toPitchedSpan(const ::cuda::std::mdspan<T, Sizes, Layout>& cells,
                                      IndexOrder order = detail::kIndexOrderOf<Layout>) {
  constexpr std::size_t kRank = Sizes::rank();
  typename Sizes::index_type sizes[kRank];
  typename Sizes::index_type strides[kRank];
  for (std::size_t i = 0; i < kRank; ++i) {
    const std::size_t index = order == IndexOrder::xLast ? i : kRank - 1 - i;
    sizes[i] = cells.extent(index);
    strides[i] = cells.stride(index);
  }
  return PitchedSpan<T, static_cast<int>(kRank)>::fromStrides(cells.data_handle(), sizes, strides);
}

/// The reverse. layout_right and layout_left take only a view without gaps.
///
///     const auto matrix = votive::toMdspan(image);  // matrix(y, x) is image(x, y)
template <class Layout = ::cuda::std::layout_stride, class T, int Rank>
VOTIVE_HOST_DEVICE auto toMdspan(PitchedSpan<T, Rank> view,
                                 IndexOrder order = detail::kIndexOrderOf<Layout>) {
  constexpr auto kRank = static_cast<std::size_t>(Rank);
  using Result = detail::Mdspan<T, kRank, Layout>;
  using Mapping = typename Result::mapping_type;

  const long long extents[] = {view.extents().x, view.extents().y, view.extents().z};
  const auto steps = detail::stridesOf(view);
  ::cuda::std::array<std::size_t, kRank> sizes{};
  ::cuda::std::array<std::size_t, kRank> strides{};
  for (std::size_t axis = 0; axis < kRank; ++axis) {
    const std::size_t index = order == IndexOrder::xFirst ? axis : kRank - 1 - axis;
    if (extents[axis] < 0) {
      detail::refuseShape("an extent is negative", {"axis", axis}, {"extent", extents[axis]});
    }
    sizes[index] = static_cast<std::size_t>(extents[axis]);
    strides[index] = steps[axis];
  }

  const typename Result::extents_type shape(sizes);
  if constexpr (detail::stl::is_same_v<Layout, ::cuda::std::layout_stride>) {
    return Result(view.data(), Mapping(shape, strides));
  } else {
    const Mapping packed(shape);
    for (std::size_t i = 0; i < kRank; ++i) {
      if (view.empty() || sizes[i] == 1 || packed.stride(i) == strides[i]) continue;
      detail::refuseShape("the view has gaps or another order: take layout_stride",
                          {"stride", strides[i]}, {"needed", packed.stride(i)});
    }
    return Result(view.data(), packed);
  }
}

/// An mdspan of one dimension.
template <class Layout = ::cuda::std::layout_right, class T>
VOTIVE_HOST_DEVICE auto toMdspan(Span<T> elements) {
  return votive::toMdspan<Layout>(PitchedSpan<T, 1>(elements.data(), {elements.size()}));
}

/// All elements of an mdspan without gaps, in the order of memory.
template <class T, class Sizes, class Layout>
VOTIVE_HOST_DEVICE Span<T> toSpan(const ::cuda::std::mdspan<T, Sizes, Layout>& cells) {
  const auto size = static_cast<std::size_t>(cells.size());
  const auto reach = static_cast<std::size_t>(cells.mapping().required_span_size());
  if (size != 0 && size != reach) {
    detail::refuseShape("a Span has no gaps", {"elements", size}, {"spread over", reach});
  }
  return {cells.data_handle(), size};
}

template <class T, int Rank>
VOTIVE_HOST_DEVICE Span<T> toSpan(PitchedSpan<T, Rank> view) {
  return votive::toSpan(votive::toMdspan(view));
}

VOTIVE_END_NAMESPACE
