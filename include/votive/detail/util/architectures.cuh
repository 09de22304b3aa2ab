// A name for the architectures that this file is compiled for, such as arch_750900.
//
// The linker keeps one copy of a template that several files instantiate, and a kernel's caller
// comes with its own file's kernel. So kernels, the host code that leads to them and constants that
// depend on the architectures go in an inline namespace of this name. Types stay outside it, so
// that any two files can share them.
#pragma once

#include <votive/config/backend.cuh>

#if defined(__CUDA_ARCH_LIST__)
#define VOTIVE_DETAIL_PASTE(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, ...) \
  arch_##a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p##q##r##s##t
#define VOTIVE_DETAIL_PASTE_LIST(...) \
  VOTIVE_DETAIL_PASTE(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , )
#define VOTIVE_DETAIL_ARCHITECTURES VOTIVE_DETAIL_PASTE_LIST(__CUDA_ARCH_LIST__)
#else
#define VOTIVE_DETAIL_ARCHITECTURES arch_unknown
#endif

VOTIVE_BEGIN_NAMESPACE
namespace detail {
inline namespace VOTIVE_DETAIL_ARCHITECTURES {

/// As a default template argument, it does the same for a member function that leads to a kernel.
struct ThisFile;

}  // namespace VOTIVE_DETAIL_ARCHITECTURES
}  // namespace detail
VOTIVE_END_NAMESPACE
