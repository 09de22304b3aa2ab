// All of Votive but algorithm.cuh, which brings in CUB.
#pragma once

#include <votive/arch.cuh>
#include <votive/atomic.cuh>
#include <votive/collections.cuh>
#include <votive/config.cuh>
#include <votive/core.cuh>
#include <votive/memory.cuh>
#include <votive/runtime.cuh>
#include <votive/tile.cuh>
