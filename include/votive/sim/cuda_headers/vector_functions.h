#pragma once

#include <votive/sim/cuda_headers/cuda_runtime.h>
