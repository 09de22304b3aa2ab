// All of Votive but the calls of algorithm.cuh, some of which bring in CUB.
#pragma once

#include <votive/arch.cuh>
#include <votive/atomic.cuh>
#include <votive/collections.cuh>
#include <votive/config.cuh>
#include <votive/core.cuh>
#include <votive/memory.cuh>
#include <votive/runtime.cuh>
#include <votive/tile.cuh>

// It launches kernels of its own, so a plain .cpp file of a CUDA program goes without.
#if defined(__CUDACC__) || defined(VOTIVE_SIMULATOR)
#include <votive/algorithm/grid_job_pool.cuh>
#include <votive/algorithm/scatter_table.cuh>
#endif
