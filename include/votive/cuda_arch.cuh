// Defines `__CUDA_ARCH__` in the simulator, as the architecture that it poses as, for the rest of
// the file. On a GPU it does nothing. No other header includes this one.
#pragma once

#include <votive/config.cuh>

#if defined(VOTIVE_SIMULATOR)
// Votive's own headers take that macro for a GPU, so they must all come before it.
#include <votive/algorithm.cuh>
#include <votive/cuda.cuh>
#include <votive/votive.cuh>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own name
#define __CUDA_ARCH__ VOTIVE_DETAIL_SIM_ARCH
#endif
