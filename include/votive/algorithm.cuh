// Calls from the host that use the whole GPU. Some bring in CUB, so votive.cuh leaves them out.
#pragma once

#include <votive/algorithm/combine_by_key.cuh>
#include <votive/algorithm/grid_job_pool.cuh>
#include <votive/algorithm/group_by.cuh>
#include <votive/algorithm/group_table.cuh>
#include <votive/algorithm/memory_profile.cuh>
#include <votive/algorithm/scatter_table.cuh>
#include <votive/algorithm/stencil.cuh>
#include <votive/algorithm/stencil_steps.cuh>
