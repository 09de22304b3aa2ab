// The simulator has no driver API. Many files include this and use only the runtime.
#pragma once

#include <votive/sim/cuda_headers/cuda_runtime.h>

#define CUDA_VERSION CUDART_VERSION
