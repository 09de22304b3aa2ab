// Runs CUDA kernels on a CPU. Included by the other modules when VOTIVE_SIMULATOR is defined.
#pragma once

#if !defined(VOTIVE_SIMULATOR)
#error "The simulator needs VOTIVE_SIMULATOR defined in the whole program (CMake: votive::sim)."
#elif !defined(__linux__)
#error "The simulator runs on Linux only: it needs ucontext and the ELF loader's interface."
#endif

#include <votive/sim/atomic_intrinsics.cuh>
#include <votive/sim/bit_intrinsics.cuh>
#include <votive/sim/block_intrinsics.cuh>
#include <votive/sim/grid.cuh>
#include <votive/sim/heap.cuh>
#include <votive/sim/keywords.cuh>
#include <votive/sim/options.cuh>
#include <votive/sim/warp_intrinsics.cuh>
