// A released path to names that <votive/sim.cuh> gives.
#pragma once

#include <votive/detail/sim/intrinsics/warp.cuh>
