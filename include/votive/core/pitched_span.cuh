#pragma once

#include <votive/config.cuh>
#include <votive/core/span.cuh>
#include <votive/detail/core/axes.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/strides.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The size of a grid, such as `{width, height}`.
template <int Rank>
using Extents = detail::Axes<Rank, 1>;

/// The place of a cell, such as `{x, y}`.
template <int Rank>
using Point = detail::Axes<Rank, 0>;

/// A view of a grid of 1 to 3 dimensions whose rows are contiguous. It owns nothing and is
/// trivially copyable. With VOTIVE_CHECKS, a cell outside it is reported.
///
///     votive::PitchedSpan<const float, 2> image(pointer, {width, height}, pitchBytes);
///     float cell = image(x, y);
template <class T, int Rank>
class PitchedSpan {
  static_assert(Rank >= 1 && Rank <= 3, "A grid has 1, 2 or 3 dimensions.");

 public:
  using element_type = T;
  using value_type = detail::stl::remove_cv_t<T>;

  PitchedSpan() = default;

  /// The pitches are the bytes from row to row and from plane to plane, and multiples of
  /// `alignof(T)`. Zero means that there is no gap. Neither an extent nor a pitch may be negative.
  VOTIVE_HOST_DEVICE constexpr PitchedSpan(T* data, Extents<Rank> extents,
                                           std::size_t pitchBytes = 0,
                                           std::size_t planePitchBytes = 0)
      : data_(data),
        extents_(extents),
        pitch_(pitchBytes != 0 ? pitchBytes : width() * sizeof(T)),
        planePitch_(planePitchBytes != 0 ? planePitchBytes : height() * pitch_) {}

  /// Adds const.
  template <class U, class = detail::stl::enable_if_t<detail::stl::is_same_v<const U, T>>>
  VOTIVE_HOST_DEVICE constexpr PitchedSpan(PitchedSpan<U, Rank> other)
      : PitchedSpan(other.data(), other.extents(), other.pitchBytes(), other.planePitchBytes()) {}

  /// A grid without gaps over all of `cells`: a Span, a standard span or a Thrust vector. Throws
  /// std::invalid_argument, or stops the kernel, unless the extents make up exactly that many.
  VOTIVE_HOST_DEVICE static PitchedSpan over(Span<T> cells, Extents<Rank> extents) {
    const PitchedSpan view(cells.data(), extents);
    const bool fits = view.empty()
                          ? cells.empty() && extents.x >= 0 && extents.y >= 0 && extents.z >= 0
                          : cells.size() / view.width() / view.height() >= view.depth() &&
                                cells.size() == view.width() * view.height() * view.depth();
    if (!fits) {
      detail::refuseShape("the extents do not match the number of cells", {"cells", cells.size()},
                          {"product of the extents", view.width() * view.height() * view.depth()});
    }
    return view;
  }

  /// From a tensor's sizes and strides: outermost first, so x last, and strides in elements. Throws
  /// std::invalid_argument, or stops the kernel, unless the last stride is 1 and each other steps
  /// beyond all that follow it. Strides that are never used, as for a size of 1, may be anything.
  ///
  ///     auto image = PitchedSpan<float, 2>::fromStrides(data, tensor.sizes(), tensor.strides());
  VOTIVE_HOST_DEVICE static PitchedSpan fromStrides(T* data, const detail::PerDimension& sizes,
                                                    const detail::PerDimension& strides) {
    const detail::PitchedShape shape = detail::pitchedShapeOf(Rank, sizeof(T), sizes, strides);
    const auto& [x, y, z] = shape.extents;
    return {data, Extents<Rank>::of(x, y, z), shape.steps[1], shape.steps[2]};
  }

  VOTIVE_HOST_DEVICE constexpr T* data() const { return data_; }
  VOTIVE_HOST_DEVICE constexpr Extents<Rank> extents() const { return extents_; }
  VOTIVE_HOST_DEVICE constexpr std::size_t pitchBytes() const { return pitch_; }
  VOTIVE_HOST_DEVICE constexpr std::size_t planePitchBytes() const { return planePitch_; }

  /// An axis beyond the rank has one cell.
  VOTIVE_HOST_DEVICE constexpr std::size_t width() const {
    return static_cast<std::size_t>(extents_.x);
  }
  VOTIVE_HOST_DEVICE constexpr std::size_t height() const {
    return Rank < 2 ? 1 : static_cast<std::size_t>(extents_.y);
  }
  VOTIVE_HOST_DEVICE constexpr std::size_t depth() const {
    return Rank < 3 ? 1 : static_cast<std::size_t>(extents_.z);
  }

  /// Also with a negative extent, so that nothing is read from such a view.
  VOTIVE_HOST_DEVICE constexpr bool empty() const {
    return extents_.x <= 0 || (Rank >= 2 && extents_.y <= 0) || (Rank >= 3 && extents_.z <= 0);
  }

  template <class... Integers>
  VOTIVE_HOST_DEVICE T& operator()(Integers... indices) const {
    static_assert(sizeof...(Integers) == Rank, "A cell has one index for each dimension.");
    return *subspan({indices...}, Extents<Rank>::of(1, 1, 1)).data();
  }

  /// The box of `extents` cells from `first` on.
  VOTIVE_HOST_DEVICE PitchedSpan subspan(Point<Rank> first, Extents<Rank> extents) const {
    expectInside("x", first.x, extents.x, extents_.x);
    expectInside("y", first.y, extents.y, extents_.y);
    expectInside("z", first.z, extents.z, extents_.z);
    return {address(first), extents, pitch_, planePitch_};
  }

  /// Where a cell lies, also one outside the view, such as a ghost cell. Never checked.
  VOTIVE_HOST_DEVICE T* address(Point<Rank> cell) const {
    using Byte = detail::stl::conditional_t<detail::stl::is_const_v<T>, const char, char>;
    const long long offset = (Rank < 2 ? 0 : cell.y * static_cast<long long>(pitch_)) +
                             (Rank < 3 ? 0 : cell.z * static_cast<long long>(planePitch_));
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(data_) + offset) + cell.x;
  }

 private:
  VOTIVE_HOST_DEVICE static void expectInside(const char* axis, long long first, long long count,
                                              long long extent) {
    detail::expect(first >= 0 && count >= 0 && count <= extent - first,
                   "cell outside the PitchedSpan", {axis, first < 0 ? first : first + count - 1},
                   {"extent", extent});
  }

  T* data_ = nullptr;
  Extents<Rank> extents_ = Extents<Rank>::of(0, 1, 1);
  std::size_t pitch_ = 0;
  std::size_t planePitch_ = 0;
};

VOTIVE_END_NAMESPACE
