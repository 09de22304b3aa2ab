// `__half`, `__nv_bfloat16` and their pairs on either backend. No other header includes this one,
// so a program for the simulator may also define them itself.
#pragma once

#include <votive/config.cuh>

#if defined(VOTIVE_SIMULATOR)
#include <votive/detail/sim/intrinsics/float16.cuh>
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif
