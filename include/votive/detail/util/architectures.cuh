// A namespace for the code that belongs to one way of compiling, such as arch_750900.
//
// The linker keeps one copy of a template that several files instantiate, and a kernel's caller
// comes with its own file's kernel and default stream. So kernels, the host code that leads to them
// and constants that depend on the architectures go in an inline namespace that is named after the
// architectures and that stream. Types stay outside it, so that any two files can share them.
#pragma once

#include <votive/config/backend.cuh>

/// After a namespace's name, keeps each shared library to its own copy of the contents. Each may
/// have its own CUDA runtime, which knows no other's kernels or errors. DLLs share nothing anyway.
#if defined(__ELF__) && !defined(VOTIVE_SIMULATOR) && !defined(__CUDACC_RTC__)
#define VOTIVE_DETAIL_UNSHARED __attribute__((visibility("hidden")))
#else
#define VOTIVE_DETAIL_UNSHARED
#endif

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define VOTIVE_DETAIL_PREFIX per_thread_arch_
#else
#define VOTIVE_DETAIL_PREFIX arch_
#endif

#if defined(__CUDA_ARCH_LIST__)
#define VOTIVE_DETAIL_ARCH_LIST __CUDA_ARCH_LIST__
#else
#define VOTIVE_DETAIL_ARCH_LIST unknown
#endif

// MSVC's traditional preprocessor hands __VA_ARGS__ on as one argument, but splits a list in
// parentheses as the others do.
#define VOTIVE_DETAIL_APPLY(macro, arguments) macro arguments
#define VOTIVE_DETAIL_PASTE(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, ...) \
  a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p##q##r##s##t##u

#define VOTIVE_DETAIL_ARCHITECTURES                                                                \
  VOTIVE_DETAIL_APPLY(VOTIVE_DETAIL_PASTE, (VOTIVE_DETAIL_PREFIX, VOTIVE_DETAIL_ARCH_LIST, , , , , \
                                            , , , , , , , , , , , , , , , ))                       \
  VOTIVE_DETAIL_UNSHARED

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// As a default template argument, it does the same for a member function that leads to a kernel.
struct ThisFile;

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
