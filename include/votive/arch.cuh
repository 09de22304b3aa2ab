// The only PTX, intrinsics and architecture tests. The layers above ask for what they need by name.
#pragma once

#include <votive/arch/scoped.cuh>
#include <votive/detail/arch/async_copy.cuh>
#include <votive/detail/arch/block.cuh>
#include <votive/detail/arch/failure.cuh>
#include <votive/detail/arch/pause.cuh>
#include <votive/detail/arch/shared_memory.cuh>
#include <votive/detail/arch/target.cuh>
#include <votive/detail/arch/warp.cuh>
