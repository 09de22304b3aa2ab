// The calls with which a test arranges the simulator's devices.
#pragma once

#include <votive/detail/sim/runtime/devices.cuh>
