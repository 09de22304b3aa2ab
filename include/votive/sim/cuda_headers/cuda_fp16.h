#pragma once

#include <votive/sim/cuda_headers/cuda_runtime.h>

#include <votive/detail/sim/intrinsics/float16_math.cuh>
