// The part of the standard library that device code uses. NVRTC has no host headers, so under a
// CUDA compiler the traits come from libcu++.
#pragma once

#include <votive/config/backend.cuh>

#if defined(__CUDACC__)
#include <cuda/std/type_traits>
#else
#include <type_traits>
#endif

#if defined(__CUDACC_RTC__)
namespace std {
using size_t = decltype(sizeof(0));
}
#else
#include <cstddef>
#include <cstring>
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {

#if defined(__CUDACC__)
namespace stl = ::cuda::std;
#else
namespace stl = ::std;
#endif

template <class T>
struct TypeIdentity {
  using type = T;
};

/// A parameter of this type converts to `T` and has no say in what `T` is.
template <class T>
using NonDeduced = typename TypeIdentity<T>::type;

}  // namespace detail
VOTIVE_END_NAMESPACE
