// CUDA's own names on either backend: vector types, mathematics and the everyday runtime calls.
// No other header includes this one, so a program for the simulator may also define them itself.
#pragma once

#include <votive/config.cuh>

#if defined(VOTIVE_SIMULATOR)
// As nvcc includes them unasked.
#include <cassert>
#include <climits>
#include <cstdio>
#include <votive/detail/sim/intrinsics/conversions.cuh>
#include <votive/detail/sim/intrinsics/extern_shared.cuh>
#include <votive/detail/sim/intrinsics/integer_math.cuh>
#include <votive/detail/sim/intrinsics/real_math.cuh>
#include <votive/detail/sim/intrinsics/vector_types.cuh>
#include <votive/detail/sim/runtime/cached_access.cuh>
#include <votive/detail/sim/runtime/cuda_copies.cuh>
#include <votive/detail/sim/runtime/cuda_devices.cuh>
#include <votive/detail/sim/runtime/cuda_memory.cuh>
#include <votive/detail/sim/runtime/cuda_streams.cuh>
#include <votive/sim.cuh>
#else
#include <cuda_runtime.h>
#endif

/// Lets the simulator run kernels that declare `extern __shared__ Type name[]`. It goes before
/// them, in their namespace. On a GPU it does nothing.
///
/// All such arrays start at `votive::dynamicShared`, and a name has one type in its namespace. For
/// a kernel that is `extern "C"`, put the macro inside `extern "C" { }`. For `float rows[][8]`,
/// `Type` is an alias of `float[8]`. Using it adds 227 KiB to each thread of the program.
///
///     VOTIVE_EXTERN_SHARED(float, tile);
#if defined(VOTIVE_SIMULATOR)
#define VOTIVE_EXTERN_SHARED(Type, name) VOTIVE_DETAIL_EXTERN_SHARED(Type, name)
#else
#define VOTIVE_EXTERN_SHARED(Type, name) static_assert(true)
#endif
