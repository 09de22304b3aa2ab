// Runs CUDA kernels on a CPU. Included by the other modules when VOTIVE_SIMULATOR is defined.
#pragma once

#if !defined(VOTIVE_SIMULATOR)
#error "The simulator needs VOTIVE_SIMULATOR defined in the whole program (CMake: votive::sim)."
#elif !defined(__linux__)
#error "The simulator runs on Linux only: it needs ucontext and the ELF loader's interface."
#endif

#include <votive/detail/sim/engine/grid.cuh>
#include <votive/detail/sim/engine/heap.cuh>
#include <votive/detail/sim/intrinsics/atomics.cuh>
#include <votive/detail/sim/intrinsics/bits.cuh>
#include <votive/detail/sim/intrinsics/block.cuh>
#include <votive/detail/sim/intrinsics/keywords.cuh>
#include <votive/detail/sim/intrinsics/warp.cuh>
#include <votive/sim/options.cuh>
