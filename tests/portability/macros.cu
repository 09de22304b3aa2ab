// Votive comes after the macros of libraries that programs often include, and leaves them defined.
// The standard library comes first, since it does not bear them all.
#include <bits/stdc++.h>

// clang-format off
#include <X11/Xlib.h>
#include <X11/Xos.h>
#include <X11/Xutil.h>
#include <curses.h>
#include <term.h>
#include <termios.h>
// clang-format on

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): other libraries' macros

// <complex.h>
#define I 1.0fi

// CUDA programs
#define HOST __host__
#define DEVICE __device__

// Qt
#define slots
#define signals public
#define emit
#define foreach Q_FOREACH
#define forever for (;;)

// <windows.h>
#undef min
#undef max
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
#define interface struct
#define IN
#define OUT
#define ERROR 0

// Unreal Engine, and Apple's <AssertMacros.h>
#define check(condition) assert(condition)
#define ensure(condition) assert(condition)
#define verify(condition) assert(condition)
#define require(condition, label) goto label

// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

#include <votive/algorithm.cuh>
#include <votive/half.cuh>
#include <votive/votive.cuh>
#if defined(VOTIVE_SIMULATOR)
#include <votive/cuda.cuh>
#else
#include <votive/core/mdspan.cuh>
#endif

#if !defined(slots) || !defined(min) || !defined(max) || !defined(check) || !defined(require) || \
    !defined(I)
#error "The application's macros must outlast Votive's headers."
#endif

static_assert(Below == 1 && TileShape == 1, "Xlib's macros must keep their values.");
