#pragma once

#include <type_traits>
#include <utility>
#include <votive/detail/arch/target.cuh>

#if !defined(VOTIVE_SIMULATOR)
#include <cuda_runtime_api.h>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

/// `cuda::stream_ref` does not convert to its handle, but has get().
template <class Other, class = void>
inline constexpr bool kGetsStream = false;

template <class Other>
inline constexpr bool kGetsStream<
    Other, std::enable_if_t<std::is_same_v<decltype(std::declval<Other>().get()), cudaStream_t>>> =
    true;

}  // namespace detail

/// The parameter type of calls that only put work on a stream. It takes a `cudaStream_t`, whatever
/// converts to one, or a `cuda::stream_ref`. Unlike a StreamRef, it keeps no Stream alive.
///
///     void step(votive::AnyStream stream = {}) { votive::launch({1, 32, 0, stream}, kernel); }
struct AnyStream {
  cudaStream_t handle = nullptr;

  constexpr AnyStream(cudaStream_t stream = nullptr) : handle(stream) {}

  template <class Other, class = std::enable_if_t<std::is_convertible_v<Other, cudaStream_t> ||
                                                  detail::kGetsStream<Other>>>
  constexpr AnyStream(Other&& stream) {
    if constexpr (std::is_convertible_v<Other, cudaStream_t>) {
      handle = std::forward<Other>(stream);
    } else {
      handle = stream.get();
    }
  }
};

VOTIVE_END_NAMESPACE
