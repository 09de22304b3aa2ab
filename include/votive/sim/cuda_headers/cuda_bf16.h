#pragma once

#include <votive/sim/cuda_headers/cuda_fp16.h>
