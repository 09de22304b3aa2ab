// The arithmetic of the hardware's atomics and warp reductions.
#pragma once

#include <algorithm>
#include <votive/config.cuh>

#include <votive/detail/util/hide_macros.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

struct Least {
  template <class T>
  T operator()(T a, T b) const {
    return std::min(a, b);
  }
};

struct Greatest {
  template <class T>
  T operator()(T a, T b) const {
    return std::max(a, b);
  }
};

/// Adds as the hardware does: signed integers wrap.
struct WrappingSum {
  template <class T>
  T operator()(T a, T b) const {
    if constexpr (std::is_integral_v<T>) {
      using Unsigned = std::make_unsigned_t<T>;
      return static_cast<T>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b));
    } else {
      return a + b;
    }
  }
};

struct WrappingDifference {
  template <class T>
  T operator()(T a, T b) const {
    return static_cast<T>(static_cast<unsigned>(a) - static_cast<unsigned>(b));
  }
};

struct Replace {
  template <class T>
  T operator()(T /*old*/, T value) const {
    return value;
  }
};

struct CountUp {
  unsigned operator()(unsigned old, unsigned limit) const { return old >= limit ? 0 : old + 1; }
};

struct CountDown {
  unsigned operator()(unsigned old, unsigned limit) const {
    return old == 0 || old > limit ? limit : old - 1;
  }
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE

#include <votive/detail/util/restore_macros.cuh>
