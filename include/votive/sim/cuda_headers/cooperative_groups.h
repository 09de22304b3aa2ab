#pragma once

#include <votive/sim/cuda_headers/cuda_runtime.h>

#include <votive/detail/sim/groups/groups.cuh>
#include <votive/detail/sim/groups/partitions.cuh>
