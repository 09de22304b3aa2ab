// As on a GPU that no profiler watches, these do nothing.
#pragma once

#include <votive/sim/cuda_headers/cuda_runtime.h>

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
