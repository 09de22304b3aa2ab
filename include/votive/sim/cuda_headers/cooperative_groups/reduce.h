#pragma once

#include <votive/sim/cuda_headers/cooperative_groups.h>

#include <votive/detail/sim/groups/collectives.cuh>
