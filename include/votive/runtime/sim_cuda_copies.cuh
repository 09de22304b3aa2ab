// A released path to names that <votive/cuda.cuh> gives.
#pragma once

#include <votive/detail/sim/runtime/cuda_copies.cuh>
