// CUDA's own names on either backend: vector types, mathematics and the everyday runtime calls.
// No other header includes this one, so a program for the simulator may also define them itself.
#pragma once

#include <votive/config.cuh>

#if defined(VOTIVE_SIMULATOR)
// As nvcc includes them unasked.
#include <cassert>
#include <climits>
#include <cstdio>
#include <votive/arch/sim_cached_access.cuh>
#include <votive/runtime/sim_cuda_copies.cuh>
#include <votive/runtime/sim_cuda_devices.cuh>
#include <votive/runtime/sim_cuda_memory.cuh>
#include <votive/runtime/sim_cuda_streams.cuh>
#include <votive/sim.cuh>
#include <votive/sim/conversions.cuh>
#include <votive/sim/integer_math.cuh>
#include <votive/sim/real_math.cuh>
#include <votive/sim/vector_types.cuh>
#else
#include <cuda_runtime.h>
#endif
