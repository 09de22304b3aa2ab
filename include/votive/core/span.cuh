#pragma once

#include <votive/config.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/util/foreign.cuh>

VOTIVE_BEGIN_NAMESPACE

/// A view of contiguous elements that it does not own. Trivially copyable, so kernels take it by
/// value. With VOTIVE_CHECKS, an index outside it is reported. It converts to and from `std::span`
/// and `cuda::std::span`.
///
///     __shared__ int counts[64];
///     votive::Span<int> view(counts);  // or (pointer, count)
template <class T>
class Span {
 public:
  using element_type = T;
  using value_type = detail::stl::remove_cv_t<T>;
  using iterator = T*;

  Span() = default;

  VOTIVE_HOST_DEVICE constexpr Span(T* data, std::size_t size) : data_(data), size_(size) {}

  template <std::size_t Size>
  VOTIVE_HOST_DEVICE constexpr Span(T (&array)[Size]) : Span(array, Size) {}

  /// Adds const.
  template <class U, class = detail::stl::enable_if_t<detail::stl::is_same_v<const U, T>>>
  VOTIVE_HOST_DEVICE constexpr Span(Span<U> other) : Span(other.data(), other.size()) {}

  /// From a `std::span` or a `cuda::std::span`.
  VOTIVE_DETAIL_MAY_CALL_HOST
  template <class Other, class = detail::IfViewable<detail::InStandardSpan<Other>, T>>
  VOTIVE_HOST_DEVICE constexpr Span(const Other& other)
      : data_(other.data()), size_(other.size()) {}

#if !defined(__CUDACC_RTC__)
  /// From a `thrust::device_vector` or a `thrust::universal_vector`.
  template <class Vector, class = detail::IfViewable<detail::InDeviceVector<Vector>, T>>
  Span(Vector& vector) : Span(vector.data().get(), vector.size()) {}
#endif

  /// To the standard's spans. They take a Span as a range by themselves, except in this one case: a
  /// temporary whose elements are not const.
  VOTIVE_DETAIL_MAY_CALL_HOST
  template <class Other, class = detail::stl::enable_if_t<
                             detail::stl::is_same_v<detail::InStandardSpan<Other>, T> &&
                             !detail::stl::is_const_v<T> && Other::extent == ~std::size_t{0}>>
  VOTIVE_HOST_DEVICE constexpr operator Other() const&& {
    return Other(data_, size_);
  }

  VOTIVE_HOST_DEVICE constexpr T* data() const { return data_; }
  VOTIVE_HOST_DEVICE constexpr std::size_t size() const { return size_; }
  VOTIVE_HOST_DEVICE constexpr bool empty() const { return size_ == 0; }
  VOTIVE_HOST_DEVICE constexpr T* begin() const { return data_; }
  VOTIVE_HOST_DEVICE constexpr T* end() const { return data_ + size_; }

  VOTIVE_HOST_DEVICE constexpr T& operator[](std::size_t index) const {
    detail::expect(index < size_, "index outside the Span", {"index", index}, {"size", size_});
    return data_[index];
  }

  /// The `count` elements from `offset` on.
  VOTIVE_HOST_DEVICE constexpr Span subspan(std::size_t offset, std::size_t count) const {
    detail::expect(offset <= size_ && count <= size_ - offset, "subspan outside the Span",
                   {"end", offset + count}, {"size", size_});
    return {data_ + offset, count};
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

VOTIVE_END_NAMESPACE
