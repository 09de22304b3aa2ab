#pragma once

#include <votive/config.cuh>
#include <votive/core/span.cuh>
#include <votive/detail/core/checks.cuh>
#include <votive/detail/core/index_check.cuh>
#include <votive/detail/util/ordered.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE

/// `N` elements as one value, for the host, kernels and constant expressions. Like a C array it
/// starts uninitialised, so it can be `__shared__`; `Array<T, N>{}` is value-initialised. Arrays
/// compare lexicographically. Elements in braces need an extra pair: `{{{0, 1}, {1, 2}}}`.
///
///     votive::Array<float, 3> weights{0.25F, 0.5F, 0.25F};
///     votive::Array<int, 8> slots(-1);  // all of them
template <class T, std::size_t N>
class Array : detail::Ordered<Array<T, N>> {
  static_assert(N > 0, "An Array has at least one element.");

 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;
  static constexpr std::size_t SIZE = N;  // NOLINT(readability-identifier-naming)

  Array() = default;

  VOTIVE_HOST_DEVICE constexpr explicit Array(const T& value) : elements_{} { set(value); }
  VOTIVE_HOST_DEVICE constexpr Array(const T (&values)[N]) : elements_{} { set(values); }

  /// One value for each element.
  template <class... Rest,
            class = detail::stl::enable_if_t<sizeof...(Rest) + 2 == N &&
                                             (detail::stl::is_convertible_v<Rest, T> && ...)>>
  VOTIVE_HOST_DEVICE constexpr Array(const T& first, const T& second, const Rest&... rest)
      : elements_{first, second, static_cast<T>(rest)...} {}

  VOTIVE_HOST_DEVICE constexpr void set(const T& value) {
    for (T& element : elements_) element = value;
  }

  VOTIVE_HOST_DEVICE constexpr void set(const T (&values)[N]) {
    for (std::size_t i = 0; i < N; ++i) elements_[i] = values[i];
  }

  /// With VOTIVE_CHECKS, these three report a bad index.
  VOTIVE_HOST_DEVICE constexpr void set(std::size_t index, const T& value) {
    (*this)[index] = value;
  }
  VOTIVE_HOST_DEVICE constexpr T& operator[](std::size_t index) {
    return elements_[expected(index)];
  }
  VOTIVE_HOST_DEVICE constexpr const T& operator[](std::size_t index) const {
    return elements_[expected(index)];
  }

  /// In any build, these three print a bad index, then throw std::out_of_range or stop the kernel.
  VOTIVE_HOST_DEVICE constexpr void setAt(std::size_t index, const T& value) { at(index) = value; }
  VOTIVE_HOST_DEVICE constexpr T& at(std::size_t index) { return elements_[checked(index)]; }
  VOTIVE_HOST_DEVICE constexpr const T& at(std::size_t index) const {
    return elements_[checked(index)];
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t size() { return N; }
  VOTIVE_HOST_DEVICE constexpr T* data() { return elements_; }
  VOTIVE_HOST_DEVICE constexpr const T* data() const { return elements_; }
  VOTIVE_HOST_DEVICE constexpr T* begin() { return elements_; }
  VOTIVE_HOST_DEVICE constexpr const T* begin() const { return elements_; }
  VOTIVE_HOST_DEVICE constexpr T* end() { return elements_ + N; }
  VOTIVE_HOST_DEVICE constexpr const T* end() const { return elements_ + N; }

  VOTIVE_HOST_DEVICE constexpr operator Span<T>() { return elements_; }
  VOTIVE_HOST_DEVICE constexpr operator Span<const T>() const { return elements_; }

  friend VOTIVE_HOST_DEVICE constexpr bool operator==(const Array& a, const Array& b) {
    for (std::size_t i = 0; i < N; ++i) {
      if (!(a.elements_[i] == b.elements_[i])) return false;
    }
    return true;
  }

  friend VOTIVE_HOST_DEVICE constexpr bool operator<(const Array& a, const Array& b) {
    for (std::size_t i = 0; i < N; ++i) {
      if (a.elements_[i] < b.elements_[i]) return true;
      if (b.elements_[i] < a.elements_[i]) return false;
    }
    return false;
  }

 private:
  VOTIVE_HOST_DEVICE static constexpr std::size_t expected(std::size_t index) {
    detail::expect(index < N, "index outside the Array", {"index", index}, {"size", N});
    return index;
  }

  VOTIVE_HOST_DEVICE static constexpr std::size_t checked(std::size_t index) {
    detail::checkIndex("index outside the Array", index, N);
    return index;
  }

  T elements_[N];
};

VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
